// Tail recursion: the call becomes a jump, and the factors that
// waited for its result are multiplied up on the way down.
// Try: minic opt --trace --function factorial examples/tail.c
// Prints: 120
#include <stdio.h>

int factorial(int n) {
    if (n <= 1)
        return 1;
    return n * factorial(n - 1);
}

int main(void) {
    printf("%d\n", factorial(5));
}
