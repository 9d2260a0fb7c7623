// Tail calls: a call that comes last becomes a jump, and its callee
// returns straight to our caller.
// Try: minic opt --trace --function distance examples/tailcall.c
// Prints: 42
#include <stdio.h>

int distance(int (*size)(int), int from, int to) {
    return size(to - from);
}

int magnitude(int n) {
    return n < 0 ? -n : n;
}

int main(void) {
    printf("%d\n", distance(magnitude, 50, 8));
}
