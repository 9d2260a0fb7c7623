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

struct list { long *items; long count; long *other; };

APART void fill(struct list *list, long value) {
  for (long i = 0; i < list->count; i++)
    list->items[i] = value;
}

APART void fill_downwards(long *items, const char *step, int n) {
  for (int i = n; i >= 0; i--)
    items[i] = *step + 1;
}

// `other` is no pointer until the first store has made it one.
APART long repairs(long **cells, struct list *list, long *good, int n) {
  long sum = 0;
  for (int i = 0; i < n; i++) {
    cells[i] = good;
    sum += *list->other;
  }
  return sum;
}

// The index wraps on the way, and the two halves of the elements lie 4 GiB apart.
APART int wraps(const char *p, unsigned from, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    if (from + i < 8)
      sum += p[from + i];
  return sum;
}

APART int up_to_the_end(int *p, const int *stop, int from, int to) {
  int i, rounds = 0;
  for (i = from; i <= to; i++) {
    p[(unsigned)i - from] = *stop + 1;
    if (++rounds == 30)
      break;
  }
  return rounds;
}

APART void stores_that_hit(void) {
  // The last store, or any other, may fall on what the loop reads.
  for (int at = 0; at < 24; at++) {
    long cells[32] = {0};
    struct list *list = (struct list *)(cells + at);
    *list = (struct list){cells + at + 1, 20};
    if (at < 8)
      fill(list, 3), CHECK(cells[at + 3] == 3 && cells[at + 4] == 0);
    long down[24] = {0};
    fill_downwards(down + 2, (char *)(down + at), 19);
    CHECK(down[2] == (at > 2 && at < 22 ? 2 : 1) && down[21] == 1);
    long up[24] = {0};
    fill_downwards(up + 2, (char *)(up + at) + 7, 19);
    CHECK(up[2] == 1);
  }
  long five = 5;
  struct { struct list list; long *more[20]; } broken = {{0, 0, 0}};
  CHECK(repairs(&broken.list.other, &broken.list, &five, 20) == 100);
  CHECK(wraps("\1\2\3\4\5\6\7\10", -20, 40) == 36);
  int cells[32] = {0};
  CHECK(up_to_the_end(cells, cells + 25, INT_MAX - 15, INT_MAX) == 30 && cells[29] == 2);
}

APART void adds_up(double *total, const double *x, int n) {
  for (int i = 0; i < n; i++)
    *total += x[i];
}

APART void adds_up_and_clears(double *total, double *x, int n) {
  for (int i = 0; i < n; i++)
    *total += 1, x[i] = 0;
}

APART void adds_up_and_negates(union { float real; unsigned bits; } *total, int n) {
  for (int i = 0; i < n; i++)
    total->real += 1, total->bits ^= 1u << 31;
}

APART void adds_the_positive(double *total, const double *x, int n) {
  for (int i = 0; i < n; i++)
    if (x[i] > 0)
      *total += x[i];
}

APART void cells_that_are_updated(void) {
  double x[] = {1, 2, 3, -4};
  adds_up(0, x, 0);
  adds_the_positive(0, x + 3, 1);
  adds_up(x + 1, x, 3);
  CHECK(x[1] == 9);
  adds_up_and_clears(x + 1, x, 4);
  CHECK(x[1] == 2);
  float total = 5;
  adds_up_and_negates((void *)&total, 3);
  CHECK(total == -6);
}

int main(void) {
  cells_that_are_updated();
  stores_that_hit();
  CHECK(by_distance(30) == 465);
  counters_that_wrap();
  constant_counts();
  CHECK(leaves_early((int[]){5, -1, 0, 7}) == 52 && leaves_early((int[]){1, 2, 3, -1}) == 34);
  CHECK(entered_in_the_middle(0) == 33 && entered_in_the_middle(1) == 23);
}
