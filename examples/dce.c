// Dead-code elimination: a result that nothing reads goes,
// and then so do its operands.
// Try: minic opt --trace --passes dce examples/dce.c
// Prints: 7
#include <stdio.h>

int sum(int a, int b) {
    int product = a * b;
    int square = product * product;
    return a + b;
}

int main(void) {
    printf("%d\n", sum(3, 4));
}
