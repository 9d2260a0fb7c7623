/* A range of unsigned values may hold 2^63, and all the others too. */
#include <stdio.h>

static int kind(unsigned long n) {
    switch (n) {
    case 0 ... 9: return 1;
    case 1000000000000000000u ... 9999999999999999999u: return 2;
    case -1ul: return 3;
    default: return 4;
    }
}

static int any(unsigned long n) {
    switch (n) {
    case 0 ... -1ul: return 1;
    }
    return 0;
}

int main(void) {
    unsigned long values[] = {9, 10, 1000000000000000000u, -1ul / 2, -1ul / 2 + 1,
                              9999999999999999999u, 10000000000000000000u, -1ul};
    for (int i = 0; i < 8; i++) printf("%d %d\n", kind(values[i]), any(values[i]));
    return 0;
}
