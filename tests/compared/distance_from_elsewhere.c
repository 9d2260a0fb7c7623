/* A distance between two objects may come from another function, and look like any index. */
#include <stdint.h>
#include <stdio.h>

int a[4], b[4];

__attribute__((noinline)) int once(int bytes) {
    b[0] = 1;
    *(int *)((uintptr_t)a + bytes) = 2;
    return b[0];
}

__attribute__((noinline)) int in_a_loop(long elements, int rounds) {
    int *p = (int *)((uintptr_t)a + elements * sizeof(int));
    int sum = 0;
    for (int i = 0; i < rounds; i++) {
        p[i & 1] += 1;
        sum += b[0];
    }
    return sum;
}

int main(void) {
    long bytes = (uintptr_t)b - (uintptr_t)a;
    printf("%d ", once(bytes));
    printf("%d\n", in_a_loop(bytes / 4, 6));
    return 0;
}
