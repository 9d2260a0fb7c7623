// float and double: arithmetic, comparisons with NaN, conversions and calls.
#include "check.h"

double third = 1.0 / 3, zero, table[] = {1, 2.5f, -0x1p-2};
float tenth = 0.1;

static double mix(int a, float b, double c, long d) { return a + b * c - d; }
static double tenth_of(double a, double b, double c, double d, double e, double f, double g,
                       double h, float i, double j) { return a + h + i * j; }

int main(void) {
  double x = 7.5, nan = zero / zero;
  float f = 2;
  CHECK(x / f == 3.75 && x - f * 2 == 3.5 && third * 3 == 1 && tenth != 0.1 && table[2] == -.25);
  CHECK(mix(1, 1.5, 4, 2) == 5 && tenth_of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10) == 99);
  CHECK(1 / -zero < 0 && !zero && x && (x += 1) == 8.5 && f++ == 2 && f == 3);
  CHECK(!(nan < x) && !(nan >= x) && nan != nan && !(nan == nan) && nan);
  CHECK((nan <= x) + (nan > x) + (nan == x) + (nan != x) + (x <= x) == 2);

  unsigned long huge = 0x8000008000000001, all = -1;
  unsigned big = 4000000000;
  signed char small = -3;
  CHECK((int)-x == -8 && (unsigned char)x == 8 && (_Bool)(x / 99) && small * 0.5 == -1.5);
  CHECK((double)big == 4e9 && (unsigned)(big + 0.5) == big && (double)all == 0x1p64);
  CHECK((float)huge == 0x1.000002p63f && (unsigned long)(x * 2e18) == 17000000000000000000u);
  return 0;
}
