"""How games are found, and what each gives the command line, the audit and repair."""
