"""GREED's part of the operators' commands."""
