// Truth values that pass through helpers and narrow variables before they are tested.
#include "check.h"

static _Bool less(double a, double b) { return a < b; }
static unsigned char low_byte(int n) { return n; }

__attribute__((noinline)) static int answers(double a, double b) {
    int is_less = a < b;
    return !less(a, b) + 2 * (is_less == 1) + 4 * (is_less < 2) + 8 * (is_less > 0) + 16 * (is_less != -1);
}

__attribute__((noinline)) static int stale(int a, int b) {
    int was_less = a < b;
    a = b;
    return (was_less == 0) + a;
}

__attribute__((noinline)) static int has_low_byte(int n) { return low_byte(n) ? 1 : 2; }

__attribute__((noinline)) static int ranges(int n) {
    unsigned u = n;
    int inside = ((n >= -2) & (n < 3)) + 2 * ((u > 1) & (u <= 4));
    int outside = 4 * ((n < 0) | (n > 9)) + 8 * ((u < 2) | (u > -3u));
    return inside + outside + 16 * ((n > 5) & (n < 2)) + 32 * ((n > 0) | (n < 9));
}

int main(void) {
    CHECK(ranges(-3) == 36 && ranges(-2) == 45 && ranges(2) == 35 && ranges(3) == 34);
    CHECK(ranges(9) == 32 && ranges(10) == 36 && ranges(-2147483647 - 1) == 36);
    CHECK(answers(1, 2) == 30 && answers(2, 1) == 21 && answers(0.0 / 0.0, 1) == 21);
    CHECK(stale(1, 2) == 2 && stale(3, 2) == 3);
    CHECK(has_low_byte(256) == 2 && has_low_byte(128) == 1);
    return 0;
}
