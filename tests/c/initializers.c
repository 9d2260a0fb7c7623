// Initialisers. Each is tried as a global and as a local.
#include "check.h"

struct point { int x, y; };
struct shape { char name[4]; struct point corners[2]; union { short s; long l; } extra; };
int target[3];

#define OBJECTS \
  int row[] = {1, 2, 3,}, partial[40] = {7}, scalar = {4}; \
  int grid[2][3] = {{1}, 2, 3}; \
  char exact[3] = "abc", padded[6] = {"ab"}, sized[] = "xyz"; \
  const char *words[] = {"one", "two" + 1}; \
  struct shape elided[] = {"sq", 1, 2, 3, 4, 5, "tr", {{6}}}; \
  int *inside = &target[2] - 1;

#define CHECKS \
  CHECK(sizeof row == 12 && row[2] == 3 && partial[0] == 7 && !partial[39] && scalar == 4); \
  CHECK(grid[0][0] == 1 && !grid[0][2] && grid[1][1] == 3 && !grid[1][2]); \
  CHECK(exact[2] == 'c' && padded[1] == 'b' && !padded[5] && sizeof sized == 4); \
  CHECK(words[0][2] == 'e' && *words[1] == 'w' && inside == target + 1); \
  CHECK(sizeof elided == 2 * sizeof *elided && elided[0].corners[1].y == 4); \
  CHECK(elided[0].extra.s == 5 && elided[1].corners[0].x == 6 && !elided[1].corners[0].y);

OBJECTS

static void globals(void) { CHECKS }
static void locals(void) { OBJECTS CHECKS }
static void soil(void) { volatile char stack[999]; for (int i = 0; i < 999; i++) stack[i] = -1; }

static const double half = 0.5, quarter = half * half, less = -half;
static const struct point origin = {3, -4};
static const char *const greeting = "hello" + 1;
struct { long sum; const char *rest; char first; const int *at; } derived = {
  origin.x + origin.y, greeting + 1, *greeting, &origin.y};

int main(void) {
  globals();
  soil();
  locals();
  struct point p = {1, 2}, pair[2] = {p, p.y};
  CHECK(pair[0].y == 2 && pair[1].x == 2 && !pair[1].y);
  CHECK(quarter == 0.25 && less == -0.5 && derived.sum == -1 && derived.at == &origin.y);
  CHECK(*derived.rest == 'l' && derived.first == 'e');
  int unknown = 1;
  static struct point kept = (struct point){1, sizeof (int[]){unknown, unknown}};
  CHECK(kept.x == 1 && kept.y == 8);
  return 0;
}
