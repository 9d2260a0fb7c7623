// Jump threading: where found has just been set, the answer to
// the test of it is known, so the jump goes straight past.
// Try: minic opt --trace --function report examples/thread.c
// Prints: found
#include <stdio.h>

void report(int a, int b) {
    int found;
    if (a == b)
        found = 1;
    else
        found = 0;
    if (found)
        printf("found\n");
}

int main(void) {
    report(4, 4);
}
