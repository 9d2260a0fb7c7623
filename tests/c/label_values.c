// The addresses of labels, and jumps through them.
#include "check.h"

static int run(const char *code) {
  static const void *const next[] = {&&halt, &&add, &&twice};
  int value = 0;
  goto *next[*code++ - '0'];
add:
  value += 3;
  goto *next[*code++ - '0'];
twice:
  for (int round = 0; round < 5; round++) {
    int copy[2] = {value, value};
    value = copy[0] + copy[1];
    goto *next[*code++ - '0'];
  }
halt:
  return value;
}

// A table of distances, as shared libraries like to have.
static int by_distance(int which) {
  static const int distances[] = {(char *)&&one - (char *)&&one, (char *)&&two - (char *)&&one};
  goto *((char *)&&one + distances[which]);
one:
  return 1;
two:
  return 2;
}

int main(void) {
  CHECK(run("112120") == 30 && run("0") == 0);
  CHECK(by_distance(0) == 1 && by_distance(1) == 2);
  void *back = 0;
  int visits = 0;
again:
  if (visits++ && back)
    return visits == 2 && back != &&last ? 0 : 1;
  back = &&again;
  goto *back;
last:
  return 1;
}
