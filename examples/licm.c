// Loop-invariant code motion: width * height is the same in every
// round, so it is computed once, before the loop.
// Try: minic opt --trace --function stack_up examples/licm.c
// Prints: 66
#include <stdio.h>

int stack_up(int n, int width, int height) {
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += width * height + i;
    return sum;
}

int main(void) {
    printf("%d\n", stack_up(4, 3, 5));
}
