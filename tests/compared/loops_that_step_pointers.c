// Each way to count the rounds, and what the variables hold afterwards.
#include <limits.h>
#include <stdio.h>
#define LOOP(name, type, loop) \
    __attribute__((noinline)) long name(void *to, void *from, int n) { \
        type *p = to, *q = from, *end = p + n; \
        type sum = 0; \
        loop; \
        return n + 100 * (p - (type *)to) + 10000 * (q - (type *)from) + 1000000L * sum; \
    }
LOOP(fill, char, while (n-- > 0) *p++ = 7)
LOOP(old_style, short, while (--n >= 0) *p++ = *q++)
LOOP(at_least_once, int, do *p++ += *q++; while (--n > 0))
LOOP(up_to, int, do *p++ = *q++; while (p < end))
LOOP(ragged, int, end = (int *)((char *)end + 1); while (end > p) *p++ = 3)
LOOP(backwards, char, for (n &= 31; n; n--) *--p = *--q)
LOOP(wrapping, int, for (unsigned i = -3; i != (n & 31); i++) sum += *q++)
LOOP(near_the_top, char, for (int i = INT_MAX - (n & 31); i < INT_MAX; i++) *++p = q[1])
LOOP(counter_is_read, int, while (n-- > 0) *p++ = n)
int main(void) {
    long (*loops[])(void *, void *, int) = {
        fill, old_style, at_least_once, up_to, ragged,
        backwards, wrapping, near_the_top, counter_is_read,
    };
    for (int which = 0; which < 9; which++) {
        unsigned long hash = 0;
        for (int n = -2; n < 40; n++)
            for (int gap = -5; gap <= 5; gap++) {
                int cells[80];
                for (int i = 0; i < 80; i++)
                    cells[i] = i * 0x123456;
                hash += loops[which](cells + 20, cells + 20 + gap, n);
                for (int i = 0; i < 80; i++)
                    hash = hash * 31 + cells[i];
            }
        printf("%lu\n", hash);
    }
}
