// Rotations in their usual spellings, and shifts that only look like one.
#include "check.h"

volatile unsigned word = 0x92345678;
volatile unsigned long wide = 0x923456789abcdef0;
volatile int zero = 0, four = 4;

int main(void) {
  unsigned x = word, other = word + 1;
  unsigned long y = wide;
  int none = zero, n = four;
  CHECK((x << 8 | x >> 24) == 0x34567892 && (x >> 4 ^ x << 28) == 0x89234567);
  CHECK((y << 8) + (y >> 56) == 0x3456789abcdef092);
  CHECK((x << n | x >> (32 - n)) == 0x23456789 && (y >> n | y << (64 - n)) == 0x0923456789abcdef);
  CHECK((x << (none & 31) | x >> (-none & 31)) == x);

  CHECK((x << (none & 31) ^ x >> (-none & 31)) == 0);
  CHECK((x << (n & 15) | x >> (-n & 15)) == (0x23456780 | 0x92345));
  CHECK((x << 8 | (int)x >> 24) == 0xffffff92);
  CHECK((other << 28 | x >> 4) == 0x99234567);
  CHECK((x << 8 | x >> 20) == (0x34567800 | 0x923));
  CHECK((y << 8 | y >> 24) == (0x3456789abcdef000 | 0x923456789a));
  CHECK(((unsigned long)x << 8 | x >> 24) == 0x9234567892);
  CHECK((y << n | y >> (32 - n)) == (0x23456789abcdef00 | 0x923456789));
  unsigned high = x << 8;
  x = ~x;
  CHECK((high | x >> 24) == 0x3456786d);
}
