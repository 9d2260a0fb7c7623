// What asks the compiler about types: _Generic, typeof, offsetof, and their usual companions.
#include <assert.h>
#include <stddef.h>
#include <string.h>
#include "check.h"

#define KIND(x) _Generic((x), int: 1, long: 2, char *: 3, const char *: 4, default: 0)
#define MAX(a, b) ({ typeof(a) left = (a); __typeof__(b) right = (b); left > right ? left : right; })

struct table { char tag; struct { short key, value; } rows[4]; static_assert(1, "here too"); };
_Static_assert(offsetof(struct table, rows[2].value) == 12, "offsetof is a constant");

int main(void) {
  const int fixed = 0;
  int calls = 0;
  CHECK(KIND(fixed) == 1 && KIND(1L) == 2 && KIND("s") == 3 && KIND(1.0) == 0 && KIND('a') == 1);
  CHECK(KIND(calls++) == 1 && calls == 0 && KIND(1 ? "s" : (const char *)0) == 4);
  CHECK(MAX(++calls, 0.5) == 1 && calls == 1 && MAX(MAX(1, 3), 2) == 3);
  for (;;) calls += ({ if (calls > 4) break; 2; });
  CHECK(calls == 5 && __builtin_expect(calls, 0) == 5 && !strcmp(__func__, "main"));
  assert(calls);
  static char copy[] = __func__;
  CHECK(KIND(__func__) == 4 && __func__ == __func__ && !strcmp(copy, __func__));
  return 0;
}
