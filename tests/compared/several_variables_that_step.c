/* Loops in which more than the counter steps, on arrays that overlap in every way. */
#include <stdio.h>

#define LOOP(name, ...) \
    __attribute__((noinline)) long name(int *a, int *b, int n, int j) { \
        int *start = a, i = 0; \
        long k = j; \
        __VA_ARGS__; \
        return (a - start) + 3 * j + 5 * k + 7 * i + 11 * n; \
    }

LOOP(walk, for (; i < n; i++) *a++ += b[i])
LOOP(pair, for (; i < n; i++, j++) a[i] += b[j])
LOOP(ahead, for (; i < n; i++) a[++k] ^= b[++j] + 1)
LOOP(back, for (; i < n; i++) *--a = b[k--] + 2)
LOOP(apart, for (; i < n; i++) *--a += b[i])
LOOP(late, while (n-- > 0) a[k++] -= *b++)
LOOP(upto, for (i = 1; i <= n; i++, k += 3) a[i] += b[i - 1])
LOOP(after, while (i < n) i++, a[i] = b[j++] * 3)
LOOP(sums, for (; i < n; i++, a++) a[1] = a[0] + b[i])

int main(void) {
    long (*loops[])(int *, int *, int, int) = {walk, pair, ahead, back, apart, late, upto, after, sums};
    for (int which = 0; which < 9; which++) {
        unsigned long hash = 0;
        for (int n = 0; n < 40; n++)
            for (int gap = -6; gap <= 6; gap++) {
                int cells[200];
                for (int i = 0; i < 200; i++) cells[i] = i * i % 97;
                hash = hash * 31 + loops[which](cells + 100, cells + 100 + gap, n, n % 3 - 1);
                for (int i = 0; i < 200; i++) hash = hash * 31 + cells[i];
            }
        printf("%lu\n", hash);
    }
    return 0;
}
