// The library functions that the optimiser does in place behave as the real ones.
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include "check.h"

int main(int argc, char **argv) {
  char text[] = "abcdefghijklmnop", *end = memcpy(text + 1, "1234567", 7);
  memset(text + 9, 0, 3);
  CHECK(end == text + 1 && !memcmp(text, "a1234567i\0\0\0mnop", 17));

  float one = argc;
  unsigned bits;
  memcpy(&bits, &one, sizeof bits);
  CHECK(bits == 0x3f800000 && abs(-argc) == 1 && labs(-(1L << 40) * argc) == 1L << 40);

  errno = 0;
  CHECK(sqrt(6.25 * argc) == 2.5 && sqrtf(one) == 1 && !errno);
  double root = sqrt(-argc);
  CHECK(root != root && errno == EDOM);
  return 0;
}
