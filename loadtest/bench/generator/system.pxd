# The generator's system calls. Header only.

from libc.stdint cimport int64_t


cdef extern from "loadtest/bench/generator/poller.h" nogil:
    ctypedef struct PollerEvent:
        pass
    int poller_open()
    int poller_watch(int poller, int fd, int index)
    int poller_ready(int poller, PollerEvent* events, int capacity)
    int event_player(PollerEvent* event)
    bint should_retry()
    int64_t clock_us()
    ssize_t send(int fd, const void* data, size_t size, int flags)
    ssize_t recv(int fd, void* data, size_t size, int flags)
