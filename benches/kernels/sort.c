// Branches that cannot be guessed: heapsort of random numbers.
#include <stdio.h>

enum { COUNT = 100000 };
static int numbers[COUNT];

static void swap(int *a, int *b) {
    int old = *a;
    *a = *b;
    *b = old;
}

static void sift(int *heap, int parent, int count) {
    for (int child; (child = 2 * parent + 1) < count; parent = child) {
        if (child + 1 < count && heap[child] < heap[child + 1]) child++;
        if (heap[parent] >= heap[child]) return;
        swap(&heap[parent], &heap[child]);
    }
}

int main(void) {
    unsigned seed = 1, sum = 0;
    for (int round = 0; round < 30; round++) {
        for (int i = 0; i < COUNT; i++) numbers[i] = (seed = seed * 1103515245 + 12345) % 1000003;
        for (int i = COUNT / 2; i >= 0; i--) sift(numbers, i, COUNT);
        for (int i = COUNT - 1; i > 0; i--) {
            swap(&numbers[0], &numbers[i]);
            sift(numbers, 0, i);
        }
        sum += numbers[COUNT / 3];
    }
    printf("%u\n", sum);
}
