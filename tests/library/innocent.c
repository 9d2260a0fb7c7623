// Right programs that come close to what `minic run` reports.
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct padded { char c; int n; };
struct mixed { char c; double x; };
struct person { char name[30]; long double weight; short age; };
struct flags { unsigned a : 1, b : 3; int c : 9; unsigned long d : 40; };

static struct padded padded(int n) { struct padded p; p.c = 'p'; p.n = n; return p; }
static struct mixed mixed(struct padded p) { struct mixed m; m.c = p.c; m.x = p.n; return m; }
static struct person older(struct person p) { p.age++; return p; }
static int first(int a, int unused) { return a; }

static int by_age(const void *a, const void *b) {
    return ((const struct person *)a)->age - ((const struct person *)b)->age;
}

static void say(const char *format, ...) {
    va_list list;
    va_start(list, format);
    vprintf(format, list);
    va_end(list);
}

static void copies(void) {
    int unset[1], copy = unset[0];
    say("%d %g\n", first(1, copy), mixed(padded(2)).x);
    struct padded a = padded(3), b = a;
    say("%d\n", memcmp(&a, &b, sizeof a));
    struct person *people = malloc(2 * sizeof *people);
    for (int i = 0; i < 2; i++) {
        strcpy(people[i].name, i ? "Ann" : "Bo");
        people[i].weight = 60;
        people[i].age = 30 - i;
    }
    people = realloc(people, 3 * sizeof *people);
    people[2] = older(people[0]);
    qsort(people, 3, sizeof *people, by_age);
    say("%s %Lg %d\n", people[0].name, people[1].weight, people[2].age);
    FILE *file = fopen("/dev/null", "w");
    fwrite(people, sizeof *people, 3, file);
    fclose(file);
    free(people);
}

static void bits(void) {
    struct flags f;
    f.b = 5;
    f.d = 1;
    f.c = -2;
    f.b++;
    struct flags g = f;
    say("%d %d %lu\n", g.b, g.c, (unsigned long)g.d);
    union { unsigned word; unsigned char low; } u;
    u.low = 7;
    say("%u %d\n", u.word & 0xff, (unsigned char)u.word);
    unsigned garbage[1], x = garbage[0];
    say("%u %u %d\n", x & 0, x * 0, (x | 1) != 0);
    x |= 4;
    x &= ~1u;
    say("%u %u\n", x & 5, x << 31);
}

static void strings(void) {
    char half[20], other[20];
    half[0] = 'h';
    half[1] = 'i';
    say("%.2s %d %d\n", half, strncmp(half, "hi", 2), memchr(half, 'i', 20) != 0);
    half[2] = 0;
    memcpy(other, half, sizeof half);
    strcat(other, "42");
    say("%s %zu %d %d\n", other, strlen(half), strcmp(half, other) < 0, atoi(other + 2));
}

static void blocks(int n) {
    switch (n) {
        int skipped[2];
    case 1:
        skipped[1] = 4;
        say("%d\n", skipped[1]);
    }
    goto inside;
    {
        int *seen;
    inside:
        seen = NULL;
    again:
        if (seen) {
            say("%d\n", *seen);
            return;
        }
        int later = 0;
        for (int i = 0; i < 3; i++) {
            int *literal = (int[]){i, i};
            if (i == 1)
                continue;
            later += ({ int inner[1] = {literal[1]}; inner[0]; });
        }
        seen = &later;
        goto again;
    }
}

struct flexible { int count; int items[]; };
struct trailing { int count; struct { char text[1]; } last; };
struct outer { int before[2]; struct padded inner; int after; };

static void arrays(int n) {
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}}, wide[n][n + 1], sum = 0;
    for (int *p = &grid[0][0]; p < &grid[1][3]; p++)
        sum += *p;
    for (size_t i = 0; i < sizeof grid; i++)
        sum += ((char *)grid)[i];
    int *flat = grid[0];
    wide[n - 1][n] = flat[5] + (&grid[0])[1][2];
    say("%d %d\n", sum, wide[n - 1][n]);
    struct flexible *f = malloc(sizeof *f + 8 * sizeof(int));
    struct trailing *t = malloc(sizeof *t + 20);
    f->items[7] = 7;
    strcpy(t->last.text, "a longer text");
    say("%d %c %s\n", f->items[7], t->last.text[9], t->last.text);
    free(f);
    free(t);
    struct outer o;
    memset(o.before, 1, sizeof o);
    char *inner = (char *)&o.inner;
    say("%d\n", ((struct outer *)(inner - offsetof(struct outer, inner)))->after);
}

int main(void) {
    copies();
    bits();
    strings();
    blocks(1);
    arrays(2);
}
