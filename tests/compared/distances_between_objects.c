/* However a distance is worked out, adding it to one object's address leads to the other. */
#include <stdint.h>
#include <stdio.h>

#define THROUGH(name, distance)                          \
    __attribute__((noinline)) int name(int rounds) {     \
        int a[4] = {0}, b[4] = {0}, sum = 0;             \
        uintptr_t from = (uintptr_t)a, to = (uintptr_t)b; \
        int *p = (int *)(from + (distance));             \
        for (int i = 0; i < rounds; i++) {               \
            p[i & 1] += 1;                               \
            sum += b[0];                                 \
        }                                                \
        return sum;                                      \
    }

THROUGH(subtracted, (int)(to - from))
THROUGH(negated, (int)(to + -from))
THROUGH(complemented, (int)(to + ~from + 1))
THROUGH(in_elements, (to / 4 - from / 4) * 4)
THROUGH(in_low_bits, (int)((to & 0xffffffff) - (from & 0xffffffff)))

int main(void) {
    printf("%d %d %d ", subtracted(6), negated(6), complemented(6));
    printf("%d %d\n", in_elements(6), in_low_bits(6));
    return 0;
}
