// Loops that switch on a state, whose next value is known in some arms and not in others.
#include "check.h"

__attribute__((noinline)) static unsigned scan(const char *p, signed char state) {
    unsigned trail = 0;
    for (; *p && state != 9; p++) {
        char c = *p;
        if (c == ',')
            continue;
        if (c == '.')
            break;
        switch (state) {
        case -1: state = c == 'a' ? 0 : 300 - 256; break;
        case 0: if (c == 'b') state = 1; // Falls through, with either state.
        case 1: trail += 3; if (c == 'c') state = -1; break;
        case 2: break;
        case 40 ... 50: if (c == 'a') state++; else if (c == 'd') state = c - 'd'; break;
        default: state = c == 'e' ? 9 : 0;
        }
        trail = trail * 5 + state;
    }
    return trail;
}

__attribute__((noinline)) static int late(int state, int rounds) {
    int trail = 0;
    while (rounds--) {
        int old = state;
        state = 2;
        switch (old) {
        case 0: trail += 1; state = 1; break;
        case 1: trail += 10; break;
        case 2: trail += 100; state = 0; break;
        }
    }
    return trail;
}

int main(void) {
    CHECK(scan("ab,xcxaadbca", -1) == 39451095 && scan("xbcxxa.b", 7) == 13115);
    CHECK(scan("ea", 7) == 9 && scan("abc", 2) == 62);
    CHECK(late(0, 7) == 223 && late(5, 2) == 100);
    return 0;
}
