// Numbers that are put together from bytes, and code that only looks as if one load would do.
#include "check.h"

unsigned char data[] = {0x81, 0x92, 0xa3, 0xb4, 0xc5, 0xd6, 0xe7, 0xf8};
unsigned char *volatile start = data;
volatile unsigned word = 0x8192a3b4;

static unsigned little(const unsigned char *p) {
  return p[0] | p[1] << 8 | p[2] << 16 | (unsigned)p[3] << 24;
}

static unsigned long big(const unsigned char *p) {
  unsigned long n = 0;
  for (int i = 0; i < 8; i++)
    n = n << 8 | p[i];
  return n;
}

int main(void) {
  unsigned char *p = start, *q = start;
  signed char *s = (signed char *)start;
  unsigned x = word;
  CHECK(little(p + 1) == 0xc5b4a392 && big(p) == 0x8192a3b4c5d6e7f8);
  CHECK((little(p) | (unsigned long)little(p + 4) << 32) == 0xf8e7d6c5b4a39281);
  CHECK((long)(int)little(p) == -0x4b5c6d7f && (short)(p[0] << 8 | p[1]) == -0x7e6e);
  CHECK((x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24) == 0xb4a39281);
  CHECK(((s[0] & 255) | (s[1] & 255) << 8) == 0x9281);

  CHECK((s[0] | p[1] << 8) == -0x7f && (p[0] | s[1] * 256) == -0x6d7f);
  CHECK((p[0] | p[2] << 8) == 0xa381 && (p[0] | p[1] << 16) == 0x920081);
  CHECK((p[5] | p[6] << 8 | p[7] << 16) == 0xf8e7d6);
  CHECK(((p[0] & 127) | p[1] << 8) == 0x9201 && (p[0] | p[1] << 7) == 0x4981);
  CHECK((((int)x >> 24 & 0xffff) | (x & 0xffff) << 16) == 0xa3b4ff81);
  int low = p[0];
  q[0] = 1;
  CHECK((low | p[1] << 8) == 0x9281);
  low = *p++;
  CHECK((low | p[1] << 8) == 0xa301);
  unsigned lowest = x & 255;
  x = word + 0x101;
  CHECK((lowest | (x & 0xff00)) == 0xa4b4);
}
