// Carrying a value: each round needs the sum that the last one stored,
// and finds it in a register.
// Try: minic opt --trace --function accumulate examples/accumulate.c
// Prints: 42
#include <stdio.h>

void accumulate(int *sums, int count) {
    for (int i = 1; i < count; i++)
        sums[i] += sums[i - 1];
}

int main(void) {
    int sums[] = {12, 14, 16};
    accumulate(sums, 3);
    printf("%d\n", sums[2]);
}
