"""What an operator sees of Isles of Drought."""
