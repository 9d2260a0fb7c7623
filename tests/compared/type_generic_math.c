// Each macro of tgmath.h picks its function by the arguments' types, and evaluates them once.
#include <stdio.h>
#include <tgmath.h>

#define SHOW(call) printf("%s %zu %.5Lf\n", #call, sizeof(call), (long double)(call));
#define ONE(name) SHOW(name(f)) SHOW(name(i)) SHOW(name(l))
#define TWO(name) SHOW(name(f, f)) SHOW(name(f, i)) SHOW(name(d, f)) SHOW(name(f, l))

int main(void) {
  const float f = 1;
  double d = 2.5;
  long double l = 1;
  int i = 1, n;
  ONE(acos) ONE(asin) ONE(atan) ONE(acosh) ONE(asinh) ONE(atanh) ONE(cos) ONE(sin) ONE(tan)
  ONE(cosh) ONE(sinh) ONE(tanh) ONE(exp) ONE(exp2) ONE(expm1) ONE(log) ONE(log10) ONE(log1p)
  ONE(log2) ONE(logb) ONE(ilogb) ONE(sqrt) ONE(cbrt) ONE(fabs) ONE(erf) ONE(erfc) ONE(lgamma)
  ONE(tgamma) ONE(ceil) ONE(floor) ONE(trunc) ONE(nearbyint) ONE(rint) ONE(lrint) ONE(llrint)
  ONE(round) ONE(lround) ONE(llround)
  TWO(atan2) TWO(copysign) TWO(fdim) TWO(fmax) TWO(fmin) TWO(fmod) TWO(hypot) TWO(nextafter)
  TWO(pow) TWO(remainder)
  SHOW(fma(f, f, f)) SHOW(fma(f, i, f)) SHOW(fma(f, f, l)) SHOW(remquo(f, d, &n))
  SHOW(frexp(f, &n)) SHOW(ldexp(f, 3)) SHOW(scalbn(l, 2)) SHOW(scalbln(i, 2))
  SHOW(nexttoward(f, l)) SHOW(sqrt(pow(sqrt(f), f))) SHOW((sqrt)(f)) SHOW(pow(++i, d++))
  printf("%d %g\n", i, d);
}
