/* Which sockets have something new to read. Without epoll, the gateway feeds the relay from asyncio.
 *
 * A socket is reported once for each arrival, so one that was not read to its end must be watched again.
 */
#include <errno.h>
#include <stdint.h>

#ifdef __linux__
#include <sys/epoll.h>

#define CAN_POLL 1
typedef struct epoll_event ReadyEvent;

static inline int readiness_open(void) { return epoll_create1(EPOLL_CLOEXEC); }

static inline int readiness_watch(int poller, int fd, int slot, int again) {
    struct epoll_event event = {.events = EPOLLIN | EPOLLRDHUP | EPOLLET, .data = {.u64 = (uint64_t)slot}};
    return epoll_ctl(poller, again ? EPOLL_CTL_MOD : EPOLL_CTL_ADD, fd, &event);
}

static inline int readiness_poll(int poller, ReadyEvent *events, int capacity) {
    return epoll_wait(poller, events, capacity, 0);
}

static inline int ready_slot(ReadyEvent *events, int index) { return (int)events[index].data.u64; }
static inline int is_ending(ReadyEvent *events, int index) { return events[index].events != EPOLLIN; }

#else

#define CAN_POLL 0
typedef int ReadyEvent;

static inline int readiness_open(void) { return -1; }
static inline int readiness_watch(int poller, int fd, int slot, int again) { errno = ENOSYS; return -1; }
static inline int readiness_poll(int poller, ReadyEvent *events, int capacity) { return 0; }
static inline int ready_slot(ReadyEvent *events, int index) { return events[index]; }
static inline int is_ending(ReadyEvent *events, int index) { return 0; }

#endif
