#include <stdio.h>

// Change anything, and the assembly follows.
int main(void) {
    int sum = 0;
    for (int i = 1; i <= 4; i++)
        sum += i * i;
    printf("%d\n", sum);
    return 0;
}
