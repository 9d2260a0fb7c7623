// Unfolding: one call of moves does three levels of the recursion.
// Try: minic opt --trace --function moves examples/moves.c
// Prints: 1023
#include <stdio.h>

int count;

void moves(int discs) {
    if (discs == 0)
        return;
    moves(discs - 1);
    count++;
    moves(discs - 1);
}

int main(void) {
    moves(10);
    printf("%d\n", count);
}
