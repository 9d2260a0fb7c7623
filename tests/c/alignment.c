// Alignment that is asked for: _Alignas, the aligned and packed attributes, and #pragma pack.
#include <stdalign.h>
#include "check.h"

#define OFFSET(type, member) ((unsigned long)&((type *)0)->member)
#define IS_ALIGNED(object, n) ((unsigned long)&(object) % (n) == 0)

struct __attribute__((packed)) tight { char c; long l; int bits : 30, more : 7; };
struct loose { char c; alignas(32) char d; int i __attribute__((packed)); };
struct line { char c; } __attribute__((aligned(64)));
typedef long unaligned __attribute__((aligned(1)));
enum __attribute__((packed)) small { ONE = 1, MANY = 300 };
#pragma pack(push, 2)
struct pair { char c; long l; };
#pragma pack(pop)

char pad;
alignas(128) char global[] = {1};

static struct line make(char c) { return (struct line){c}; }

#pragma pack(push, 4)
struct __attribute__((packed)) both_ways { short bits : 8; int whole; };
#pragma pack(pop)

int main(void) {
  CHECK(sizeof(struct tight) == 14 && OFFSET(struct tight, l) == 1 && alignof(struct tight) == 1);
  CHECK(sizeof(struct loose) == 64 && OFFSET(struct loose, i) == 33 && sizeof(struct line) == 64);
  CHECK(sizeof(struct pair) == 10 && sizeof(struct { char c; unaligned l; }) == 9);
  CHECK(sizeof(enum small) == 2 && alignof(long double) == 16 && alignof(short[3]) == 2);

  struct tight t = {1, 2, -3, 4};
  alignas(256) int local = 5;
  struct line line = make(6);
  CHECK(t.l == 2 && t.bits == -3 && t.more == 4 && local == 5 && line.c == 6);
  CHECK(IS_ALIGNED(local, 256) && IS_ALIGNED(line, 64) && IS_ALIGNED(global, 128));
  CHECK(sizeof(struct both_ways) == 6 && _Alignof(struct both_ways) == 2);
  return 0;
}
