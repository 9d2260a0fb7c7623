// Narrowing: the index is known to be from 0 to 3, so it needs no
// extending to 64 bits.
// Try: minic opt --trace --function pick examples/narrow.c
// Prints: 30
#include <stdio.h>

int pick(const int *table, int hash) {
    return table[hash & 3];
}

int main(void) {
    int table[] = {10, 20, 30, 40};
    printf("%d\n", pick(table, 6));
}
