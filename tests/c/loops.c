// Loops at the edges of what the loop passes assume.
#include "check.h"
#include <limits.h>

#define APART __attribute__((noinline))

// How many rounds a loop has, and the sum of its counter's values.
#define ROUNDS(type, start, test, step, rounds, sum) { \
  long count = 0, total = 0;                           \
  for (type i = start; test; step)                     \
    count++, total += i;                               \
  CHECK(count == rounds && total == sum);              \
}

APART void constant_counts(void) {
  ROUNDS(int, 0, i < 3, i++, 3, 3)
  ROUNDS(int, 0, i < 0, i++, 0, 0)
  ROUNDS(int, 1, i <= 9, i += 4, 3, 15)
  ROUNDS(int, 3, 0 <= i, i--, 4, 6)
  ROUNDS(int, -4, i != 2, i += 2, 3, -6)
  ROUNDS(unsigned, 2, i < 5, i--, 3, 3)
  ROUNDS(unsigned, -2, i != 1, i++, 3, 2L * UINT_MAX - 1)
  ROUNDS(unsigned, -2, i > 1, i++, 2, 2L * UINT_MAX - 1)
  ROUNDS(int, INT_MAX - 1, i > 0, i++, 2, 2L * INT_MAX - 1)
  ROUNDS(int, 1, i != 1 - (1 << 30), i += 1 << 30, 3, 3 - (1L << 30))
  ROUNDS(signed char, 126, i > 0, i++, 2, 253)
  ROUNDS(long, 1L << 32, (int)i < 2, i++, 2, (2L << 32) + 1)
}

APART int leaves_early(const int *p) {
  int i, last = -1;
  for (i = 0; i < 4; i++) {
    if (p[i] < 0)
      continue;
    if (p[i] == 0)
      break;
    last = p[i];
  }
  return 10 * last + i;
}

APART int entered_in_the_middle(int skip) {
  int i = 0, sum = 0;
  if (skip)
    goto middle;
  do {
    sum += 10;
  middle:
    sum += i;
  } while (++i < 3);
  return sum;
}

// The sum of the counter's neighbours, each extended after it has wrapped.
#define NEIGHBOURS(name, type, test, step)                 \
  APART long name(type i, type n) {                        \
    long sum = 0;                                          \
    for (int left = 5; test; step) {                       \
      sum += (long)(i - 1) + (long)i + (long)(i + 2);      \
      if (--left == 0)                                     \
        break;                                             \
    }                                                      \
    return sum;                                            \
  }

NEIGHBOURS(below, int, i < n, i++)
NEIGHBOURS(up_to, int, i <= n, i++)
NEIGHBOURS(in_twos, int, i < n, i += 2)
NEIGHBOURS(above, int, i > n, i--)
NEIGHBOURS(below_unsigned, unsigned, i < n, i++)

APART long tested_late(int i, int n) {
  long sum = 0;
  do
    sum += i;
  while (++i < n);
  return sum;
}

APART void counters_that_wrap(void) {
  const long max = INT_MAX, min = INT_MIN, span = 1L << 32;
  CHECK(below(-1, 2) == 3 && below(3, 3) == 0);
  CHECK(below(INT_MAX - 1, INT_MAX) == 3 * max - 2 - span);
  CHECK(below(INT_MIN, INT_MIN + 1) == 3 * min + 1 + span);
  CHECK(up_to(INT_MAX, INT_MAX) == 3 * max + 1 + 12 * min + 22);
  CHECK(in_twos(INT_MAX - 1, INT_MAX) == 3 * max - 2 + 12 * min + 40);
  CHECK(above(INT_MAX, INT_MAX - 1) == 3 * max + 1 - span);
  CHECK(below_unsigned(0, 1) == span + 1 && below_unsigned(INT_MAX, 1u << 31) == 3 * max + 1);
  CHECK(tested_late(INT_MAX, INT_MIN + 1) == -1);
}

// A pointer that is made of integers, and leads from one object to another.
APART int by_distance(int n) {
  int from[2] = {0}, to[2] = {0}, sum = 0;
  int distance = (long)to - (long)from;
  // The interpreter keeps its objects far apart.
  if (distance != (long)to - (long)from)
    return n * (n + 1) / 2;
  for (int i = 0; i < n; i++) {
    sum += to[0];
    *(int *)((long)from + distance) += 1;
  }
  return sum + from[n & 1] + to[n & 1];
}

int main(void) {
  CHECK(by_distance(30) == 465);
  counters_that_wrap();
  constant_counts();
  CHECK(leaves_early((int[]){5, -1, 0, 7}) == 52 && leaves_early((int[]){1, 2, 3, -1}) == 34);
  CHECK(entered_in_the_middle(0) == 33 && entered_in_the_middle(1) == 23);
}
