// Alignment: a short loop starts where the processor starts to
// fetch, so that each round takes one fetch.
// Try: minic opt --trace --function length examples/align.c
// Prints: 5
#include <stdio.h>

long length(const char *text) {
    long n = 0;
    while (text[n])
        n++;
    return n;
}

int main(void) {
    printf("%ld\n", length("minic"));
}
