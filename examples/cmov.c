// Conditional moves: picking a value needs no jump, so there is
// none for the processor to guess wrong.
// Try: minic opt --trace --function larger examples/cmov.c
// Prints: 8
#include <stdio.h>

int larger(int a, int b) {
    return a > b ? a : b;
}

int main(void) {
    printf("%d\n", larger(3, 8));
}
