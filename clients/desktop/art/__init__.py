"""All the art, made in code from one palette. Nothing here needs OpenGL."""
