// C11's own threads, each with its own copy of some variables.
#include <threads.h>

#if defined __STDC_NO_THREADS__ || defined __STDC_NO_ATOMICS__
#error both are there
#endif

static const char word[] = "word";
static thread_local int mine = 5;
static thread_local _Alignas(64) char buffer[70];
thread_local const char *text = word + 1;
static mtx_t lock;
static int sum;

static int work(void *step) {
  for (int i = 0; i < 1000; i++)
    mine += *(int *)step;
  mtx_lock(&lock);
  sum += mine + buffer[69]++;
  mtx_unlock(&lock);
  return *text++ != 'o' || (unsigned long)buffer % 64;
}

int main(void) {
  int steps[] = {1, 2, 3}, wrong = 0;
  thrd_t threads[3];
  mtx_init(&lock, mtx_plain);
  mine = 100;
  for (int i = 0; i < 3; i++)
    thrd_create(&threads[i], work, &steps[i]);
  for (int i = 0; i < 3; i++) {
    int status;
    thrd_join(threads[i], &status);
    wrong |= status;
  }
  return wrong || sum != 6015 || mine != 100 || *text != 'o';
}
