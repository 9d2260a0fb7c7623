// A function may ask for an alignment.
#include <stdio.h>
int before(void){ return 1; }
__attribute__((aligned(256))) int f(void){ return 0; }
int g(void) __attribute__((aligned(8)));
int g(void){ return 0; }
int main(void){ printf("%lu %lu\n", (unsigned long)f % 256, (unsigned long)g % 8); }
