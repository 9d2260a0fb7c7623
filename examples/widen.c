// Widening: i < n shows that i cannot overflow, so it is kept in 64 bits,
// and serves as an index without being extended.
// Try: minic opt --trace --function rises examples/widen.c
// Prints: 3
#include <stdio.h>

int rises(const int *a, int n) {
    int count = 0;
    for (int i = 1; i < n; i++)
        count += a[i] > a[i - 1];
    return count;
}

int main(void) {
    int a[] = {1, 4, 2, 5, 7};
    printf("%d\n", rises(a, 5));
}
