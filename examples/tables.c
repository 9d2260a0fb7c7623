// Jump tables: a switch whose cases lie close together looks up
// where to go, in one step.
// Try: minic opt --trace --function apply examples/tables.c
// Prints: 42
#include <stdio.h>

int apply(int op, int a, int b) {
    switch (op) {
    case 0: return a + b;
    case 1: return a - b;
    case 2: return a * b;
    case 3: return a & b;
    case 4: return a | b;
    }
    return 0;
}

int main(void) {
    printf("%d\n", apply(2, 6, 7));
}
