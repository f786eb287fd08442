"""What GREED charges to a player's budget, besides the bytes that are saved and sent."""

RULE_WORK = 100
TASK_WORK = 30
LISTENER_WORK = 3
NOTES_BYTES_PER_UNIT = 64
# Loading the land at the far end.
TELEPORT_WORK = 4000
