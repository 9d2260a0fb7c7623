// Unrolling: the loop always has three rounds, so each is written out,
// and then i is a constant in each.
// Try: minic opt --trace --function dot examples/unroll.c
// Prints: 32
#include <stdio.h>

int dot(const int *a, const int *b) {
    int sum = 0;
    for (int i = 0; i < 3; i++)
        sum += a[i] * b[i];
    return sum;
}

int main(void) {
    int a[] = {1, 2, 3}, b[] = {4, 5, 6};
    printf("%d\n", dot(a, b));
}
