// Rounds that run side by side, from the top down, over arrays that overlap in every way.
#include <stdio.h>
#define APART __attribute__((noinline))
APART void shift(int *p, int n, int k) { for (int i = n; i > k; i--) p[i] = p[i - 1]; }
APART void smear(int *p, int n) { for (int i = n; i > 0; i--) p[i - 1] = p[i] + 1; }
APART void add(char *p, char *q, long n) { for (long i = n - 1; i >= 0; i--) p[i] += q[i]; }
APART int sum(short *p, unsigned long n) {
    int total = 0;
    for (; n != 0; n--)
        total += p[n];
    return total;
}
int main(void) {
    for (int n = 0; n < 40; n++) {
        unsigned hash = 0;
        for (int gap = -18; gap <= 18; gap++) {
            int cells[64];
            for (int i = 0; i < 64; i++)
                cells[i] = i * 0x1234567;
            shift(cells, n, gap & 3);
            add((char *)cells + 20, (char *)cells + 20 + gap, n);
            smear(cells + 20, n);
            hash += sum((short *)cells, n);
            for (int i = 0; i < 64; i++)
                hash = hash * 31 + cells[i];
        }
        printf("%u\n", hash);
    }
}
