// Fusion: a load, an add and a store become one add to memory.
// Try: minic opt --trace --function count examples/fuse.c
// Prints: 42
#include <stdio.h>

void count(long *counter) {
    *counter += 1;
}

int main(void) {
    long n = 41;
    count(&n);
    printf("%ld\n", n);
}
