// Indexing: p, q and n all step in each round. One index can do for the three,
// and then the loop can be vectorised.
// Try: minic opt --trace --function copy examples/copy.c
// Prints: 7
#include <stdio.h>

void copy(int *p, const int *q, int n) {
    while (n-- > 0)
        *p++ = *q++;
}

int main(void) {
    int from[] = {1, 4, 7};
    int to[3];
    copy(to, from, 3);
    printf("%d\n", to[2]);
}
