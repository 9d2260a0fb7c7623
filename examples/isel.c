// Instruction selection: x86 scales an index and adds an
// offset within one address.
// Try: minic opt --trace --passes isel,dce examples/isel.c
// Prints: 30
#include <stdio.h>

int two_on(int *items, long i) {
    return items[i + 2];
}

int main(void) {
    int items[] = {0, 10, 20, 30};
    printf("%d\n", two_on(items, 1));
}
