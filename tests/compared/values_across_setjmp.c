#include <setjmp.h>
#include <stdio.h>
static jmp_buf outer, inner;
static int global = 1;
static void leave(jmp_buf to, int value) { longjmp(to, value); }
static int run(int a, int b) {
    volatile int tries = 0;
    int before = a * b + global;
    global = 5;
    switch (setjmp(outer)) {
    case 0: global = 6; break;
    case 1: tries += 10; break;
    case 2: tries += 100; break;
    case 3: tries += 1000; break;
    case 4: return tries + before + a * b + global;
    }
    for (volatile int i = 0; i < 3; i++) {
        if (setjmp(inner) == 0) {
            global += a * b;
            leave(inner, 1);
        }
        printf("%d %d %d\n", global, a * b, before);
    }
    tries++;
    leave(outer, tries % 10);
    return -1;
}
int main(void) { printf("%d\n", run(6, 7)); }
