// Constant propagation: a variable with a known value
// becomes that value, ready to fold.
// Try: minic opt --trace --passes constprop,dce,fold examples/constprop.c
// Prints: 60
#include <stdio.h>

int volume(int depth) {
    int width = 3;
    int height = 4;
    return width * height * depth;
}

int main(void) {
    printf("%d\n", volume(5));
}
