"""The private Redis of a data folder."""
