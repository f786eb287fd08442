"""The limits of the command line and of the operator's verbs."""

# Many times what all settings take, so that a wrong path is not read whole.
MAX_SETTINGS_FILE_BYTES = 64 * 1024
# Of a refused value, and of a process's id: enough to know it by, in one line.
MAX_SHOWN_CHARACTERS = 60
MAX_ID_CHARACTERS = 64

# Of a log entry, since players' text can reach one. The middle is left out.
MAX_MESSAGE_CHARACTERS = 4000
MAX_TRACEBACK_CHARACTERS = 16_000

# What is shown to players, and must fit a few lines of any client.
MAX_ANNOUNCEMENT_CHARACTERS = 500
MAX_BAN_REASON_CHARACTERS = 200

# Of a ban, a mute or an expiry. A century is as good as for ever, and is still a date.
MAX_DAYS = 36_500
# A screenful. --json lists all.
MAX_SHOWN_PROBLEMS = 20

# Each is a thread, and only probes, Prometheus and a few operators connect.
MAX_HTTP_CONNECTIONS = 32
# Far more than a gateway tells ops of 64 shards, so that another program on its port is not read whole.
MAX_REPORT_BYTES = 1 << 20
# A few screenfuls of the ops page.
MAX_EVENTS = 100

# Of a child's output: a longer line is cut, and only this many are kept from before it is ready.
MAX_CHILD_LINE_BYTES = 64 * 1024
MAX_HELD_LINES = 1000
# Between restarts of a child. Short, since players wait through it.
MAX_BACKOFF_S = 2.0
