/* Which sockets have input: with epoll on Linux, and kqueue on macOS and the BSDs. */
#include <errno.h>
#include <stdint.h>
#include <sys/socket.h>
#include <time.h>

#ifdef __linux__
#include <sys/epoll.h>

typedef struct epoll_event PollerEvent;

static inline int poller_open(void) { return epoll_create1(EPOLL_CLOEXEC); }

static inline int poller_watch(int poller, int fd, int player) {
    struct epoll_event event = {.events = EPOLLIN, .data = {.u64 = (uint64_t)player}};
    return epoll_ctl(poller, EPOLL_CTL_ADD, fd, &event);
}

static inline int poller_ready(int poller, PollerEvent *events, int capacity) {
    return epoll_wait(poller, events, capacity, 0);
}

static inline int event_player(PollerEvent *event) { return (int)event->data.u64; }

#else
#include <sys/types.h>
#include <sys/event.h>

typedef struct kevent PollerEvent;

static inline int poller_open(void) { return kqueue(); }

static inline int poller_watch(int poller, int fd, int player) {
    struct kevent change;
    EV_SET(&change, fd, EVFILT_READ, EV_ADD, 0, 0, (void *)(intptr_t)player);
    return kevent(poller, &change, 1, NULL, 0, NULL);
}

static inline int poller_ready(int poller, PollerEvent *events, int capacity) {
    struct timespec no_wait = {0, 0};
    return kevent(poller, NULL, 0, events, capacity, &no_wait);
}

static inline int event_player(PollerEvent *event) { return (int)(intptr_t)event->udata; }

#endif

static inline int should_retry(void) { return errno == EAGAIN || errno == EWOULDBLOCK || errno == EINTR; }

static inline int64_t clock_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}
