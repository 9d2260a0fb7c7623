// Library calls: copying four bytes is less work than calling
// memcpy to do it.
// Try: minic opt --trace --function bits_of examples/library.c
// Prints: 3f800000
#include <stdio.h>
#include <string.h>

unsigned bits_of(const float *number) {
    unsigned bits;
    memcpy(&bits, number, sizeof bits);
    return bits;
}

int main(void) {
    float one = 1;
    printf("%x\n", bits_of(&one));
}
