// Jumps: a branch over a jump becomes one branch the other way.
// Try: minic opt --trace --function find examples/jumps.c
// Prints: 2
#include <stdio.h>

int find(const char *text, char wanted) {
    int at = 0;
    for (; text[at]; at++)
        if (text[at] == wanted)
            break;
    return at;
}

int main(void) {
    printf("%d\n", find("minic", 'n'));
}
