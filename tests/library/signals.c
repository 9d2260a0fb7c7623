// Signals that a program sends itself. What this prints must be the same when it is compiled.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static int depth, count;

static void again(int number)
{
    printf("signal %d at depth %d\n", number, depth++);
    if (++count < 3)
        raise(number);
    depth--;
}

static void leave(int number)
{
    exit(number);
}

int main(void)
{
    printf("%d\n", signal(SIGTERM, again) == SIG_DFL);
    printf("%d\n", raise(SIGTERM));
    printf("%d\n", signal(SIGTERM, SIG_IGN) == again);
    printf("%d %d %d\n", raise(SIGTERM), raise(SIGCHLD), raise(0));
    printf("%d %d\n", signal(SIGKILL, again) == SIG_ERR, raise(65));
    printf("%d\n", errno);
    signal(SIGABRT, leave);
    abort();
}
