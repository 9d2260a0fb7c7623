#include <math.h>
#include <stdio.h>
static volatile double values[] = {0.0, -0.0, 1.5, -1.5, -INFINITY, NAN, -NAN, -4.9e-324};
int main(void) {
    for (int i = 0; i < 8; i++) {
        double d = values[i];
        float f = d;
        printf("%a %a %a %a %a\n", fabs(d), -d, -fabs(d), fabsf(f), -fabsf(-f));
    }
}
