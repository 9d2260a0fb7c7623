// State machines: each arm knows the next state, so it goes
// straight to that case, and the switch runs only once.
// Try: minic opt --trace --function words examples/states.c
// Prints: 3
#include <stdio.h>

int words(const char *p) {
    enum { GAP, WORD } state = GAP;
    int count = 0;
    for (; *p; p++) {
        switch (state) {
        case GAP:
            if (*p != ' ') {
                count++;
                state = WORD;
            }
            break;
        case WORD:
            if (*p == ' ')
                state = GAP;
            break;
        }
    }
    return count;
}

int main(void) {
    printf("%d\n", words("one  two three"));
}
