// Nested loops over arrays: powers of a matrix.
#include <stdio.h>

enum { N = 150 };
static unsigned a[N][N], b[N][N], c[N][N];

static void multiply(int n, unsigned to[][N], unsigned left[][N], unsigned right[][N]) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            unsigned sum = 0;
            for (int k = 0; k < n; k++) sum += left[i][k] * right[k][j];
            to[i][j] = sum + 1;
        }
}

int main(int argc, char **argv) {
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) a[i][j] = b[i][j] = i * 31 + j * j;
    for (int round = 0; round < 80; round++) {
        multiply(N - argc, c, a, b);
        multiply(N - argc, b, c, a);
    }
    printf("%u\n", b[7][9]);
}
