// Tests whose answers are known on some ways in, and only on those.
#include "check.h"

static int is_blank(char c) { return c == ' ' || c == '\t'; }
static int is_less(double a, double b, int other) { if (other) return 2; return a < b; }

int blanks(const char *text) {
  int count = 0;
  for (; *text; text++)
    if (is_blank(*text)) count++;
  return count;
}

int ordered(double a, double b, int other) { return is_less(a, b, other) ? 5 : 6; }

int again(int a, int b) {
  int r = 0;
  if (a == 3) r += b;
  if (a == 3) r += 10;
  if (a > 2) r += 100;
  if (b) a = 3;
  if (a == 3) r += 1000;
  return r;
}

// The label lets control in below the assignment.
int entered(int a, int b) {
  int flag = a;
  if (b == 7) goto inside;
  flag = 0;
inside:
  if (b > 3) goto test;
  flag = 1;
test:
  if (flag) return 1;
  return 2;
}

int narrow(long a) {
  int r = 0;
  if ((int)a == 0) r = 1;
  if (a == 0) r += 2;
  return r;
}

int main(void) {
  volatile double zero = 0;
  CHECK(blanks(" a\tb  ") == 4);
  CHECK(ordered(1, 2, 0) == 5 && ordered(2, 1, 0) == 6 && ordered(2, 1, 1) == 5);
  CHECK(ordered(zero / zero, 1, 0) == 6);
  CHECK(again(3, 1) == 1111 && again(4, 0) == 100 && again(1, 1) == 1000 && again(1, 0) == 0);
  CHECK(entered(1, 7) == 1 && entered(0, 7) == 2 && entered(1, 5) == 2 && entered(0, 1) == 1);
  CHECK(narrow(1L << 32) == 1 && narrow(0) == 3 && narrow(1) == 0);
}
