// Names that mean something else to the assembler.
#include "check.h"

int si = 1, RAX = 2, byte[2] = {3, 4}, *offset = &byte[1], xmm0, r8d = 5, flat, $cash = 6;
static int shl = 7;

int mod(int a, int b) { return a % b; }
static int not(void) { static int ch = 8; return ch; }
int (*and)(int, int) = mod;

int main(void) {
  xmm0 = flat = 9;
  CHECK(si + RAX + byte[0] + *offset + r8d + $cash + shl + not() + xmm0 + flat == 54);
  CHECK(mod(7, 4) == 3 && and(9, 5) == 4 && and == mod);
  return 0;
}
