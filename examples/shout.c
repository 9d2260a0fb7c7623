// Tables of characters: the C library is asked for them once,
// before the loop.
// Try: minic opt --trace --function shout examples/shout.c
// Prints: FORTY-TWO
#include <ctype.h>
#include <stdio.h>

void shout(char *text) {
    for (; *text; text++)
        *text = isspace(*text) ? '-' : toupper(*text);
}

int main(void) {
    char text[] = "forty two";
    shout(text);
    printf("%s\n", text);
}
