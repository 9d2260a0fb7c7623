#include <ctype.h>
#include <limits.h>
#include <stdio.h>
int main(void) {
    unsigned sum = 0;
    for (int c = -300; c < 600; c++)
        sum = sum * 31 + tolower(c) * 7 + toupper(c) + (c >= -1 && c < 256 && isalnum(c));
    for (int c = INT_MAX; c > INT_MAX - 200; c--)
        sum = sum * 31 + tolower(c) + toupper(-c);
    printf("%u\n", sum);
}
