// Variable-length arrays and alloca.
#include <alloca.h>
#include "check.h"

static int trace(int n, int matrix[*][*]);
static int trace(int n, int matrix[static n][n]) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += matrix[i][i];
  return sum + sizeof *matrix;
}

// A million rounds would overflow the stack if each array stayed.
static long many(int n) {
  long sum = 0;
  char outer[n];
  outer[n - 1] = 1;
  for (int i = 0; i < 1000000; i++) {
    char inner[n];
    inner[0] = inner[n - 1] = 2;
    if (i % 2) continue;
    sum += outer[n - 1] + inner[0];
  }
  return sum;
}

int main(void) {
  int n = 3, rows = 3, matrix[rows][n++], (*row)[3] = matrix;
  typedef char text[n];
  n = 9;
  for (int i = 0; i < 9; i++) matrix[i / 3][i % 3] = i;
  CHECK(sizeof *matrix == 12 && sizeof(text) == 4 && sizeof(int[n]) == 36 && row[2][1] == 7);
  CHECK(trace(3, matrix) == 24 && &matrix[2] - matrix == 2 && many(100) == 1500000);

  int *kept[3];
  for (int i = 0; i < 3; i++) {
    int passing[n];
    *(kept[i] = alloca(sizeof(int))) = passing[n - 1] = i;
  }
  CHECK(*kept[0] == 0 && *kept[1] == 1 && *kept[2] == 2);
  int width = 2, runs = 0, plane[2][width];
  typeof(plane[runs++]) line;
  enum { POINTER = sizeof(int (*)[width++]), ALIGN = _Alignof(int[width++]) };
  CHECK(runs == 1 && sizeof line == 8 && POINTER == 8 && ALIGN == 4 && width == 2);
  return 0;
}
