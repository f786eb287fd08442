# The system calls of the relay's per-packet loops, and of the load generator's. Header only.

from libc.stdint cimport uint8_t


cdef extern from "core_ext/relay/readiness.h" nogil:
    enum:
        HAS_EPOLL
    ctypedef struct ReadyEvent:
        pass
    int readiness_open()
    int readiness_watch(int poller, int fd, int slot, bint edge_triggered, bint again)
    int readiness_poll(int poller, ReadyEvent* events, int capacity)
    int ready_slot(ReadyEvent* events, int index)
    bint is_ending(ReadyEvent* events, int index)


cdef extern from "core_ext/relay/socket_ops.h" nogil:
    enum:
        MAX_SOCKET_OPS
        SHUT_WR
    ctypedef struct SocketOp:
        int fd
        int slot
        uint8_t* data
        size_t size
        ssize_t result
    ctypedef struct Ring:
        bint is_open
    void ring_open(Ring* ring)
    void ring_close(Ring* ring)
    ssize_t run_socket_op(int fd, uint8_t* data, size_t size, bint sending)
    void run_socket_ops(Ring* ring, SocketOp* ops, int count, bint sending)
    bint must_wait(ssize_t result)
    int shutdown(int fd, int how)
