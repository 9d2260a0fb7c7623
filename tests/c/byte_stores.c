// Values that are stored a byte at a time, and what must not be taken for that.
#include "check.h"
int memcmp(const void *, const void *, unsigned long);

typedef unsigned char byte;
#define CASE(name, ...) __attribute__((noinline)) static void name(byte *p, byte *q, unsigned x) { __VA_ARGS__; }
CASE(little, p[0] = x; p[1] = x >> 8; p[2] = x >> 16; p[3] = x >> 24)
CASE(big, p[3] = x; p[2] = x >> 8; p[1] = x >> 16; p[0] = x >> 24)
CASE(three, p[0] = x >> 16; p[1] = x >> 8; p[2] = x)
CASE(moving, *p++ = x; *p++ = x >> 8; p++; *p = x >> 16)
CASE(interrupted, p[0] = x; *q = '!'; p[1] = x >> 8)
CASE(changed, p[0] = x; x += 256; p[1] = x >> 8)
CASE(watched, p[0] = x; x = x & ~0xff00u | *q << 8; p[1] = x >> 8)
CASE(restored, p[0] = x; p[0] = x >> 24; p[1] = x >> 8)
CASE(zero_above, x &= 255; p[0] = x; p[1] = x >> 8; p[2] = x >> 16; p[3] = x >> 24)
CASE(half_zero, x &= 65535; p[0] = x >> 8; p[1] = x; p[2] = x >> 16; p[3] = x >> 24)

static int gives(void (*store)(byte *, byte *, unsigned), const char *expected) {
    byte text[] = "......";
    store(text + 1, text + 1, 'a' | 'b' << 8 | 'c' << 16 | 'd' << 24);
    return memcmp(text, expected, 6) == 0;
}

int main(void) {
    CHECK(gives(little, ".abcd.") && gives(big, ".dcba.") && gives(three, ".cba.."));
    CHECK(gives(moving, ".ab.c.") && gives(interrupted, ".!b...") && gives(changed, ".ac..."));
    CHECK(gives(watched, ".aa...") && gives(restored, ".db..."));
    CHECK(gives(zero_above, ".a\0\0\0.") && gives(half_zero, ".ba\0\0."));
    return 0;
}
