// Versioning: a store to a cell might change m->cells or m->columns, and the index might wrap.
// Tests before the loop rule that out, and a copy runs that has only the store in it.
// Try: minic opt --trace --function fill_row examples/version.c
// Prints: 0 7
#include <stdio.h>

struct matrix { int *cells, columns; };

void fill_row(struct matrix *m, int row, int value) {
    for (int i = 0; i < m->columns; i++)
        m->cells[row * m->columns + i] = value;
}

int main(void) {
    int cells[40] = {0};
    fill_row(&(struct matrix){cells, 20}, 1, 7);
    printf("%d %d\n", cells[19], cells[20]);
}
