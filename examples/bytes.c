// Bytes: a number that is read one byte at a time takes one load,
// and a swap if its highest byte comes first.
// Try: minic opt --trace --function big_endian examples/bytes.c
// Prints: 1020304
#include <stdio.h>

unsigned big_endian(const unsigned char *p) {
    return (unsigned)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}

int main(void) {
    unsigned char bytes[] = {1, 2, 3, 4};
    printf("%x\n", big_endian(bytes));
}
