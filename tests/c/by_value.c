// Structs as arguments and results: in integer registers, xmm registers, both, or memory.
#include "check.h"

struct three { char a, b, c; };
struct floats { float x, y, z; };
struct both { double d; int i; };
struct big { long n[5]; };
struct wide { long double x; };
typedef struct { long quot, rem; } ldiv_t;
ldiv_t ldiv(long, long);

static struct three rotate(struct three t) { struct three r = {t.b, t.c, t.a}; return r; }
static struct floats twice(struct floats f) { f.x *= 2, f.z *= 2; return f; }
static struct both swap(struct both b) { struct both r = {b.i, b.d}; return r; }
static struct big bump(int by, struct big b) { b.n[4] += by; return b; }
static struct wide half(struct wide w) { w.x /= 2; return w; }

// Only one register is left for q, which needs two, so it goes on the stack and f gets the last.
static long crowded(int a, int b, int c, int d, int e, ldiv_t q, int f) { return q.rem * 10 + f; }

static struct five { long n[5]; } shared, fresh = {2};
static int spoil(void) { return shared.n[0] = 9; }
static long head(struct five w, int ignored) { return w.n[0]; }

int main(void) {
  struct three t = {1, 2, 3};
  struct floats f = {1, 2, 3};
  struct both b = {4, 5};
  struct big big = {1, 2, 3, 4, 5};
  struct wide w = {7};
  CHECK(rotate(rotate(t)).a == 3 && twice(f).z == 6 && twice(f).y == 2 && f.z == 3);
  CHECK(swap(b).d == 5 && swap(b).i == 4 && half(w).x == 3.5);
  CHECK(bump(1, bump(2, big)).n[4] == 8 && big.n[4] == 5);
  CHECK(crowded(0, 0, 0, 0, 0, ldiv(17, 5), 4) == 24);
  CHECK(head(shared = fresh, spoil()) == 2);
  return 0;
}
