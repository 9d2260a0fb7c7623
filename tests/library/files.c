// Files and their numbers. What this prints must be the same when it is compiled.
#include <stdio.h>

static void numbers(void)
{
    FILE *first = fopen("first", "w"), *second = fopen("second", "w");
    int base = fileno(first);
    printf("%d %d %d\n", fileno(stdin), fileno(stderr), fileno(second) - base);
    fclose(first);
    second = freopen("first", "r", second);
    first = fopen("second", "r");
    printf("%d %d\n", fileno(first) - base, fileno(second) - base);
    fclose(first);
    fclose(second);
}

static void temporaries(void)
{
    FILE *one = tmpfile(), *other = tmpfile();
    int n = 0;
    fprintf(one, "%d", 314);
    rewind(one);
    fscanf(one, "%d", &n);
    printf("%d %d\n", n, fgetc(other));
    fclose(one);
    fclose(other);
}

int main(void)
{
    numbers();
    temporaries();
    remove("first");
    remove("second");
}
