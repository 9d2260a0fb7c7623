// Rotation: two shifts and an or become one instruction.
// Try: minic opt --trace --function turn examples/rotate.c
// Prints: 34567812
#include <stdio.h>

unsigned turn(unsigned x) {
    return x << 8 | x >> 24;
}

int main(void) {
    printf("%x\n", turn(0x12345678));
}
