// setjmp returns twice, and the locals must survive it.
#include <setjmp.h>
#include "check.h"

static jmp_buf handler;

static void fail(int depth) { depth ? fail(depth - 1) : longjmp(handler, 7); }

int main(int argc, char **argv) {
  volatile int tries = 0;
  int kept = argc * 5;
  if (setjmp(handler) == 0 || tries < 3) {
    int other = ++tries * 11;
    fail(other);
  }
  CHECK(tries == 3 && kept == 5);
  return 0;
}
