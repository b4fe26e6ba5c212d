// Each cell keeps one heading, even if both are as good.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

long long solve() {
    int h, w;
    scanf("%d %d", &h, &w);
    const int NONE = 1e9;
    vector<vector<pair<int, char>>> best(h + 1, vector<pair<int, char>>(w + 1, {NONE, ' '}));
    for (int row = 1; row <= h; row++)
        for (int column = 1; column <= w; column++) {
            char cell;
            scanf(" %c", &cell);
            if (cell == '#') continue;
            auto above = best[row - 1][column], left = best[row][column - 1];
            pair<int, char> down{above.first + (above.second == 'R'), 'D'};
            pair<int, char> right{left.first + (left.second == 'D'), 'R'};
            best[row][column] = row + column == 2 ? pair{0, ' '} : min(down, right);
        }
    return best[h][w].first < NONE ? best[h][w].first : -1;
}

int main() {
    printf("%lld\n", solve());
}
