// Dynamic programming: the edit distance between two texts.
#include <stdio.h>

enum { LENGTH = 2000 };
static char first[LENGTH], second[LENGTH];
static int rows[2][LENGTH + 1];

static int least(int a, int b) { return a < b ? a : b; }

static int distance(const char *a, const char *b) {
    for (int j = 0; j <= LENGTH; j++) rows[0][j] = j;
    for (int i = 1; i <= LENGTH; i++) {
        int *row = rows[i % 2], *above = rows[(i - 1) % 2];
        row[0] = i;
        for (int j = 1; j <= LENGTH; j++)
            row[j] = least(least(row[j - 1], above[j]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
    }
    return rows[LENGTH % 2][LENGTH];
}

int main(void) {
    unsigned seed = 1, sum = 0;
    for (int round = 0; round < 50; round++) {
        for (int i = 0; i < LENGTH; i++) {
            seed = seed * 1103515245 + 12345;
            first[i] = 'a' + seed / 65536 % 5;
            second[i] = 'a' + seed / 256 % 7;
        }
        sum += distance(first, second);
    }
    printf("%u\n", sum);
}
