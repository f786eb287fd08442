"""OpenGL: models through a camera, then flat pictures and text over them."""
