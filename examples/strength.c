// Strength reduction: a shift multiplies by 8, and a
// multiplication divides by 10.
// Try: minic opt --trace --function scale examples/strength.c
// Prints: 96
#include <stdio.h>

unsigned scale(unsigned n) {
    return n / 10 * 8;
}

int main(void) {
    printf("%u\n", scale(123));
}
