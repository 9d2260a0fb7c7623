// Files and their numbers. What this prints must be the same when it is compiled.
#include <errno.h>
#include <fcntl.h>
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

static void opened_files(void)
{
    char text[8] = "";
    int file;
    SHOW(open("absent", O_RDONLY));
    SHOW(open("first", O_WRONLY | O_CREAT | O_EXCL, 0644));
    SHOW(file = open("first", O_RDWR | O_CREAT | O_TRUNC | O_APPEND, 0666));
    SHOW(write(file, "abc", 3));
    SHOW(lseek(file, 0, SEEK_SET));
    SHOW(write(file, "de", 2));
    SHOW(lseek(file, -4, SEEK_END));
    SHOW(read(file, text, 7));
    SHOW(read(file, text, 7));
    SHOW(lseek(file, -9, SEEK_CUR));
    SHOW(lseek(file, 0, 77));
    SHOW(lseek(1, 0, SEEK_CUR));
    SHOW(write(open("first", O_RDONLY | O_APPEND), "a", 1));
    SHOW(read(open(".", O_RDONLY), text, 1));
    puts(text);
    // The lowest free number is taken, and stderr goes wherever number 2 does.
    close(2);
    SHOW(open("first", O_WRONLY | O_TRUNC));
    fputs("moved!", stderr);
    SHOW(lseek(file, 0, SEEK_END));
}

int main(void)
{
    numbers();
    temporaries();
    standard_files();
    opened_files();
    remove("first");
    remove("second");
}
