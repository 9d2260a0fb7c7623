// Division and remainder by constants agree with the processor's, at the edges of every type.
#include "check.h"

#define BY(type, d) { \
  volatile type unknown = (type)(d); \
  type x = n; \
  CHECK(x / (type)(d) == x / unknown && x % (type)(d) == x % unknown); \
  CHECK((unsigned type)x * (unsigned type)(d) == (unsigned type)x * unknown); \
}
#define UNSIGNED_BY(type, d) { \
  volatile unsigned type unknown = (unsigned type)(d); \
  unsigned type x = n; \
  CHECK(x / (unsigned type)(d) == x / unknown && x % (unsigned type)(d) == x % unknown); \
}
#define ALL(d) BY(int, d) BY(long, d) UNSIGNED_BY(int, d) UNSIGNED_BY(long, d)

static void check(unsigned long n) {
  ALL(2) ALL(3) ALL(7) ALL(8) ALL(9) ALL(1000) ALL(-5) ALL(0x7fffffff) ALL(0x80000000)
  ALL(0xfffffffb) ALL(0x7ffffffffffffff1)
}

int main(void) {
  for (int bit = 0; bit < 64; bit++)
    for (int near = -2; near <= 2; near++) check((1ul << bit) + near), check(near - (1ul << bit));
  return 0;
}
