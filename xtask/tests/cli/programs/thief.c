/* A correct thief solver. A test defines BUG as a statement that runs before each answer. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef BUG
#define BUG
#endif

static int rows, columns, limit;
static char grid[8][9];

static int succeeds(void) {
    static const int moves[5] = {0, 1, 0, -1, 0};
    int minutes[128], queue[128], head = 0, tail = 0;
    memset(minutes, -1, sizeof minutes);
    for (int cell = 0; cell < 64; cell++)
        if (grid[cell / 8][cell % 8] == 'S') minutes[queue[tail++] = cell] = 0;
    while (head < tail) {
        int state = queue[head++], row = state % 64 / 8, column = state % 8;
        if (state >= 64 && grid[row][column] == 'E') return minutes[state] <= limit;
        for (int move = 0; move < 4; move++) {
            int r = row + moves[move], c = column + moves[move + 1];
            if (r < 0 || c < 0 || r >= rows || c >= columns || grid[r][c] == '#') continue;
            int next = 8 * r + c + (state >= 64 || grid[r][c] == 'J' ? 64 : 0);
            if (minutes[next] < 0) minutes[queue[tail++] = next] = minutes[state] + 1;
        }
    }
    return 0;
}

static int can_stop(int from, int seals) {
    if (seals == 0) return !succeeds();
    for (int cell = from; cell < rows * columns; cell++) {
        char *symbol = &grid[cell / columns][cell % columns], old = *symbol;
        if (old != '.' && old != 'J') continue;
        *symbol = '#';
        int stopped = can_stop(cell + 1, seals - 1);
        *symbol = old;
        if (stopped) return 1;
    }
    return 0;
}

int main(void) {
    int count;
    if (scanf("%d", &count) != 1) return 9;
    for (int number = 0; number < count; number++) {
        int answer = 0;
        memset(grid, 0, sizeof grid);
        if (scanf("%d %d %d", &rows, &columns, &limit) != 3) return 9;
        for (int row = 0; row < rows; row++)
            if (scanf("%8s", grid[row]) != 1) return 9;
        while (!can_stop(0, answer)) answer++;
        BUG;
        printf("%d \r\n", answer);
    }
    return 0;
}
