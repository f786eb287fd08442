"""Any seamless grid world: chunk loading, recovery, ghosts and handoff."""
