/* Comparisons alone give an address away, one bit at a time. */
#include <stdint.h>
#include <stdio.h>

__attribute__((noinline)) int count(int rounds) {
    int cells[2] = {0}, sum = 0;
    uintptr_t guess = 0;
    for (int bit = 62; bit >= 0; bit--)
        if (guess + (1UL << bit) <= (uintptr_t)cells) guess += 1UL << bit;
    for (int i = 0; i < rounds; i++) {
        ((int *)guess)[i & 1] += 1;
        sum += cells[0];
    }
    return sum;
}

int main(void) {
    printf("%d\n", count(6));
    return 0;
}
