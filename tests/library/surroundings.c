// What a first program asks of the system around it.
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

char *gets(char *);

int main(void) {
    char line[80];
    while (gets(line))
        printf("[%s]\n", line);
    struct timeval now;
    gettimeofday(&now, NULL);
    printf("%d %d %d\n", now.tv_sec > 0, now.tv_usec < 1000000, getpid() > 0);
    printf("%s %d\n", setlocale(LC_ALL, "C"), setlocale(LC_ALL, "no such place") == NULL);
    fflush(stdout);
    printf("%d %d\n", system("echo child; exit 3"), system(NULL) != 0);
    printf("%u %d %d\n", sleep(0), usleep(10), nanosleep(&(struct timespec){0, -1}, NULL));

    FILE *file = fopen("numbers.tmp", "w");
    fputs("4 5\n", file);
    printf("%d\n", freopen("numbers.tmp", "r", file) == file);
    printf("%c\n", fgetc(file));
    fpos_t place;
    fgetpos(file, &place);
    fgets(line, sizeof line, file);
    printf("%d\n", fsetpos(file, &place));
    printf("%ld\n", ftell(file));
    fclose(file);
    int a, b;
    freopen("numbers.tmp", "r", stdin);
    if (scanf("%d%d", &a, &b) == 2)
        printf("%d\n", a + b);
    remove("numbers.tmp");
    printf("%d\n", freopen("numbers.tmp", "r", stdin) == NULL);
    printf("%d\n", getchar());
}
