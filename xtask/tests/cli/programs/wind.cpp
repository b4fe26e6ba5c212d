// A correct TopCoder class with a contestant's habits: dirty globals, macros, chatter and a main.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
using namespace std;
#define int long long

int days[52][52], link;
struct Chatter { Chatter() { cout << "starting 99" << endl; } } chatter;

class DesertWind {
public:
    int daysNeeded(vector<string> map) {
        const int far = 1000000, rows = map.size(), columns = map[0].size();
        if (link++) return -7;
        fill(&days[0][0], &days[0][0] + 52 * 52, far);
        int answer = far;
        for (int sweep = 0; sweep <= rows * columns; sweep++)
            for (int r = 1; r <= rows; r++)
                for (int c = 1; c <= columns; c++) {
                    vector<int> near;
                    for (int k = 0; k < 9; k++)
                        if (k != 4) near.push_back(days[r + k / 3 - 1][c + k % 3 - 1]);
                    sort(near.begin(), near.end());
                    char symbol = map[r - 1][c - 1];
                    if (symbol != 'X') days[r][c] = symbol == '*' ? 0 : min(far, min(near[0] + 3, near[1] + 1));
                    if (symbol == '@') answer = days[r][c];
                }
        cout << "answer is " << answer;
        return answer == far ? -1 : answer;
    }
};

signed main() { cout << "my own tests\n"; }
