# The system calls of the per-packet loops. Header only.

cdef extern from "core_ext/relay/readiness.h" nogil:
    enum:
        CAN_POLL
        SEND_FLAGS
        MSG_DONTWAIT
        SHUT_WR
    ctypedef struct ReadyEvent:
        pass
    int readiness_open()
    int readiness_watch(int poller, int fd, int slot)
    int readiness_poll(int poller, ReadyEvent* events, int capacity)
    int ready_slot(ReadyEvent* events, int index)
    bint would_block()
    ssize_t send(int fd, const void* data, size_t size, int flags)
    ssize_t recv(int fd, void* data, size_t size, int flags)
    int shutdown(int fd, int how)
