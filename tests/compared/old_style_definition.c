/* Parameters that are declared after the list arrive promoted, unless a prototype says otherwise. */
#include <stdio.h>

struct pair { double x; int n; };

static double scaled(by, letter, count, names)
float by;
char letter;
char *names[];
{
    return by * count + letter + names[1][0];
}

float half(float);
float half(x) float x; { return x / 2; }

long widened(int, double);
long widened(c, x) register short c; const float x; { return c + x; }

int last(n, rows, pair, f) int n, rows[][n], f(); struct pair pair; {
    return f(rows[1][n - 1] + pair.n);
}

twice(n) { return 2 * n; }

int (*chosen(which))() unsigned char which; { return which ? 0 : twice; }

main(argc, argv) char **argv; {
    char *names[] = {"a", "b"};
    int rows[2][3] = {{0}, {1, 2, 3}};
    printf("%g %g\n", scaled(0.5f, 'A' + 256, 4, names), half(3));
    printf("%ld %d\n", widened(65537, 2.5), last(3, rows, (struct pair){1, 4}, chosen(256)));
    return argc - 1;
}
