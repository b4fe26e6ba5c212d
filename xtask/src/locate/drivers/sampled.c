/* Samples the stack of a program while it runs. It is C and C++ at once. slow/hot.rs has the protocol. */
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* The first two frames are the handler and its trampoline. */
enum { MOST = 4000, DEPTH = 12, OWN = 2 };

static void *stacks[MOST][DEPTH];
static int depths[MOST], count;
static FILE *samples;
static clock_t end;

static void write_samples(void) {
    int sample, frame;
    signal(SIGPROF, SIG_IGN);
    for (sample = 0; sample < count; sample++) {
        /* A caller's address is that of its next instruction. */
        for (frame = OWN; frame < depths[sample]; frame++)
            fprintf(samples, "%lx ", (unsigned long)stacks[sample][frame] - (frame > OWN));
        fputc('\n', samples);
    }
    fflush(samples);
}

static void take_sample(int signal_number) {
    depths[count] = backtrace(stacks[count], DEPTH);
    if (++count == MOST || clock() > end) write_samples(), _exit(0);
    (void)signal_number;
}

__attribute__((constructor(101))) static void start(void) {
    static char buffer[BUFSIZ];
    struct itimerval period = {{0, 1000}, {0, 1000}};
    /* Neither the first `backtrace` nor a new buffer is safe in a handler, since both allocate. */
    backtrace(stacks[0], DEPTH);
    if (!(samples = fopen(getenv("GRIDCHECK_SAMPLES"), "w"))) _exit(2);
    setvbuf(samples, buffer, _IOFBF, sizeof buffer);
    end = atol(getenv("GRIDCHECK_SAMPLING")) * (CLOCKS_PER_SEC / 1000);
    atexit(write_samples);
    signal(SIGPROF, take_sample);
    setitimer(ITIMER_PROF, &period, 0);
}
