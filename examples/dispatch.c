// Dispatch: each case of an interpreter jumps straight to the next,
// and not back to the top of the loop first.
// Try: minic opt --trace --function run examples/dispatch.c
// Prints: 42
#include <stdio.h>

int run(const char *code) {
    int value = 0;
    for (;;) {
        switch (*code++) {
        case 'a': value += 1; break;
        case 'b': value += 10; break;
        case 'c': value *= 2; break;
        case 'd': value = -value; break;
        case 'e': return value;
        }
    }
}

int main(void) {
    printf("%d\n", run("bbace"));
}
