// long double keeps all 64 bits, in constants, in arithmetic and across calls.
#include "check.h"

long double third = 1.0L / 3, tiny = 0x1p-63L;

static long double scale(int n, long double x, double y, long double z) { return n * x / y - z; }

int main(void) {
  long double one = 1, three = 3;
  CHECK(sizeof one == 16 && one / three == third && third != 1.0 / 3 && one + tiny > one);
  CHECK(scale(6, three, 4, 0.5L) == 4 && -three < one && one - three == -2 && !(one - one));
  for (int i = 0; i < 20; i++) scale(1, one, 1, one); // Unused results must leave the x87's stack.

  unsigned long all = -1;
  long odd = 0x7fffffffffffffff;
  CHECK((unsigned long)(long double)all == all && (long)(odd * one) == odd);
  CHECK((int)(-three / 2) == -1 && (float)third == 1.0f / 3 && (double)(one + tiny) == 1);
  return 0;
}
