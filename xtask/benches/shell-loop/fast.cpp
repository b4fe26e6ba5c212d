// A quick, correct thief solution: it branches on the cells of one shortest route.
#include <cstdint>
#include <cstdio>

using Board = std::uint64_t;
static Board jewels, entrance, way_out;
static int limit;

static Board around(Board b) {
    return b << 8 | b >> 8 | (b & ~0x8080808080808080) << 1 | (b & ~0x0101010101010101) >> 1;
}

// The cells of a shortest successful route, or none.
static Board route(Board open) {
    Board anyhow[128] = {entrance}, carrying[128] = {0};
    int t = 0;
    for (; !(carrying[t] & way_out); t++) {
        anyhow[t + 1] = anyhow[t] | (around(anyhow[t]) & open);
        carrying[t + 1] = (around(carrying[t]) & open) | (anyhow[t + 1] & jewels);
        if (t == limit || (anyhow[t + 1] == anyhow[t] && carrying[t + 1] == carrying[t])) return 0;
    }
    Board here = way_out, cells = here;
    for (bool has_jewel = true; t--; cells |= here) {
        has_jewel &= !(here & jewels);
        here = around(here) & (has_jewel ? carrying : anyhow)[t];
        here &= -here;
    }
    return cells;
}

static bool can_stop(Board open, Board spared, int seals) {
    Board cells = route(open);
    if (!cells) return true;
    for (cells &= ~spared; cells && seals; cells &= cells - 1) {
        spared |= cells & -cells;
        if (can_stop(open & ~(cells & -cells), spared, seals - 1)) return true;
    }
    return false;
}

int main() {
    int count, rows, columns;
    if (std::scanf("%d", &count) != 1) return 1;
    while (count-- && std::scanf("%d %d %d", &rows, &columns, &limit) == 3) {
        Board open = jewels = 0;
        char line[9];
        for (int row = 0; row < rows && std::scanf("%8s", line) == 1; row++)
            for (int column = 0; column < columns; column++) {
                Board cell = Board{1} << (8 * row + column);
                if (line[column] != '#') open |= cell;
                if (line[column] == 'J') jewels |= cell;
                if (line[column] == 'S') entrance = cell;
                if (line[column] == 'E') way_out = cell;
            }
        int seals = 0;
        while (seals < 6 && !can_stop(open, entrance | way_out, seals)) seals++;
        std::printf("%d\n", seals);
    }
}
