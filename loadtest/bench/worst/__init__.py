"""`worst`: the costliest form of each command that the limits allow, on a game in this process."""
