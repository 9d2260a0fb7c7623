// Folding: the compiler works out what it can, and knows
// that x + 0 and x * 1 are x.
// Try: minic opt --trace --passes fold examples/fold.c
// Prints: 172800
#include <stdio.h>

int seconds(int days) {
    return (days * 1 + 0) * (24 * 60 * 60);
}

int main(void) {
    printf("%d\n", seconds(2));
}
