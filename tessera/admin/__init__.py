"""`tessera admin`: what an operator can do in a running world."""
