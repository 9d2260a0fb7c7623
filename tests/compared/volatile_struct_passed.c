// Passing or returning a struct reads its volatile members afresh.
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
struct small { volatile long ticks; } small;
struct big { long ticks, rest[9]; };
volatile struct big big;
static void tick(int signal) { small.ticks++, big.ticks++; }
static long ticks_of(struct small s) { return s.ticks; }
static struct small current(void) { return small; }
int main(void) {
  signal(SIGALRM, tick);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, 0);
  while (ticks_of(small) < 3) {}
  while (current().ticks < 6) {}
  for (struct big copy = big; copy.ticks < 9;) copy = big;
  puts("waited");
}
