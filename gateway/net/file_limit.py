"""The limit on how many files, and so sockets, a process may hold open."""

import resource

# macOS reports no hard limit, yet refuses more than this.
FALLBACK_FILE_LIMIT = 10240


def raise_file_limit() -> int:
    """Allow as many open files as the system does, and return that number."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (1 << 20 if hard == resource.RLIM_INFINITY else hard, FALLBACK_FILE_LIMIT):
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
        except (ValueError, OSError):
            continue
        return max(soft, wanted)
    return soft
