// A weak symbol that no file defines has a null address.
#include <pthread.h>
#include "check.h"

int absent(void) __attribute__((weak));
__attribute__((weak)) int fallback(void) { return 3; }

int main(void) {
  CHECK(!absent && absent == 0 && fallback && fallback() == 3);
  return 0;
}
