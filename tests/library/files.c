// Files and their numbers. What this prints must be the same when it is compiled.
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define SHOW(call) (errno = 0, show(#call, call))

static void show(const char *call, long result)
{
    printf("%s = %ld, errno %d\n", call, result, errno);
}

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

static void standard_files(void)
{
    char text[8];
    SHOW(read(0, text, sizeof text));
    SHOW(write(1, text, sizeof text));
    SHOW(write(2, "", 0));
    SHOW(write(99, "a", 1));
    SHOW(read(-1, text, 1));
    SHOW(close(0));
    SHOW(close(0));
    SHOW(read(0, text, 1));
}

int main(void)
{
    numbers();
    temporaries();
    standard_files();
    remove("first");
    remove("second");
}
