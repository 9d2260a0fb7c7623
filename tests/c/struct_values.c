// A struct that is the value of an expression stays as it was when its origin changes.
#include "check.h"

struct row { int cell[4]; } left, right;

int clear_then_read(const int *old) {
  left.cell[0] = right.cell[0] = 0;
  return old[0];
}

#define FIRST(value) (left.cell[0] = 1, right.cell[0] = 2, clear_then_read((value).cell))

int main(int argc, char **argv) {
  CHECK(FIRST(argc > 0 ? left : right) == 1);
  CHECK(FIRST(argc > 9 ? left : right) == 2);
  CHECK(FIRST((argc++, left)) == 1);
  CHECK(FIRST((struct row)right) == 2);
  CHECK(FIRST(left = right) == 2);
  CHECK(FIRST(({ left; })) == 1);
  return 0;
}
