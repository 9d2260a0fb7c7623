/* A part with no room uses up the zero of "= {0}". */
#include <stdio.h>

struct empty {};
struct packet { char start[0]; int size; };
struct nested { struct empty none; int size; };

int main(void) {
    struct empty e = {0};
    struct packet a = {0}, b = {0, 5}, c = {{0}, 6};
    static struct nested d = {0}, f = {0, 7};
    struct packet list[] = {0, 1, 0, 2};
    printf("%d %d %d %d %d %zu\n", a.size, b.size, c.size, d.size, f.size, sizeof e);
    printf("%zu %d\n", sizeof list, list[1].size);
    return 0;
}
