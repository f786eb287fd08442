/* Which sockets have something to read. Without epoll, the gateway feeds the relay from asyncio. */
#include <errno.h>
#include <stdint.h>
#include <sys/socket.h>

#ifdef __linux__
#include <sys/epoll.h>

#define CAN_POLL 1
#define SEND_FLAGS (MSG_DONTWAIT | MSG_NOSIGNAL)
typedef struct epoll_event ReadyEvent;

static inline int readiness_open(void) { return epoll_create1(EPOLL_CLOEXEC); }

static inline int readiness_watch(int poller, int fd, int slot) {
    struct epoll_event event = {.events = EPOLLIN, .data = {.u64 = (uint64_t)slot}};
    return epoll_ctl(poller, EPOLL_CTL_ADD, fd, &event);
}

static inline int readiness_poll(int poller, ReadyEvent *events, int capacity) {
    return epoll_wait(poller, events, capacity, 0);
}

static inline int ready_slot(ReadyEvent *events, int index) { return (int)events[index].data.u64; }

#else

#define CAN_POLL 0
#define SEND_FLAGS MSG_DONTWAIT
typedef int ReadyEvent;

static inline int readiness_open(void) { return -1; }
static inline int readiness_watch(int poller, int fd, int slot) { errno = ENOSYS; return -1; }
static inline int readiness_poll(int poller, ReadyEvent *events, int capacity) { return 0; }
static inline int ready_slot(ReadyEvent *events, int index) { return events[index]; }

#endif

static inline int would_block(void) { return errno == EAGAIN || errno == EWOULDBLOCK || errno == EINTR; }
