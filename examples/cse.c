// Common subexpressions: what has been computed once is not
// computed again.
// Try: minic opt --trace --passes cse examples/cse.c
// Prints: 25
#include <stdio.h>

int distance_squared(int x0, int y0, int x1, int y1) {
    return (x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0);
}

int main(void) {
    printf("%d\n", distance_squared(1, 1, 4, 5));
}
