// Reads of constants at places that are known when compiling.
#include "check.h"

static int target = 7;
static const signed char small[6] = {-1, 2, -128};
static const unsigned short halves[] = {65535, 1};
static const long wide[] = {-5000000000, 1L << 62};
static const struct { char tag; int *to; unsigned low : 3; int high : 5; } mixed = {'a', &target, 5, -3};
static const union { float real; unsigned bits; } punned = {1.0f};
extern const int later[];

static int before_its_definition(void) { return later[1]; }
const int later[] = {10, 20};

int main(void) {
    CHECK(small[0] == -1 && small[2] == -128 && small[5] == 0);
    CHECK(((const unsigned char *)small)[2] == 128);
    CHECK(halves[0] + halves[1] == 65536);
    CHECK(wide[0] == -5000000000 && wide[1] >> 61 == 2);
    CHECK(mixed.tag == 'a' && *mixed.to == 7 && mixed.low == 5 && mixed.high == -3);
    CHECK(punned.bits == 0x3f800000 && punned.real == 1);
    CHECK("abc"[1] == 'b' && "abc"[3] == 0);
    CHECK(before_its_definition() == 20);
    return 0;
}
