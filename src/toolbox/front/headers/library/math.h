#pragma once
#include <features.h>

typedef float float_t;
typedef double double_t;

#define HUGE_VAL 1e10000
#define HUGE_VALF 1e10000f
#define HUGE_VALL 1e10000L
#define INFINITY HUGE_VALF
#define NAN (0.0f / 0.0f)

/* The functions on the type T, whose names end in S. */
#define __math_for(T, S) \
  T sin##S(T), cos##S(T), tan##S(T), asin##S(T); \
  T acos##S(T), atan##S(T), sinh##S(T), cosh##S(T); \
  T tanh##S(T), asinh##S(T), acosh##S(T), atanh##S(T); \
  T exp##S(T), exp2##S(T), expm1##S(T), log##S(T); \
  T log2##S(T), log10##S(T), log1p##S(T), logb##S(T); \
  T sqrt##S(T), cbrt##S(T), fabs##S(T), ceil##S(T); \
  T floor##S(T), round##S(T), trunc##S(T), rint##S(T); \
  T nearbyint##S(T), erf##S(T), erfc##S(T), tgamma##S(T); \
  T lgamma##S(T); \
  T atan2##S(T, T), hypot##S(T, T), pow##S(T, T), fmod##S(T, T); \
  T remainder##S(T, T), copysign##S(T, T), fmin##S(T, T), fmax##S(T, T); \
  T fdim##S(T, T), nextafter##S(T, T); \
  T fma##S(T, T, T), remquo##S(T, T, int *), nexttoward##S(T, long double); \
  T ldexp##S(T, int), scalbn##S(T, int), scalbln##S(T, long); \
  T frexp##S(T, int *), modf##S(T, T *), nan##S(const char *); \
  long lround##S(T), lrint##S(T); \
  long long llround##S(T), llrint##S(T); \
  int ilogb##S(T), __fpclassify##S(T), __isnan##S(T), __isinf##S(T), __finite##S(T), __signbit##S(T)

__math_for(float, f);
__math_for(double, );
__math_for(long double, l);

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4

#define __math_test(name, x) _Generic((x), float: name##f, long double: name##l, default: name)(x)
#define fpclassify(x) __math_test(__fpclassify, x)
#define isnan(x) __math_test(__isnan, x)
#define isinf(x) __math_test(__isinf, x)
#define isfinite(x) __math_test(__finite, x)
#define signbit(x) __math_test(__signbit, x)
#define isnormal(x) (fpclassify(x) == FP_NORMAL)

#define isgreater(x, y) ((x) > (y))
#define isgreaterequal(x, y) ((x) >= (y))
#define isless(x, y) ((x) < (y))
#define islessequal(x, y) ((x) <= (y))
#define isunordered(x, y) (isnan(x) | isnan(y))
#define islessgreater(x, y) (fabsl((long double)(x) - (y)) > 0)

#ifdef __WITH_POSIX
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 (M_PI / 2)
#define M_PI_4 (M_PI / 4)
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 (M_SQRT2 / 2)
#define M_1_PI 0.31830988618379067154
#define M_2_PI (2 * M_1_PI)
#define M_2_SQRTPI 1.12837916709551257390
#endif
