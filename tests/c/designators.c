// Designated initialisers and compound literals, as globals and as locals.
#include "check.h"

struct point { int x, y; };
struct shape { struct point corners[2]; union { long wide; char narrow; }; int last; };

#define OBJECTS \
  int sparse[] = {[5] = 1, 2, [1] = 3}, ranged[2][4] = {[0 ... 1][1 ... 2] = 7, 8}; \
  struct point again[] = {[0] = {1, 2}, [0] = {3}, [1].y = 4, [1].x = 5}; \
  struct shape shape = {.corners[0].y = 1, 2, .wide = -1, .narrow = 3, 4}; \
  struct point *unnamed = &(struct point){.y = 6}, copied = (struct point){8, 9};

#define CHECKS \
  CHECK(sizeof sparse == 28 && sparse[6] == 2 && sparse[1] == 3 && !sparse[2]); \
  CHECK(!ranged[0][0] && ranged[0][1] == 7 && ranged[1][2] == 7 && ranged[1][3] == 8); \
  CHECK(again[0].x == 3 && !again[0].y && again[1].x == 5 && again[1].y == 4); \
  CHECK(shape.corners[1].x == 2 && shape.wide == 3 && shape.last == 4); \
  CHECK(!unnamed->x && unnamed->y == 6 && copied.y == 9);

OBJECTS

static void globals(void) { CHECKS }
static void locals(void) { OBJECTS CHECKS }

int main(void) {
  globals();
  locals();
  int calls = 0, same[3] = {[0 ... 2] = ++calls};
  CHECK(calls == 1 && same[0] == 1 && same[2] == 1);
  CHECK((sizeof(int[]){1, 2, 3} == 12) && ++(int){calls} == 2);
  for (int i = 0; i < 2; i++) CHECK((struct point){i}.y++ == 0);
  return 0;
}
