// A counter that is kept in 64 bits still wraps in 32.
#include "check.h"

#define LOOP(name, type, test, step) \
  __attribute__((noinline)) long name(type i, type n) { \
    long sum = 0; \
    int rounds = 0; \
    for (; i test n; i += step) { \
      sum += i; \
      if (++rounds == 4) break; \
    } \
    return sum + i; \
  }

LOOP(up_to, int, <=, 1)
LOOP(by_two, int, <, 2)
LOOP(down_to, int, >=, -1)
LOOP(unsigned_up_to, unsigned, <=, 1)

int main(void) {
  long most = 2147483647, least = -most - 1, top = 4294967295;
  CHECK(up_to(1, 2) == 1 + 2 + 3 && by_two(0, 3) == 0 + 2 + 4 && down_to(1, 0) == 1 + 0 - 1);
  CHECK(up_to(most - 1, most) == 2 * most - 1 + 3 * least + 2);
  CHECK(by_two(most - 1, most) == most - 1 + 4 * least + 2 + 4 + 4);
  CHECK(down_to(least + 1, least) == 2 * least + 1 + 3 * most - 2);
  CHECK(unsigned_up_to(top - 1, top) == 2 * top - 1 + 0 + 1 + 1);
  return 0;
}
