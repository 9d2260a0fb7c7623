// Ten variables are live in the loop, and there are eight
// registers. The idle ones lose.
// Try: minic alloc -O --function mix examples/spill.c
// Prints: 1440
#include <stdio.h>

int mix(int n, int scale, int bias, int extra) {
    int a = 1, b = 2, c = 3, d = 4, e = 5;
    for (int i = 0; i < n; i++) {
        a += b;
        b += c;
        c += d;
        d += e;
        e += i;
    }
    return a * scale + bias + extra;
}

int main(void) {
    printf("%d\n", mix(8, 2, 30, 4));
}
