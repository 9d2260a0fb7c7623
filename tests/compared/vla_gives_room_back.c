// However its block is left, an array's room is free for the next call. Two would overflow.
#include <alloca.h>
#include <stdio.h>
enum { BIG = 5 << 20 };
static int touch(volatile char *p, int n) { return p[0] = p[n - 1] = 1; }
static int hungry(int n) { char a[n]; return touch(a, n); }
int main(int argc, char **argv) {
  int n = BIG * argc, sum = 0;
  { char a[n]; sum += touch(a, n); }
  sum += hungry(n);
  for (int i = 0; i < 3; sum += hungry(n), i++) {
    char a[n];
    if (touch(a, n) == i) continue;
    if (i == 2) break;
  }
  sum += hungry(n);
  switch (argc) { case 1: { char a[n]; sum += touch(a, n); break; } }
  sum += hungry(n);
  char outer[argc + 7], *kept = alloca(8);
  outer[7] = 20, kept[7] = 30;
  { char a[n]; if (touch(a, n)) goto out; }
out:
  sum += hungry(n) + ({ char a[n]; touch(a, n); }) + hungry(n);
  printf("%d\n", sum + outer[7] + kept[7]);
}
