// The type of ?: says all that the types of its two arms say.
#include <stdio.h>
static double half(double x) { return x / 2; }
int (*(*rows)[])[3], (*(*columns)[2])[];
int main(void) {
  double (*vague)() = half;
  printf("%zu %zu\n", sizeof *(1 ? rows : columns), sizeof ***(1 ? columns : rows));
  printf("%g %g\n", (1 ? vague : half)(3), (1 ? half : vague)(5));
}
