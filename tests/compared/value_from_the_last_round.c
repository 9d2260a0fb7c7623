#include <stdio.h>
#define LOOP(name, T, head, body) \
    __attribute__((noinline)) void name(T *a, T *b, int n) { for (head) { body; } }
#define UP int i = 1; i < n; i++
LOOP(sums, int, UP, a[i] += a[i - 1])
LOOP(smear, int, UP, a[i] = a[i - 1])
LOOP(bytes, signed char, UP, a[i] = a[i - 1] / 2 + 100 + b[i])
LOOP(down, long, long i = n - 1; i > 0; i--, a[i - 1] = a[i] * 2 + b[i])
LOOP(by_twos, int, long i = 2; i < n; i += 2, a[i] = a[i - 2] + a[i - 1])
LOOP(halves, double, UP, a[i] = a[i - 1] / 2 + b[i])
LOOP(long_halves, long double, UP, a[i] = a[i - 1] / 2 + b[i])
LOOP(store_after, int, UP, a[i] += a[i - 1]; b[i] = 7)
LOOP(store_before, int, UP, b[i - 1] = i; a[i] += a[i - 1])
LOOP(store_between, int, UP, int last = a[i - 1]; b[i] = 5; a[i] += last)
#define TRY(name, T) \
    for (int n = 0; n < 40; n += 13) \
        for (int shift = 0; shift < 2; shift++) { \
            T a[41]; \
            for (int i = 0; i < 41; i++) a[i] = i * i % 11; \
            name(a, a + shift, n); \
            for (int i = 0; i < 41; i++) printf("%.17g ", (double)a[i]); \
            puts(#name); \
        }
int main(void) {
    TRY(sums, int) TRY(smear, int) TRY(bytes, signed char) TRY(by_twos, int) TRY(halves, double)
    TRY(long_halves, long double) TRY(store_after, int) TRY(store_before, int)
    TRY(store_between, int) TRY(down, long)
}
