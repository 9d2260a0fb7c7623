// Functions that call themselves: some can become loops, and some only look as if they could.
#include "check.h"

int seen;

int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }
long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
long factorial(int n) { return n < 2 ? 1 : factorial(n - 1) * n; }
int mixed(int n) { return n == 0 ? 1 : n % 3 == 0 ? 2 * mixed(n - 1) : n % 3 == 1 ? mixed(n - 1) + n : mixed(n - 1); }
int alternating(int n) { return n ? n - alternating(n - 1) : 0; }
int twice(int n) { int r; return n ? (r = twice(n - 1), r + r) : 1; }
int both(int n) { return n ? both(n - 1) * 2 + 1 : 0; }
int late(int n) { int r; return n ? (r = late(n - 1), r + seen) : (seen = 5, 0); }
int ignored(int n) { return n ? (ignored(n - 1), n) : 9; }
unsigned char wraps(int n) { return n ? wraps(n - 1) + 100 : 0; }
double rounded(int n) { return n ? rounded(n - 1) + 1 : 1e16; }
long double halves(long double x, int n) { return n ? halves(x / 2, n - 1) : x; }

long turned(int n, long a, long b, long c, long d, long e, long f, long g) {
  return n ? turned(n - 1, g, a, b, c, d, e, f) : a * 100 + f * 10 + g;
}

int chained(int n, int *outer) {
  int own = n;
  return n ? chained(n - 1, &own) : *outer;
}

int in_array(int n, int *outer) {
  int own[n + 1];
  own[0] = n;
  return n ? in_array(n - 1, own) : *outer;
}

void swapped(int n, int *restrict from, int *restrict to) {
  if (n == 0)
    return;
  *to += *from;
  swapped(n - 1, to, from);
}

void visit(int n) {
  if (n > 0) {
    visit(n - 1);
    seen = seen * 3 + n;
    visit(n - 2);
  }
}

struct pair { long count; double sum; };
struct pair leaves(int n, float scale) {
  if (n-- < 2)
    return (struct pair){1, scale};
  struct pair left = leaves(n, scale), right = leaves(n - 1, scale / 2);
  return (struct pair){left.count + right.count, left.sum + right.sum};
}

int main(void) {
  CHECK(leaves(4, 4).count == 5 && leaves(4, 4).sum == 11);
  CHECK(gcd(84, 36) == 12 && fib(15) == 610 && factorial(20) == 2432902008176640000);
  CHECK(mixed(7) == 23 && alternating(5) == 3 && twice(5) == 32 && both(4) == 15);
  CHECK(late(3) == 15 && ignored(3) == 3 && wraps(3) == 44);
  CHECK(rounded(4) == 1e16 && halves(24, 3) == 3);
  CHECK(turned(2, 1, 2, 3, 4, 5, 6, 7) == 645);
  CHECK(chained(3, 0) == 1 && in_array(3, 0) == 1);
  int a = 1, b = 1;
  swapped(5, &a, &b);
  CHECK(a == 8 && b == 13);
  seen = 0;
  visit(3);
  CHECK(seen == 55);
}
