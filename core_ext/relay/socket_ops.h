/* Many reads or writes, none of which waits, for the price of one system call.
 *
 * Entering the kernel can be a third of what a small packet costs. Where io_uring is absent or forbidden, as
 * it is in most containers, each operation is a call of its own.
 */
#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define MAX_SOCKET_OPS 64

#ifdef MSG_NOSIGNAL
#define SEND_FLAGS (MSG_DONTWAIT | MSG_NOSIGNAL)
#else
#define SEND_FLAGS MSG_DONTWAIT
#endif

typedef struct {
    int fd;
    int slot;
    uint8_t *data;
    size_t size;
    ssize_t result; /* Bytes moved, or an errno negated. */
} SocketOp;

static inline int must_wait(ssize_t result) {
    return result == -EAGAIN || result == -EWOULDBLOCK || result == -EINTR;
}

static inline ssize_t run_socket_op(int fd, uint8_t *data, size_t size, int sending) {
    ssize_t moved = sending ? send(fd, data, size, SEND_FLAGS) : recv(fd, data, size, MSG_DONTWAIT);
    return moved < 0 ? -errno : moved;
}

#if defined(__linux__) && __has_include(<linux/io_uring.h>)
#include <linux/io_uring.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#endif

/* Linux 5.12 brought this, and by then an operation that must not wait did not. */
#if defined(IORING_FEAT_NATIVE_WORKERS) && defined(__NR_io_uring_setup)

typedef struct {
    int is_open;
    int fd;
    struct io_uring_params layout;
    char *queues;
    size_t queues_size;
    struct io_uring_sqe *requests;
} Ring;

#define RING_WORD(ring, offset) ((unsigned *)((ring)->queues + (ring)->layout.offset))
#define REQUESTS_SIZE (MAX_SOCKET_OPS * sizeof(struct io_uring_sqe))

static inline void ring_close(Ring *ring) {
    if (!ring->is_open) return;
    if (ring->queues != MAP_FAILED) munmap(ring->queues, ring->queues_size);
    if (ring->requests != MAP_FAILED) munmap(ring->requests, REQUESTS_SIZE);
    close(ring->fd);
    ring->is_open = 0;
}

static inline void ring_open(Ring *ring) {
    memset(ring, 0, sizeof(Ring));
    ring->fd = (int)syscall(__NR_io_uring_setup, MAX_SOCKET_OPS, &ring->layout);
    if (ring->fd < 0) return;
    ring->is_open = 1;
    size_t submission_bytes = ring->layout.sq_off.array + ring->layout.sq_entries * sizeof(unsigned);
    size_t completion_bytes = ring->layout.cq_off.cqes + ring->layout.cq_entries * sizeof(struct io_uring_cqe);
    ring->queues_size = submission_bytes > completion_bytes ? submission_bytes : completion_bytes;
    ring->queues = mmap(NULL, ring->queues_size, PROT_READ | PROT_WRITE, MAP_SHARED, ring->fd, IORING_OFF_SQ_RING);
    ring->requests = mmap(NULL, REQUESTS_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, ring->fd, IORING_OFF_SQES);
    if (ring->queues == MAP_FAILED || ring->requests == MAP_FAILED
        || !(ring->layout.features & IORING_FEAT_NATIVE_WORKERS)) {
        ring_close(ring);
        return;
    }
    for (unsigned index = 0; index < MAX_SOCKET_OPS; index++) RING_WORD(ring, sq_off.array)[index] = index;
}

static inline void ring_collect(Ring *ring, SocketOp *ops, int count) {
    struct io_uring_cqe *completions = (struct io_uring_cqe *)RING_WORD(ring, cq_off.cqes);
    unsigned head = *RING_WORD(ring, cq_off.head);
    while (count) {
        if (head == __atomic_load_n(RING_WORD(ring, cq_off.tail), __ATOMIC_ACQUIRE)) {
            syscall(__NR_io_uring_enter, ring->fd, 0, 1, IORING_ENTER_GETEVENTS, NULL, 0);
            continue;
        }
        struct io_uring_cqe *completion = completions + (head & *RING_WORD(ring, cq_off.ring_mask));
        ops[completion->user_data].result = completion->res;
        __atomic_store_n(RING_WORD(ring, cq_off.head), ++head, __ATOMIC_RELEASE);
        count--;
    }
}

/* Returns how many of the first ops it has done. */
static inline int ring_submit(Ring *ring, SocketOp *ops, int count, int sending) {
    if (!ring->is_open) return 0;
    unsigned tail = *RING_WORD(ring, sq_off.tail);
    for (int index = 0; index < count; index++) {
        ring->requests[(tail + index) % MAX_SOCKET_OPS] = (struct io_uring_sqe){
            .opcode = sending ? IORING_OP_SEND : IORING_OP_RECV,
            .fd = ops[index].fd,
            .addr = (uintptr_t)ops[index].data,
            .len = (unsigned)ops[index].size,
            .msg_flags = sending ? SEND_FLAGS : MSG_DONTWAIT,
            .user_data = (uint64_t)index,
        };
    }
    __atomic_store_n(RING_WORD(ring, sq_off.tail), tail + count, __ATOMIC_RELEASE);
    int taken = (int)syscall(__NR_io_uring_enter, ring->fd, count, 0, 0, NULL, 0);
    if (taken < 0) taken = 0;
    /* The kernel reads the queue only during that call, so what it left can be taken back. */
    __atomic_store_n(RING_WORD(ring, sq_off.tail), tail + taken, __ATOMIC_RELEASE);
    ring_collect(ring, ops, taken);
    return taken;
}

#else

typedef struct {
    int is_open;
} Ring;

static inline void ring_open(Ring *ring) { ring->is_open = 0; }
static inline void ring_close(Ring *ring) {}
static inline int ring_submit(Ring *ring, SocketOp *ops, int count, int sending) { return 0; }

#endif

/* At most MAX_SOCKET_OPS, and one for each socket. */
static inline void run_socket_ops(Ring *ring, SocketOp *ops, int count, int sending) {
    int done = count > 1 ? ring_submit(ring, ops, count, sending) : 0;
    for (SocketOp *op = ops + done; op < ops + count; op++)
        op->result = run_socket_op(op->fd, op->data, op->size, sending);
}
