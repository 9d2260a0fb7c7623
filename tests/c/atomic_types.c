// `_Atomic` objects, in one thread.
#include "check.h"

_Atomic int counter = 5;
static _Atomic(unsigned char) small;
struct node { _Atomic(struct node *) next; short _Atomic marks[2]; };

static int calls;
static int two(void) { calls++; return 2; }
static long twice(_Atomic long n) { return n += n; }

int main(void) {
  CHECK(counter++ == 5 && ++counter == 7 && (counter *= two()) == 14 && calls == 1);
  CHECK((counter /= 2.5) == 5 && (counter = -1) == -1 && (counter >>= 1) == -1);
  CHECK(--small == 255 && (small += 2) == 1 && twice(21) == 42);
  struct node nodes[2] = {{nodes, {-1, 3}}}, copy = nodes[0];
  CHECK(copy.next++ == nodes && copy.next == nodes + 1);
  CHECK((copy.marks[0] -= 1) == -2 && copy.marks[1] == 3);
  _Atomic float f = 1.5f;
  _Atomic double nan = 0.0 / 0.0;
  nan += 1;
  CHECK((f *= 3) == 4.5f && f-- == 4.5f && f == 3.5f && nan != nan);
  _Atomic _Bool truth = 0;
  CHECK((truth += 2) == 1 && truth == 1);
  CHECK(_Generic(&counter, _Atomic int *: 1, int *: 0) && _Generic(counter, int: 1));
  return 0;
}
