// Every integer type, and the conversions between them.
#include "check.h"

static unsigned char narrow(int n) { return n; }
static long widen(short n) { return n; }

int main(void) {
  CHECK(sizeof(short) == 2 && sizeof(long long) == 8 && sizeof(1u) == 4 && sizeof(1 + 1L) == 8);
  CHECK(sizeof(2147483648) == 8 && sizeof(0x80000000) == 4 && sizeof('a') == 4);

  unsigned char byte = 200;
  signed char small = -100;
  CHECK(byte + byte == 400 && (unsigned char)(byte + byte) == 144);
  CHECK(~byte == -201 && -small == 100 && small >> 2 == -25);
  CHECK((byte += 100) == 44 && byte-- == 44 && byte == 43);
  CHECK(narrow(0x1234) == 0x34 && widen(0x18000) == -32768);

  int minus = -7;
  unsigned big = 4000000000u;
  CHECK(minus / 2 == -3 && minus % 2 == -1 && minus / 2u == 2147483644);
  CHECK(minus > big && minus < (long)big && big + big == 3705032704u);
  CHECK((unsigned long)minus == 0xfffffffffffffff9 && (long)(unsigned)minus == 0xfffffff9);
  CHECK(big >> 31 == 1 && (int)big >> 31 == -1 && 1L << 40 == 1099511627776);

  _Bool flag = 256;
  CHECK(flag == 1 && flag++ == 1 && flag == 1 && --flag == 0 && --flag == 1);
  enum { TOP_BIT = 0x80000000, BELOW_ZERO = -1 };
  CHECK(sizeof TOP_BIT == 8 && -TOP_BIT < 0 && sizeof BELOW_ZERO == 4);
  return 0;
}
