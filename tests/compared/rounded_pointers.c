/* A pointer that has been rounded is still a pointer, so its distance from another is none. */
#include <stdint.h>
#include <stdio.h>

#define ALIGNED(p) ((char *)(((uintptr_t)(p) + 63) / 64 * 64))
static _Alignas(64) char one[256], two[256];

__attribute__((noinline)) int count(char *from, char *to, int rounds) {
    char *first = ALIGNED(from), *second = ALIGNED(to);
    long length = (one + 100) - first;
    int sum = 0;
    for (int i = 0; i < rounds; i++) {
        second[length] += 1;
        sum += two[100];
    }
    return sum;
}

int main(void) {
    printf("%d\n", count(one, two, 5));
    return 0;
}
