#include <math.h>
#include <stdio.h>
static volatile double values[] = {0.0, -0.0, 1.5, -2, INFINITY, NAN};
#define TRY(T, op) { \
    T a = values[i], b = values[j], best = a; \
    int at = i; \
    if (b op best) best = b, at = j; \
    T one = a op b ? a : b, other = a op b ? b : a, unless = !(a op b) ? a : b; \
    printf("%g %g %g %g %d %d\n", (double)one, (double)other, (double)unless, (double)best, \
           at, a op b ? 3 : j); }
int main(void) {
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++) {
            TRY(double, <) TRY(double, >) TRY(double, <=) TRY(double, >=) TRY(double, ==)
            TRY(float, <) TRY(float, >) TRY(float, !=) TRY(long double, <)
        }
}
