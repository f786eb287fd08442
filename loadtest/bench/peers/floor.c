/* floor PLAYERS: the system calls of the walk and nothing else. It reads each move as it comes, and
 * sends every player one packet a tick.
 *
 * Prints its port, answers each line of input with its ticks and moves so far, and ends with its input.
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <unistd.h>

/* The sizes are those of wires.py. */
enum { MOVE_BYTES = 3, UPDATE_BYTES = 20, TICK_NS = 100 * 1000 * 1000, EVENTS_AT_ONCE = 1024 };

static int poller, *players, joined, expected;
static unsigned long long ticks, bytes_read;

static int checked(int result, const char *call) {
    if (result < 0) {
        perror(call);
        exit(EXIT_FAILURE);
    }
    return result;
}

static int watched(int fd) {
    struct epoll_event interest = {.events = EPOLLIN, .data.fd = fd};
    checked(epoll_ctl(poller, EPOLL_CTL_ADD, fd, &interest), "epoll_ctl");
    return fd;
}

static int start_listening(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = checked(socket(AF_INET, SOCK_STREAM, 0), "socket");
    checked(bind(listener, (struct sockaddr *)&address, size), "bind");
    checked(listen(listener, SOMAXCONN), "listen");
    checked(getsockname(listener, (struct sockaddr *)&address, &size), "getsockname");
    printf("%d\n", ntohs(address.sin_port));
    return listener;
}

static int start_ticking(void) {
    struct itimerspec schedule = {.it_value.tv_nsec = TICK_NS, .it_interval.tv_nsec = TICK_NS};
    int timer = checked(timerfd_create(CLOCK_MONOTONIC, 0), "timerfd_create");
    checked(timerfd_settime(timer, 0, &schedule, NULL), "timerfd_settime");
    return timer;
}

static void admit(int listener) {
    int on = 1, player = checked(accept4(listener, NULL, NULL, SOCK_NONBLOCK), "accept4");
    checked(setsockopt(player, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on), "setsockopt");
    players[joined++] = watched(player);
    if (joined == expected)
        close(listener);
}

static void tick(int timer) {
    static const char update[UPDATE_BYTES];
    uint64_t due; /* Ticks that were missed stay missed, and show in the count. */
    checked(read(timer, &due, sizeof due), "read");
    ticks++;
    for (int index = 0; joined == expected && index < joined; index++)
        send(players[index], update, sizeof update, MSG_NOSIGNAL);
}

static void hear(int player) {
    char moves[256];
    ssize_t size = recv(player, moves, sizeof moves, 0);
    if (size > 0)
        bytes_read += size;
    else
        epoll_ctl(poller, EPOLL_CTL_DEL, player, NULL);
}

static void report(void) {
    char line;
    if (read(STDIN_FILENO, &line, 1) <= 0)
        exit(EXIT_SUCCESS);
    printf("%llu %llu\n", ticks, bytes_read / MOVE_BYTES);
}

int main(int count, char **arguments) {
    static struct epoll_event ready[EVENTS_AT_ONCE];
    if (count != 2 || (expected = atoi(arguments[1])) < 1 || !(players = calloc(expected, sizeof *players))) {
        fputs("usage: floor PLAYERS\n", stderr);
        return EXIT_FAILURE;
    }
    setlinebuf(stdout);
    poller = checked(epoll_create1(0), "epoll_create1");
    watched(STDIN_FILENO);
    int timer = watched(start_ticking()), listener = watched(start_listening());
    for (;;) {
        int found = epoll_wait(poller, ready, EVENTS_AT_ONCE, -1);
        for (int index = 0; index < found; index++) {
            int fd = ready[index].data.fd;
            if (fd == STDIN_FILENO)
                report();
            else if (fd == timer)
                tick(timer);
            else if (fd == listener)
                admit(listener);
            else
                hear(fd);
        }
    }
}
