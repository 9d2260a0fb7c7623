// Every kind of conversion, with the flags that change it.
#include <float.h>
#include <stdarg.h>
#include <stdio.h>

static void say(const char *format, ...) {
  va_list rest;
  va_start(rest, format);
  vprintf(format, rest);
  va_end(rest);
}

int main(void) {
  const char *integers[] = {"%d", "%+5i", "%-5u", "% 06d", "%.0d", "%08.3d", "%#o", "%#06X", "%hhd", "%hx"};
  int values[] = {0, 7, -300, 70000, -2147483647 - 1};
  for (int i = 0; i < 10; i++, puts(""))
    for (int j = 0; j < 5; j++) printf(integers[i], values[j]), putchar('|');

  const char *reals[] = {"f", ".0f", "#.0f", "+012.3f", ".30f", "e", "-14.0E", "g", "#g", ".17G", ".0g", "a", ".1a", "#.0A"};
  double zero = 0, samples[] = {0, -0.0, 0.5, 1.5, 2.5, 0.1, -0.00009999996, 999999.4, 1e6, 9.9996, 1e23,
                                0.0004, 31.9, DBL_MAX, 5e-324, 1 / zero};
  for (int i = 0; i < 14; i++, puts(""))
    for (int j = 0; j < 16; j++) {
      char format[16];
      sprintf(format, "%%%s|", reals[i]);
      printf(format, samples[j]);
      sprintf(format, "%%%.*sL%s|", snprintf(0, 0, "%s", reals[i]) - 1, reals[i], reals[i] + snprintf(0, 0, "%s", reals[i]) - 1);
      printf(format, samples[j] / 3.0L);
    }

  char small[4];
  int count;
  printf("%d %s %Lg %Le\n", snprintf(small, sizeof small, "%ld", 1L << 40), small, LDBL_MAX, LDBL_MIN);
  printf("[%*d] [%-*s] [%.*s] [%3c] %% %p %zu%n\n", -4, 1, 3, "a", 2, "xyz", 'c', NULL, sizeof small, &count);
  say("%d %d %d %d %d %d %Lf %d %g %g %g %g %g %g %g %g %g %s\n", count, 2, 3, 4, 5, 6, 0.25L, 7, 1., 2., 3., 4., 5., 6., 7., 8., 9., "end");
  fprintf(stderr, "%llu\n", -1ULL);
  return 3;
}
