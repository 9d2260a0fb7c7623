// Loop inversion: with the test at the bottom, each round takes
// one jump and not two.
// Try: minic opt --trace --function sum_to examples/invert.c
// Prints: 55
#include <stdio.h>

int sum_to(int n) {
    int sum = 0;
    while (n > 0)
        sum += n--;
    return sum;
}

int main(void) {
    printf("%d\n", sum_to(10));
}
