// Promotion: once swap is inlined, nothing needs the addresses of
// a and b, so they move from the frame to registers.
// Try: minic opt --trace --function gap examples/promote.c
// Prints: 5
#include <stdio.h>

static void swap(int *p, int *q) {
    int old = *p;
    *p = *q;
    *q = old;
}

int gap(int a, int b) {
    if (a < b)
        swap(&a, &b);
    return a - b;
}

int main(void) {
    printf("%d\n", gap(3, 8));
}
