#include <stdio.h>
struct Cursor { const char *text; int at; unsigned char small; signed char tiny; long sum; };
void scan(struct Cursor *c) {
    while (c->text[c->at]) {
        c->small += 100;
        c->tiny += 100;
        c->sum += c->small * c->tiny;
        if (c->text[c->at++] == ' ')
            c->tiny = -3;
    }
}
// The text may be the cursor itself.
void blank(struct Cursor *c, char *bytes) {
    while (c->at < 12)
        bytes[c->at++] = 40;
}
int main(void) {
    void (*volatile call)(struct Cursor *) = scan;
    struct Cursor c = {"a cursor in a struct"};
    call(&c);
    printf("%d %d %d %ld\n", c.at, c.small, c.tiny, c.sum);
    c.at = 0;
    blank(&c, (char *)&c);
    printf("%d\n", c.at);
}
