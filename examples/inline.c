// Inlining: a small function's body takes the place of the call.
// Try: minic opt --trace --function norm examples/inline.c
// Prints: 25
#include <stdio.h>

static int square(int n) {
    return n * n;
}

int norm(int x, int y) {
    return square(x) + square(y);
}

int main(void) {
    printf("%d\n", norm(3, 4));
}
