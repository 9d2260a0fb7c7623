// Signals that a program sends itself. What this prints must be the same when it is compiled.
#include <errno.h>
#include <setjmp.h>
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

static sigjmp_buf back;

static void jump(int number)
{
    siglongjmp(back, number);
}

static void jump_out_twice(int number, int saves_mask)
{
    signal(number, jump);
    for (volatile int round = 0; round < 2; round++) {
        if (sigsetjmp(back, saves_mask))
            puts("jumped");
        else
            printf("blocked: %d\n", raise(number));
    }
}

int main(void)
{
    printf("%d\n", signal(SIGTERM, again) == SIG_DFL);
    printf("%d\n", raise(SIGTERM));
    printf("%d\n", signal(SIGTERM, SIG_IGN) == again);
    printf("%d %d %d\n", raise(SIGTERM), raise(SIGCHLD), raise(0));
    printf("%d %d\n", signal(SIGKILL, again) == SIG_ERR, raise(65));
    printf("%d\n", errno);
    jump_out_twice(SIGUSR1, 1);
    jump_out_twice(SIGUSR2, 0);
    signal(SIGABRT, leave);
    abort();
}
