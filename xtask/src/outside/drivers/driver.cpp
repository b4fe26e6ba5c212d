// Reads one grid, calls the solution and prints its answer. It is C++98, for old solutions' flags.
#include <cstdio>
#include <string>
#include <unistd.h>
#include <vector>

static int answer_stream;

// The judge ignores what a solution prints, so that goes to standard error from the very start.
__attribute__((constructor(101))) static void divert_output() {
    answer_stream = dup(1);
    dup2(2, 1);
}

bool gridcheck_drive(long (*solve)(std::vector<std::string> &)) {
    std::vector<std::string> rows;
    char row[4097];
    if (std::scanf("%*d %*d") == EOF) _exit(2);
    while (std::scanf("%4096s", row) == 1) rows.push_back(row);
    dprintf(answer_stream, "%ld\n", solve(rows));
    _exit(0);
}

// For a solution without one.
__attribute__((weak)) int main() { return 2; }
