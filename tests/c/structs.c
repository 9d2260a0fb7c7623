// Structs and unions: layout, members and copying.
#include "check.h"

struct mixed { char c; long l; short s; };
struct node { int value; struct node *next; };
struct tagged { int kind; union { int number; struct { char low, high; }; }; };
struct text { short length; char bytes[]; };
struct big { char bytes[203]; } first, second;

int main(void) {
  struct mixed m, n;
  CHECK(sizeof m == 24 && (char *)&m.s - (char *)&m == 16 && sizeof(struct text) == 2);
  m.c = 1, m.l = 2, m.s = 3;
  n = m;
  m.l = 9;
  CHECK(n.c + n.l + n.s == 6 && (n.c ? m : n).l == 9 && (n = m).l == 9);

  struct node a, b;
  a.next = &b, b.next = &a, a.value = 4;
  CHECK(a.next->next->value == 4);

  struct tagged t;
  t.number = 0x0201;
  CHECK(t.low == 1 && t.high == 2 && sizeof t == 8);

  for (int i = 0; i < 203; i++) first.bytes[i] = i + 1;
  second = first;
  for (int i = 0; i < 203; i++) CHECK(second.bytes[i] == (char)(i + 1));

  { struct node { char other; } inner; CHECK(sizeof inner == 1); }
  return 0;
}
