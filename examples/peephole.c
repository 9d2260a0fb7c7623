// The peephole: once registers are chosen, a mov and an add
// become one lea. Leave out -fno-peephole to see it happen.
// Try: minic -O -fno-peephole -fverbose-asm examples/peephole.c
// Prints: 48
#include <stdio.h>

long spread(long a) {
    return (a + 8) * a;
}

int main(void) {
    printf("%ld\n", spread(4));
}
