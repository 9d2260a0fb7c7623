// Keeping a cell in a register: *total is stored in each round, but loaded only once.
// Try: minic opt --trace --function add_up examples/keep.c
// Prints: 7.5
#include <stdio.h>

void add_up(double *total, const double *x, int n) {
    for (int i = 0; i < n; i++)
        *total += x[i];
}

int main(void) {
    double total = 0.5;
    add_up(&total, (double[]){1, 2, 4}, 3);
    printf("%g\n", total);
}
