// All of C11's <math.h>, at each width, and what it does to errno.
#include <errno.h>
#include <math.h>
#include <stdio.h>

static void show(const char *call, int digits, long double value) {
    printf("%s = %.*Lg, errno %d\n", call, digits, isnan(value) ? NAN : value, errno);
    errno = 0;
}

#define AT(digits, name, ...) \
    (show(#name "f", 5, name##f(__VA_ARGS__)), show(#name, digits, name(__VA_ARGS__)), \
     show(#name "l", digits, name##l(__VA_ARGS__)))
#define EXACT(...) AT(21, __VA_ARGS__)
#define CLOSE(...) AT(11, __VA_ARGS__)

int main(void) {
    volatile long double values[] = {0, 0.3L, -0.5, 1, 2.5, -3.5, 7, -4, 20.1L, INFINITY};
    for (int i = 0; i < 10; i++) {
        long double x = values[i];
        int n = 0;
        printf("x = %Lg\n", x);
        CLOSE(sin, x), CLOSE(acos, x), CLOSE(exp, x), CLOSE(log, x), CLOSE(pow, x, 2.5);
        CLOSE(asinh, x), CLOSE(acosh, x), CLOSE(atanh, x), CLOSE(erf, x), CLOSE(erfc, x / 4);
        CLOSE(tgamma, x), CLOSE(lgamma, x), CLOSE(cbrt, x), CLOSE(hypot, x, 3);
        EXACT(sqrt, x), EXACT(floor, x), EXACT(ceil, x), EXACT(round, x), EXACT(rint, x);
        EXACT(trunc, x), EXACT(fabs, x), EXACT(copysign, x, -1), EXACT(fmax, x, 1), EXACT(fdim, x, 1);
        EXACT(lround, x), EXACT(llrint, x), EXACT(ilogb, x), EXACT(logb, x), EXACT(ldexp, x, 200);
        EXACT(scalbln, x, -20000), EXACT(fmod, x, 0.75), EXACT(remainder, x, -1);
        EXACT(frexp, x, &n), show("power", 9, n);
        if (isfinite(x))
            EXACT(remquo, x, -0.5, &n), show("quotient", 9, n);
        if (x != 0)
            EXACT(nextafter, x, 2), EXACT(nexttoward, x, -9);
        float whole;
        show("modff", 9, modff(x, &whole)), show("whole", 9, whole);
    }
    show("exp", 9, exp(-1000 * values[3])), show("expf", 9, expf(200 * values[3]));
}
