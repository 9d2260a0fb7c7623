// A statement expression's value is a copy, also of a struct and as an argument.
#include <stdio.h>
struct pair { int a, b; };
static int sum(struct pair x, struct pair y, int m, int n) { return x.a + y.a + 10 * (m + n); }
#define STEP ({ p.a++; p; })
#define NEXT ({ i++; i; })
int main(void) {
  struct pair p = {0, 0};
  int i = 0;
  printf("%d\n", sum(STEP, STEP, NEXT, NEXT));
  i ? ({ if (i) puts("void"); }) : ({});
  printf("%d\n", ({ struct pair inner = {3, 4}; inner; }).b);
}
