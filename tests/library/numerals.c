// Numbers that break off, or that are out of range.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    const char *words[] = {"12", "-", " +", ".", "", "  ", "x", "-x", "nan", "in"};
    for (int i = 0; i < 10; i++) {
        double real;
        int whole;
        printf("%d %d %d\n", sscanf(words[i], "%lf", &real), sscanf(words[i], "%d", &whole),
               sscanf(words[i], "-%d", &whole));
    }
    const char *reals[] = {"1e-310", "0x1p-1070", "1e-400", "0", "1e-40", "1e39", "NAN(7) a", "nan(7"};
    for (int i = 0; i < 8; i++) {
        char *rest;
        errno = 0;
        strtod(reals[i], &rest);
        printf("%d [%s] ", errno, rest);
        errno = 0;
        strtof(reals[i], NULL);
        printf("%d\n", errno);
    }
}
