// Copy propagation: a read of a copy becomes a read of the
// original, and the copy dies.
// Try: minic opt --trace --passes copyprop,dce examples/copyprop.c
// Prints: 36
#include <stdio.h>

int square(int a) {
    int b = a;
    int c = b;
    return b * c;
}

int main(void) {
    printf("%d\n", square(6));
}
