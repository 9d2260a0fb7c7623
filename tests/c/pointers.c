// Pointers, arrays and strings.
#include "check.h"

int table[2][3], *middle = &table[1][1], total;

static int add(int a, int b) { return a + b; }
static int apply(int op(int, int), int n) { return op(n, n); }
static int last(int row[], int count) { return row[count - 1]; }
static int bump(void) { return total = 10; }

int main(void) {
  for (int i = 0; i < 6; i++) table[i / 3][i % 3] = i;
  CHECK(*middle == 4 && middle[-1] == 3 && middle - table[0] == 4 && last(table[1], 3) == 5);

  int (*row)[3] = table;
  CHECK((*++row)[2] == 5 && row - table == 1 && sizeof *row == 12);

  const char *text = "a\tb" "\x41\101";
  CHECK(text[1] == 9 && text[3] == 'A' && text[4] == 'A' && !text[5]);
  CHECK(apply(add, 4) == 8 && (***add)(1, 2) == 3);

  total += bump();
  CHECK(total == 20);
  char *none = 0, **loose = &none;
  CHECK(loose == (const void *)&none && loose + 1 > (char *volatile *)loose);
  int square[2][2] = {1, 2, 3, 4};
  const int (*rows)[2] = square;
  CHECK(rows[1][0] == 3 && square + 1 - rows == 1 && (rows ? square : rows)[1][1] == 4);
  return 0;
}
