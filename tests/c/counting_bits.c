// The builtins that count and swap bits, against loops that do the same.
#include "check.h"

static char room[__builtin_clz(1u << 20) + __builtin_popcountl(-1) + __builtin_ffs(8)];

static void compare(unsigned long x) {
  int ones = 0, low_ones = 0, lowest = -1, highest = -1;
  unsigned long swapped = 0;
  for (int bit = 0; bit < 64; bit++)
    if (x >> bit & 1) {
      ones++;
      low_ones += bit < 32;
      lowest = lowest < 0 ? bit : lowest;
      highest = bit;
      swapped |= 1ul << (bit ^ 56);
    }
  CHECK(__builtin_popcountll(x) == ones && __builtin_popcount(x) == low_ones);
  CHECK(__builtin_parityl(x) == ones % 2 && __builtin_parity(x) == low_ones % 2);
  CHECK(__builtin_ffsl(x) == lowest + 1 && __builtin_ffs(x) == (lowest < 32 ? lowest + 1 : 0));
  CHECK(!x || (__builtin_ctzl(x) == lowest && __builtin_clzll(x) == 63 - highest));
  CHECK(!x || highest > 31 || __builtin_clz(x) == 31 - highest);
  CHECK(__builtin_bswap64(x) == swapped && __builtin_bswap32(x) == swapped >> 32);
  CHECK(__builtin_bswap16(x) == swapped >> 48);
}

int main(void) {
  unsigned long x = 0x9e3779b97f4a7c15;
  for (int shift = 0; shift < 64; shift++) {
    compare(x << shift);
    compare(x >> shift);
  }
  compare(0);
  compare(-1);
  int calls = 0;
  CHECK(__builtin_ffs(++calls) == 1 && __builtin_popcount(++calls) == 1 && calls == 2);
  CHECK(sizeof room == 79 && sizeof __builtin_bswap16(1) == 2);
  return 0;
}
