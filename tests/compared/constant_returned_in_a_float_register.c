/* The bits of a float go to xmm0 as a constant, while rax already holds the first member. */
#include <stdio.h>

#pragma pack(4) /* No padding follows the float. */
struct pair { long whole; float part; };

__attribute__((noinline)) struct pair made(void) {
    struct pair pair;
    pair.whole = 1234567890123;
    pair.part = 1.5f;
    return pair;
}

int main(void) {
    struct pair pair = made();
    printf("%ld %g\n", pair.whole, pair.part);
    return 0;
}
