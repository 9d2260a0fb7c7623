// The sieve of Eratosthenes: a loop in a loop makes a
// control-flow graph worth drawing.
// Try: minic ir --dot --function sieve examples/sieve.c | dot -Tsvg > sieve.svg
// Prints: 168 primes below 1000
#include <stdio.h>

char crossed[1000];

int sieve(int limit) {
    int count = 0;
    for (int n = 2; n < limit; n++) {
        if (crossed[n])
            continue;
        count++;
        for (int m = n * n; m < limit; m += n)
            crossed[m] = 1;
    }
    return count;
}

int main(void) {
    printf("%d primes below 1000\n", sieve(1000));
}
