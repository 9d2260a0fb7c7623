// Slots that move to registers, though their parts are read and written at several widths.
#include "check.h"
#include <string.h>

typedef struct { float x, y, z; } Floats;
typedef struct { int x, y; } Point;
typedef struct { char tag; short small; float weight; double sum; } Mixed;
typedef struct { unsigned low : 3; int middle : 11; unsigned long high : 40; char last; } Fields;
typedef struct __attribute__((packed)) { char first; double value; } Packed;

volatile int three = 3;
Floats stored = {1, 2, 3};

static Floats turned(Floats v) { return (Floats){v.y, v.z, v.x + 1}; }
static Point step(Point p) { return p.x < 0 ? (Point){p.y, p.x} : (Point){-p.y, p.x - 1}; }
static Mixed grown(Mixed m) { return m.tag--, m.small -= 300, m.weight *= 2, m.sum += m.weight, m; }
static Fields bumped(Fields f) { return f.low += 3, f.middle -= 5, f.high <<= 9, f.last++, f; }
static Packed halved(Packed p) { return p.first++, p.value /= 2, p; }

static void structs(void) {
  Floats v = stored;
  Point p = {three, 7};
  Mixed m = {0};
  Fields f = {1, 2, 3, 4};
  Packed packed = {1, 24};
  stored.y = 50;
  m.weight = 0.5;
  for (int i = 0; i < three; i++)
    v = turned(v), p = step(p), m = grown(m), f = bumped(f), packed = halved(packed);
  stored = v;
  CHECK(stored.x == 2 && stored.y == 3 && stored.z == 4);
  CHECK(p.x == 7 && p.y == 1);
  CHECK(m.tag == -3 && m.small == -900 && m.weight == 4 && m.sum == 7);
  CHECK(f.low == 2 && f.middle == -13 && f.high == 3L << 27 && f.last == 7);
  CHECK(packed.first == 4 && packed.value == 3);
}

static void unions(void) {
  union { double real; long whole; int halves[2]; float singles[2]; } u;
  u.real = -three;
  CHECK(u.whole == (long)0xc008000000000000 && u.halves[1] < 0 && u.singles[1] == -2.125);
  u.halves[1] &= 0x7fffffff;
  CHECK(u.real == 3);
  u.whole = -2;
  CHECK(u.halves[0] == -2 && u.halves[1] == -1 && u.real != u.real);

  union { long double real; unsigned long digits; } wide = {three};
  CHECK(wide.digits == 3UL << 62);

  // A signalling NaN keeps its bits.
  unsigned bits = 0x7f800000 + three, back;
  float single;
  memcpy(&single, &bits, 4);
  memcpy(&back, &single, 4);
  CHECK(back == 0x7f800003);

  int word = -three;
  ((signed char *)&word)[1] = -128;
  CHECK(word == (int)0xffff80fd && *(short *)&word == -0x7f03);
}

int main(void) {
  structs();
  unions();
}
