/* Names what was running when the process crashed or hung, by becoming a program that reports it. */

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LABEL_BYTES = 192, SAMPLE_MS = 250 };

typedef struct {
    const char *volatile kind; /* NULL between activities. With a tab in it, it has the subject too. */
    volatile uint64_t subject;
    volatile uint64_t detail;
} Activity; /* As `Running` in watchdog.pxd. */

static const int FATAL_SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
enum { FATAL_SIGNAL_COUNT = sizeof(FATAL_SIGNALS) / sizeof(int) };

static struct {
    const Activity *running;
    pthread_t main_thread;
    char main_thread_stat[64];
    int activity_limit_ms, stall_limit_ms;
    atomic_uint beats;
    atomic_int is_paused, is_decided;
    char **arguments, **environment;
    char cause[24], culprit[LABEL_BYTES];
    void (*print_traceback)(int);
} watch;

/* snprintf is not safe in a signal handler. */
static char *put_decimal(char *at, uint64_t number) {
    if (number >= 10) at = put_decimal(at, number / 10);
    *at = (char)('0' + number % 10);
    at[1] = 0;
    return at + 1;
}

static void describe_running(char *label) {
    Activity now = *watch.running;
    label[0] = 0;
    if (now.kind == NULL) return;
    size_t size = strnlen(now.kind, LABEL_BYTES - 44);
    char *at = (char *)memcpy(label, now.kind, size) + size;
    if (memchr(label, '\t', size) == NULL) {
        *at++ = '\t';
        at = put_decimal(at, now.subject);
    }
    *at++ = '\t';
    put_decimal(at, now.detail);
}

static void become_reporter(int number) {
    execve(watch.arguments[0], watch.arguments, watch.environment);
    _exit(128 + number);
}

static void on_fatal_signal(int number, siginfo_t *info, void *context) {
    (void)context;
    if (!atomic_exchange(&watch.is_decided, 1)) {
        int is_sent = info->si_code == SI_USER || info->si_code <= 0;
        int is_foreign = is_sent && info->si_pid != getpid();
        put_decimal(watch.cause, (uint64_t)number);
        if (!is_foreign && pthread_equal(pthread_self(), watch.main_thread)) describe_running(watch.culprit);
    }
    /* Python's handler ends by raising the signal at the handler that it had replaced. */
    watch.print_traceback(number);
    become_reporter(number);
}

/* As opposed to waiting for a core or a disk. Only Linux says. */
static int is_main_thread_asleep(void) {
    char text[256] = {0};
    int file = open(watch.main_thread_stat, O_RDONLY | O_CLOEXEC);
    if (file < 0) return 0;
    const char *name_end = read(file, text, sizeof(text) - 3) > 0 ? strrchr(text, ')') : NULL;
    close(file);
    return name_end != NULL && name_end[2] == 'S';
}

static int64_t cpu_ms(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (int64_t)used.tv_sec * 1000 + used.tv_nsec / 1000000;
}

/* It counts only time that the main thread had and kept, so a stopped or starved process is never hung. */
static void *watch_for_hangs(void *unused) {
    char label[LABEL_BYTES], suspect[LABEL_BYTES] = "";
    unsigned beats = 0;
    int64_t used_ms = cpu_ms(), stalled_ms = 0, lead_ms = 0;
    while (lead_ms < watch.activity_limit_ms && stalled_ms < watch.stall_limit_ms) {
        nanosleep(&(struct timespec){0, SAMPLE_MS * 1000000L}, NULL);
        int64_t before_ms = used_ms;
        used_ms = cpu_ms();
        if (beats != watch.beats) {
            beats = watch.beats;
            stalled_ms = lead_ms = 0;
            continue;
        }
        if (watch.is_paused) continue;
        describe_running(label);
        int64_t spent_ms = used_ms - before_ms;
        /* A paused virtual machine may book its whole pause as CPU time. */
        if (spent_ms > SAMPLE_MS || (label[0] && is_main_thread_asleep())) spent_ms = SAMPLE_MS;
        stalled_ms += spent_ms;
        if (!label[0]) continue;
        /* A majority vote, since an endless loop may pass through several activities. */
        if (lead_ms <= 0) {
            strcpy(suspect, label);
            lead_ms = 0;
        }
        lead_ms += strcmp(suspect, label) == 0 ? spent_ms : -spent_ms;
    }
    if (!atomic_exchange(&watch.is_decided, 1)) {
        strcpy(watch.cause, "hang");
        if (lead_ms >= watch.activity_limit_ms) strcpy(watch.culprit, suspect);
        pthread_kill(watch.main_thread, SIGABRT);
    }
    return unused;
}

/* Call it before Python's faulthandler is enabled. */
static void catch_fatal_signals(void) {
    struct sigaction action = {.sa_handler = become_reporter, .sa_flags = SA_ONSTACK | SA_NODEFER};
    for (int index = 0; index < FATAL_SIGNAL_COUNT; index++) sigaction(FATAL_SIGNALS[index], &action, NULL);
}

/* And this after. `arguments` has two free places at `first_free`. Returns an error number. */
static int start_watching(
    const Activity *running, char **arguments, int first_free, char **environment, int activity_limit_ms,
    int stall_limit_ms
) {
    struct sigaction action = {.sa_sigaction = on_fatal_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    struct sigaction python_action;
    sigset_t all, before;
    pthread_t thread;
    watch.running = running;
    watch.main_thread = pthread_self();
    snprintf(watch.main_thread_stat, sizeof(watch.main_thread_stat), "/proc/self/task/%d/stat", (int)getpid());
    watch.activity_limit_ms = activity_limit_ms;
    watch.stall_limit_ms = stall_limit_ms;
    watch.arguments = arguments;
    watch.environment = environment;
    arguments[first_free] = watch.cause;
    arguments[first_free + 1] = watch.culprit;
    for (int index = 0; index < FATAL_SIGNAL_COUNT; index++) sigaction(FATAL_SIGNALS[index], &action, &python_action);
    watch.print_traceback = python_action.sa_handler;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&thread, NULL, watch_for_hangs, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}

static void set_paused(int is_paused) {
    watch.is_paused = is_paused;
}

static void note_beat(void) {
    watch.beats++;
}
