// Loops that widen, narrow and choose. Each is compared with a twin whose counter is volatile, and
// which so runs a round at a time: on arrays that lie apart, and that overlap in every way.
#include "check.h"
int memcmp(const void *, const void *, unsigned long);

typedef unsigned char u8;
typedef signed char i8;
typedef unsigned short u16;
enum { ROUNDS = 37, BYTES = 400 };

static void compare(void (*quick)(void *, void *, void *, int), void (*slow)(void *, void *, void *, int), const char *name) {
    static _Alignas(16) u8 first[BYTES], second[BYTES];
    for (int to = 0; to < 240; to += to < 120 ? 12 : 60) {
        unsigned seed = to;
        for (int at = 0; at < BYTES; at++) {
            seed = seed * 1103515245 + 12345;
            first[at] = second[at] = seed >> 28 < 3 ? -(seed >> 27 & 1) : seed >> 16;
        }
        quick(first + to, first + 60, first + 100, ROUNDS);
        slow(second + to, second + 60, second + 100, ROUNDS);
        if (memcmp(first, second, BYTES) != 0)
            printf("%s, at %d\n", name, to), exit(1);
    }
}

#define LOOP(name, counter, To, From, value) \
    static void name(void *to, void *left, void *right, int n) { \
        for (counter i = 0; i < n; i++) { \
            int a = ((From *)left)[i], b = ((From *)right)[i]; \
            ((To *)to)[i] = value; \
        } \
    }
#define CASES \
    CASE(widen, short, u8, a - b) \
    CASE(narrow, u8, short, a + b) \
    CASE(widen_twice, int, i8, a * b) \
    CASE(least, int, int, a < b ? a : b) \
    CASE(unequal, int, u8, a != b ? a - b : 7) \
    CASE(truths, int, short, (a <= b) + (a >= 0) + (a == b)) \
    CASE(clamp, u8, short, a > 255 ? 255 : a < 0 ? 0 : a) \
    CASE(blend, u8, u8, (a * b + a * (255 - b)) >> 8) \
    CASE(too_high, u8, u8, (a * b * 3) >> 9) \
    CASE(average, u8, u8, (a + b + 1) >> 1) \
    CASE(signed_half, short, i8, (a - b) >> 1) \
    CASE(unsigned_half, short, i8, (unsigned)(a - b) >> 1) \
    CASE(carry, u16, u16, (a + b) >> 1) \
    CASE(top, u16, u16, a >> 15) \
    CASE(twice_shifted, u8, u16, ((a + b) >> 5) * 3 >> 4) \
    CASE(distance, short, u8, a - b > 40 ? 40 : a - b < -40 ? -40 : a - b) \
    CASE(greater, u16, u16, a > b ? a : b) \
    CASE(large_product, u8, u8, a * b > 300 ? a : b) \
    CASE(cut, short, short, (i8)(a + b) + (a < b)) \

#define CASE(name, ...) LOOP(name, long, __VA_ARGS__) LOOP(name##_slowly, volatile long, __VA_ARGS__)
CASES

int main(void) {
#undef CASE
#define CASE(name, ...) compare(name, name##_slowly, #name);
    CASES
    return 0;
}
