// Splitting: the copy of a box becomes loads and stores, and then
// promotion keeps the members that are read in registers.
// Try: minic opt --trace --function volume examples/volume.c
// Prints: 24
#include <stdio.h>

struct box {
    long left, right, top, bottom, front, back;
};

static long room(struct box b) {
    return (b.right - b.left) * (b.bottom - b.top) * (b.back - b.front);
}

long volume(struct box *b) {
    return room(*b);
}

int main(void) {
    struct box b = {1, 3, 1, 4, 1, 5};
    printf("%ld\n", volume(&b));
}
