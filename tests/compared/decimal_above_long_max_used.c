// What such a constant is commonly used for comes out as in gcc, where it has 128 bits.
#include <stdio.h>
int main(void) {
  unsigned long hash = 14695981039346656037, all = -1;
  long least = -9223372036854775807 - 1;
  hash = (hash ^ 'a') * 11400714819323198485;
  hash %= 18446744073709551557;
  printf("%lu %lu\n", hash, (unsigned long)(all * 11400714819323198485) >> 32);
  printf("%d %d\n", -9223372036854775808 < 0, least == -9223372036854775808);
  printf("%d %g\n", all == 18446744073709551615, all / 18446744073709551615.0 + 9223372036854775808);
  if (all & 9223372036854775808) puts("top bit");
}
