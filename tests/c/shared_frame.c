// Temporaries and literals share room too, and what is still alive keeps its own.
#include <string.h>
#include "check.h"
struct big { char bytes[1 << 20]; };
static struct big filled(int n) { static struct big b; memset(&b, n, 8); return b; }
static int spoil(char *p) { memset(p, 99, 64); return 0; }
#define THREE(x) x x x
int main(void) {
  long sum = 0;
  THREE(THREE(sum += filled(1).bytes[5];))
  THREE(THREE({ char *p = (char[1 << 20]){2}; sum += *p; }))
  sum += filled(3).bytes[0] * ({ char other[64]; spoil(other) + filled(4).bytes[0]; });

  // 'late' is alive from the start of its block, so also when the jump goes back.
  int *seen = 0, *literals[] = {(int[]){5}, (int[]){6}};
again:
  { char inner[64]; spoil(inner); }
  if (seen) {
    CHECK(sum == 9 + 18 + 12 && *seen == 7 && *literals[0] == 5 && *literals[1] == 6);
    return 0;
  }
  int late[4] = {7};
  seen = late;
  goto again;
}
