// Reads one grid, calls the solution and prints its answer. It is C++98, for old solutions' flags.
#include <cstdio>
#include <cstring>
#include <unistd.h>

static int answer_stream;

// The judge ignores what a solution prints, so that goes to standard error from the very start.
__attribute__((constructor(101))) static void divert_output() {
    answer_stream = dup(1);
    dup2(2, 1);
}

bool gridcheck_drive(long (*solve)(char **first, char **last)) {
    static char *rows[4096], row[4097];
    int count = 0;
    if (std::scanf("%*d %*d") == EOF) _exit(2);
    while (count < 4096 && std::scanf("%4096s", row) == 1) rows[count++] = strdup(row);
    dprintf(answer_stream, "%ld\n", solve(rows, rows + count));
    _exit(0);
}

// For a solution without one.
__attribute__((weak)) int main() { return 2; }
