// Range tests: c - '0' is small, as an unsigned number, just when
// c is a digit, so one branch does for both comparisons.
// Try: minic opt --trace --function digits examples/ranges.c
// Prints: 4
#include <stdio.h>

int digits(const char *text) {
    int count = 0;
    for (; *text; text++)
        if (*text >= '0' && *text <= '9')
            count++;
    return count;
}

int main(void) {
    printf("%d\n", digits("a/0:189"));
}
