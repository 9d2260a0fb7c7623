// Webs: nine variables are stirred, and there are eight registers.
// Each new value gets a home of its own, so only those that wait are spilled.
// Try: minic opt --trace --function stir examples/webs.c
// Prints: 46773
#include <stdio.h>

#define STIR(x, y, z) x += y, y ^= x, z += y

unsigned stir(unsigned a, unsigned b, unsigned c, int rounds) {
    unsigned d = 4, e = 5, f = 6, g = 7, h = 8, i = 9;
    while (rounds-- > 0) {
        STIR(a, b, c), STIR(b, c, a), STIR(c, a, b);
        STIR(d, e, f), STIR(e, f, d), STIR(f, d, e);
        STIR(g, h, i), STIR(h, i, g), STIR(i, g, h);
    }
    return a + b + c + d + e + f + g + h + i;
}

int main(void) {
    printf("%u\n", stir(1, 2, 3, 3));
}
