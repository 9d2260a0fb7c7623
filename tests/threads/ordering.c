// Two threads meet in each round, and then race.
#include <pthread.h>
#include <stdatomic.h>

enum { ROUNDS = 20000 };
static atomic_int arrived[2], flags[2][ROUNDS], ready;
static int saw[2][ROUNDS], message;

// Each raises its flag and looks at the other's. Without a fence, both might see none.
static void race(int me) {
  for (int round = 0; round < ROUNDS; round++) {
    arrived[me] = round + 1;
    for (int spins = 0; arrived[!me] <= round; spins++)
      if (spins > 1000)
        sched_yield();
    flags[me][round] = 1;
    saw[me][round] = flags[!me][round];
  }
}

static void *other(void *unused) {
  while (ready != 1)
    ;
  message = 42;
  ready = 2;
  race(1);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, 0, other, 0);
  // The read after the wait must not reuse this one.
  int before = message;
  ready = 1;
  while (ready != 2)
    ;
  int wrong = before != 0 || message != 42;
  race(0);
  pthread_join(thread, 0);
  for (int round = 0; round < ROUNDS; round++)
    wrong |= !saw[0][round] && !saw[1][round];
  return wrong;
}
