/* Which sockets have something to read: with epoll on Linux, and kqueue on macOS and the BSDs.
 *
 * An edge-triggered socket is reported once for each arrival, so one that was not read to its end must be
 * watched again. The relay polls only with epoll. Elsewhere, the gateway feeds it from asyncio.
 */
#include <stdint.h>

#ifdef __linux__
#include <sys/epoll.h>

#define HAS_EPOLL 1
typedef struct epoll_event ReadyEvent;

static inline int readiness_open(void) { return epoll_create1(EPOLL_CLOEXEC); }

static inline int readiness_watch(int poller, int fd, int slot, int edge_triggered, int again) {
    uint32_t wanted = EPOLLIN | (edge_triggered ? EPOLLRDHUP | EPOLLET : 0);
    struct epoll_event event = {.events = wanted, .data = {.u64 = (uint64_t)slot}};
    return epoll_ctl(poller, again ? EPOLL_CTL_MOD : EPOLL_CTL_ADD, fd, &event);
}

static inline int readiness_poll(int poller, ReadyEvent *events, int capacity) {
    return epoll_wait(poller, events, capacity, 0);
}

static inline int ready_slot(ReadyEvent *events, int index) { return (int)events[index].data.u64; }
static inline int is_ending(ReadyEvent *events, int index) { return events[index].events != EPOLLIN; }

#else
#include <sys/types.h>
#include <sys/event.h>
#include <time.h>

#define HAS_EPOLL 0
typedef struct kevent ReadyEvent;

static inline int readiness_open(void) { return kqueue(); }

static inline int readiness_watch(int poller, int fd, int slot, int edge_triggered, int again) {
    struct kevent change;
    EV_SET(&change, fd, EVFILT_READ, EV_ADD | (edge_triggered ? EV_CLEAR : 0), 0, 0, (void *)(intptr_t)slot);
    return kevent(poller, &change, 1, NULL, 0, NULL);
}

static inline int readiness_poll(int poller, ReadyEvent *events, int capacity) {
    struct timespec no_wait = {0, 0};
    return kevent(poller, NULL, 0, events, capacity, &no_wait);
}

static inline int ready_slot(ReadyEvent *events, int index) { return (int)(intptr_t)events[index].udata; }
static inline int is_ending(ReadyEvent *events, int index) { return events[index].flags & EV_EOF; }

#endif
