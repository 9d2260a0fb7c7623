// Counts the ways to place eight queens. The recursive call
// decides who needs r12 to r15.
// Try: minic explain examples/queens.c -o queens.html
// Prints: 92 solutions
#include <stdio.h>

#define SIZE 8

// A mask has a bit for each attacked square of this row.
int place(int row, int columns, int left, int right) {
    if (row == SIZE)
        return 1;
    int count = 0;
    for (int bit = 1; bit < 1 << SIZE; bit <<= 1) {
        if ((columns | left | right) & bit)
            continue;
        count += place(row + 1, columns | bit,
                       (left | bit) << 1, (right | bit) >> 1);
    }
    return count;
}

int main(void) {
    printf("%d solutions\n", place(0, 0, 0, 0));
}
