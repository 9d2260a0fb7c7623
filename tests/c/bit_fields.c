// Bit-fields: layout, sign, promotion, and leaving the neighbours alone.
#include "check.h"

struct flags { unsigned a : 3; int b : 5; unsigned : 4, c : 20; _Bool on : 1; long wide : 40; };
struct apart { char c; int : 0; char d; short s : 9, t : 9; };
struct flags global = {9, -3, 0xabcde, 1, -5};

int main(void) {
  struct flags f = {1, 2}, copy = global;
  CHECK(sizeof f == 16 && sizeof(struct apart) == 10);
  CHECK(copy.a == 1 && copy.b == -3 && copy.c == 0xabcde && copy.on && copy.wide == -5);
  CHECK((f.b = 17) == -15 && (f.a += 9) == 2 && f.a++ == 2 && f.a == 3 && !f.c && !f.wide);
  CHECK(f.a - 4 < 0 && (f.a = 1) - 2 < 0 && (f.a /= -1) == 7 && (f.on = 2) == 1);
  f.wide = 1L << 39;
  CHECK(f.wide == -(1L << 39) && f.b == -15 && f.on);
  struct { unsigned n : 3; } few = {1};
  CHECK((few.n = 1) - 2 < 0 && (unsigned)(few.n = 1) - 2 > 0 && (unsigned)few.n++ - 2 > 0);
  return 0;
}
