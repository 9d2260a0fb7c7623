// Integers, jumps and calls alone, so that every back end can run it.
#include "check.h"

static unsigned char wraps = 250;
static long total;

static int bump(void) { return total += 100, 1; }
static void add(short n) { if (!n) return; total += n; }
static long many(int a, int b, int c, int d, int e, int f, unsigned g) { return a + b + c + d + e + f + (long)g; }

static int kind(unsigned n) {
  static int calls;
  switch (n) {
    case 0: calls += 10;
    case 2 ... 5: return ++calls;
    case -1u: break;
    default: return -1;
  }
  return -2;
}

int main(void) {
  CHECK((wraps += 10) == 4 && wraps-- == 4 && -wraps == -3 && ~0u >> 31 == 1 && -7 / 2 == -3);
  unsigned big = 4000000000u;
  _Bool flag = big;
  CHECK(big + big == 3705032704 && (long)-big == 294967296 && (int)big < 0 && flag++ && flag == 1);
  total += bump();
  add(0), add(65535);
  CHECK(total == 100 && many(1, 2, 3, 4, 5, 6, -1) == 4294967316);
  CHECK(kind(0) == 11 && kind(1) == -1 && kind(5) == 12 && kind(6) == -1 && kind(-1) == -2);
  int sum = 1000 + ({
    int n = 0;
    for (int i = 0;; i++) n += 1 + ({ if (i == 1) continue; if (i == 4) break; i; });
    n;
  });
  CHECK(sum == 1008);
  printf("%d %d %d %d %d %s %ld\n", 1, 2, 3, 4, 5, "six", total);
  return 0;
}
