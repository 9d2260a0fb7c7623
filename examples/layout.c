// Layout: a branch is marked as one that mostly jumps. What it skips
// then moves to the end, so that the loop runs straight through.
// Try: minic opt --trace --function total examples/layout.c
// Prints: 42
#include <stdio.h>

int total(const int *marks, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
        if (marks[i] < 0)
            printf("mark %d is negative\n", i);
        sum += marks[i];
    }
    return sum;
}

int main(void) {
    int marks[] = {12, 14, 16};
    printf("%d\n", total(marks, 3));
}
