// Variadic functions: reading the arguments, and handing them on to the C library.
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include "check.h"

struct both { double d; long l; };

static double sum(const char *kinds, ...) {
  va_list list;
  double total = 0;
  for (va_start(list, kinds); *kinds; kinds++) {
    if (*kinds == 'i') total += va_arg(list, int);
    if (*kinds == 'd') total += va_arg(list, double);
    if (*kinds == 'L') total += va_arg(list, long double);
    if (*kinds == 's') { struct both b = va_arg(list, struct both); total += b.d * b.l; }
  }
  va_end(list);
  return total;
}

static int prints(const char *expected, const char *format, ...) {
  char text[99];
  va_list list, copy;
  va_start(list, format);
  va_copy(copy, list);
  vsprintf(text, format, list);
  return !strcmp(text, expected) && va_arg(copy, int) == 1;
}

int main(void) {
  struct both b = {1.5, 4};
  CHECK(sum("iiiiiiii", 1, 2, 3, 4, 5, 6, 7, (char)8) == 36);
  CHECK(sum("dddddddddd", 1., 2., 3., 4., 5., 6., 7., 8., 9., 10.f) == 55);
  CHECK(sum("siiiisiL", b, 1, 1, 1, 1, b, 1, 0.5L) == 17.5);
  CHECK(prints("1 2.5 x 3.5", "%d %.1f %s %.1Lf", 1, 2.5, "x", 3.5L));
  return 0;
}
