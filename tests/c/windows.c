// Loops whose length is a constant although their ends are not, also where an end wraps.
#include "check.h"

#define LOOP(name, head, tail) \
    __attribute__((noinline)) static unsigned name(unsigned x) { \
        unsigned rounds = 0, i; \
        head { if (++rounds == 50) break; } tail; \
        return rounds; \
    }
LOOP(around, for (i = x - 1; i <= x + 1; i++), )
LOOP(downwards, for (i = x + 1; i >= x - 1; i--), )
LOOP(block, for (i = x; i < x + 4; i++), )
LOOP(pairs, for (i = x; i < x + 6; i += 2), )
LOOP(uneven, for (i = x; i < x + 5; i += 2), )
LOOP(unguarded, i = x; do, while (++i < x + 4))
LOOP(once, i = x; do, while (++i < x + 1))
LOOP(moved, i = x; x += 2; for (; i != x + 1; i++), )
LOOP(chasing, for (i = x; i < x + 2; i++, x++), )

int main(void) {
    CHECK(around(5) == 3 && around(0) == 0 && around(-1) == 0 && around(-2) == 50);
    CHECK(downwards(5) == 3 && downwards(1) == 50 && downwards(0) == 0);
    CHECK(block(5) == 4 && block(-5) == 4 && block(-4) == 0);
    CHECK(pairs(5) == 3 && pairs(-7) == 3 && uneven(5) == 3 && uneven(-6) == 50);
    CHECK(unguarded(5) == 4 && unguarded(-3) == 1 && unguarded(-1) == 4 && once(5) == 1);
    CHECK(moved(5) == 3 && moved(-2) == 3 && chasing(5) == 50);
    return 0;
}
