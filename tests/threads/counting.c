// Four threads update the same objects. Without a lock on the bus, some updates would be lost.
#include <pthread.h>
#include <stdatomic.h>

enum { THREADS = 4, ROUNDS = 200000 };
static atomic_long total;
static _Atomic unsigned char low;
static _Atomic double real;
static int by_builtin, by_swap, guarded;
static atomic_flag lock = ATOMIC_FLAG_INIT;

static inline void relax(void) {
  __asm__("pause");
  asm volatile("pause" ::: "memory");
  sched_yield();
}

static void *work(void *unused) {
  for (int i = 0; i < ROUNDS; i++) {
    total += 2;
    atomic_fetch_add_explicit(&low, 1, memory_order_relaxed);
    real++;
    __sync_fetch_and_add(&by_builtin, 1);
    int seen = 0;
    while (!__atomic_compare_exchange_n(&by_swap, &seen, seen + 1, 1, 5, 5))
      ;
    // A plain variable, which only the lock protects. Kept in a register, it would lose updates.
    if (i % 64 == 0) {
      while (atomic_flag_test_and_set(&lock))
        relax();
      guarded++;
      atomic_flag_clear(&lock);
    }
  }
  return unused;
}

int main(void) {
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++)
    pthread_create(&threads[i], 0, work, 0);
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], 0);
  long all = THREADS * ROUNDS;
  return total != 2 * all || low != all % 256 || real != all || by_builtin != all ||
         by_swap != all || guarded != all / 64;
}
