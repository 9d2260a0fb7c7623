// Vectorising: four rounds at once, each in one lane of an xmm register.
// Try: minic opt --trace --function add examples/vectorise.c
// Prints: 11 99
#include <stdio.h>

void add(int *to, const int *from, int n) {
    for (int i = 0; i < n; i++)
        to[i] += from[i];
}

int main(void) {
    int a[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    int b[] = {10, 20, 30, 40, 50, 60, 70, 80, 90};
    add(a, b, 9);
    printf("%d %d\n", a[0], a[8]);
}
