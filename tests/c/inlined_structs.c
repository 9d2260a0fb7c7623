// Structs that are passed and returned by value keep their meaning when the calls are inlined.
#include "check.h"
#include <stdarg.h>

typedef struct { double x, y, z; } Vec;
typedef struct { Vec from, to; char tag[3]; } Line;
typedef struct { _Alignas(16) long a, b, c; } Aligned;
typedef struct { long double big; int small; } Wide;

Vec shared = {1, 2, 3};

static Vec turned(Vec v) { return (Vec){v.y, v.z, v.x}; }
static double spoil(Vec v) { return v.x = 100, v.x + v.y; }
static double late(Vec v) { return shared.x = 50, v.x; }
static double both(Vec a, int between, Vec b) { return a.x += between, a.x * 10 + b.x; }
static double *inside(Vec *v) { return &v->y; }
static double by_address(Vec v) { return *inside(&v) = 7, v.y; }
static Line reversed(Line l) { return (Line){l.to, l.from, {l.tag[2], l.tag[1], l.tag[0]}}; }
static long aligned(Aligned s) { return s.a + s.c; }
static Wide doubled(Wide w) { return w.big *= 2, w.small *= 2, w; }

static double unnamed(Vec first, ...) {
  va_list list;
  va_start(list, first);
  Vec second = va_arg(list, Vec);
  va_end(list);
  return first.x + second.z;
}

int main(void) {
  Vec v = shared;
  for (int i = 0; i < 4; i++)
    v = turned(v);
  CHECK(v.x == 2 && v.y == 3 && v.z == 1);
  CHECK(spoil(v) == 103 && v.x == 2);
  CHECK(late(shared) == 1 && shared.x == 50);
  CHECK(both(v, 1, v) == 32 && both(turned(v), 0, turned(turned(v))) == 31);
  CHECK(by_address(v) == 7 && v.y == 3);
  CHECK(unnamed(v, shared) == 5);

  Line line = {v, shared, "abc"};
  line = reversed(line);
  CHECK(line.from.x == 50 && line.to.z == 1 && line.tag[0] == 'c' && line.tag[2] == 'a');
  CHECK(aligned((Aligned){1, 2, 3}) == 4);
  Wide wide = doubled(doubled((Wide){0.25, 3}));
  CHECK(wide.big == 1 && wide.small == 12);
}
