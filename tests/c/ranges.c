// Pairs of comparisons with constants, at the ends of their types.
#include "check.h"
#include <limits.h>

#define BOTH(T, first, second)                                          \
  for (unsigned i = 0; i < sizeof values / sizeof *values; i++) {       \
    T x = values[i];                                                    \
    volatile int a = first, b = second, all = 0, any = 0;               \
    if (first && second) all = 1;                                       \
    if (first || second) any = 1;                                       \
    CHECK(all == (a & b) && any == (a | b));                            \
  }

long values[] = {LONG_MIN, INT_MIN - 1L, INT_MIN, -6, -5, -4, -1, 0, 1, 4, 5, 6, 9, 10,
                 INT_MAX, INT_MAX + 1L, UINT_MAX, 1L << 32 | 5, LONG_MAX};

int main(void) {
  BOTH(int, x >= -5, x <= 5)
  BOTH(int, x < 9, x > 0)
  BOTH(int, x < 1, x > 9)
  BOTH(int, x > 5, x < 6)
  BOTH(int, x > INT_MIN, x < INT_MAX)
  BOTH(int, x >= INT_MIN, x < -4)
  BOTH(int, x > INT_MAX, x <= 5)
  BOTH(int, x >= -5, x <= 5u)
  BOTH(unsigned, x > 4, x < 10)
  BOTH(unsigned, x > 4, x < 0xfffffffe)
  BOTH(long, x >= INT_MIN, x <= -5)
  BOTH(long, x >= 4, (int)x <= 6)
  BOTH(unsigned long, x < 4, x > 6)
}
