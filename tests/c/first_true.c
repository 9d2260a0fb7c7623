// GNU's `a ?: b`.
#include "check.h"

static int constant = 0 ?: 7;
static const char *name = "first" ?: "second";

int main(void) {
  int n = 2;
  CHECK((n++ ?: 9) == 2 && n == 3);
  CHECK((n - 3 ?: n++) == 3 && n == 4);
  CHECK((0 ?: 0 ?: n) == 4 && constant == 7 && *name == 'f');
  char *none = 0;
  CHECK(*(none ?: "x") == 'x' && (0.5 * n ?: 1) == 2.0);
  struct { unsigned bits : 3; } s = {0};
  CHECK((s.bits ?: -1) < 0 && sizeof(n ?: 1L) == 8);
  return 0;
}
