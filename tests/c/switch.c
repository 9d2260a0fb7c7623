// switch: falling through, ranges, wide values, and cases in odd places.
#include "check.h"

static int classify(long n) {
  switch (n) {
  case -5: return 1;
  case 0: case 1: case 2: return 2;
  case 'a' ... 'z': return 3;
  case 200: n = 7; // falls through
  case 201: return n;
  default: return 0;
  case 1L << 40: return 4;
  }
}

static int duff(int count) {
  int sum = 0, rounds = (count + 2) / 3;
  switch (count % 3) {
    do {
    case 0: sum++;
    case 2: sum++;
    case 1: sum++;
    } while (--rounds);
  }
  return sum;
}

static int falls(int n) {
  switch (n) {
  case 0: n++; __attribute__((fallthrough));
  case 1: n++; __attribute__((fallthrough, unused));
  default: return n;
  }
}

int main(void) {
  CHECK(falls(0) == 2 && falls(1) == 2);
  CHECK(classify(-5) == 1 && classify(1) == 2 && classify('m') == 3 && classify('z' + 1) == 0);
  CHECK(classify(200) == 7 && classify(201) == 201 && classify(1L << 40) == 4 && !classify(50));
  CHECK(duff(7) == 7 && duff(9) == 9);

  int seen = 0;
  for (unsigned i = -1; i != 2; i++) {
    switch (i) {
    case -1: seen += 100; continue;
    case 0: break;
    }
    seen++;
  }
  CHECK(seen == 102);
  int steps = 0;
  switch (steps) {
  case 0: steps++; __attribute__((fallthrough));
  case 1: __attribute__((fallthrough));
  default: steps++;
  }
  CHECK(steps == 2);
  return 0;
}
