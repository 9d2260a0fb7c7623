// gcc's two families of atomic builtins, in one thread.
#include "check.h"
#define ORDER __ATOMIC_SEQ_CST

int main(void) {
  int n = 5, expected = 4, other = 9, room;
  CHECK(__atomic_fetch_add(&n, 2, ORDER) == 5 && __atomic_sub_fetch(&n, 1, ORDER) == 6);
  CHECK(__atomic_nand_fetch(&n, 3, ORDER) == ~2 && __sync_fetch_and_and(&n, 15) == ~2);
  CHECK(__sync_xor_and_fetch(&n, 1) == 12 && __sync_or_and_fetch(&n, 1) == 13);
  CHECK(!__atomic_compare_exchange_n(&n, &expected, 1, 0, ORDER, ORDER) && expected == 13);
  CHECK(__atomic_compare_exchange(&n, &expected, &other, 1, ORDER, ORDER) && n == 9);
  CHECK(__sync_val_compare_and_swap(&n, 8, 1) == 9 && __sync_bool_compare_and_swap(&n, 9, 1));
  __atomic_exchange(&n, &other, &room, ORDER);
  CHECK(room == 1 && __atomic_exchange_n(&n, other++, ORDER) == 9 && other == 10);
  __atomic_store(&n, &other, ORDER);
  __atomic_load(&n, &room, ORDER);
  CHECK(room == 10 && __sync_lock_test_and_set(&n, 1) == 10);
  __sync_lock_release(&n);
  __sync_synchronize();
  CHECK(__atomic_load_n((const int *)&n, ORDER) == 0);

  // Narrow objects wrap, and their neighbours stay.
  signed char bytes[3] = {1, 127, 1};
  CHECK(__atomic_add_fetch(bytes + 1, 1, ORDER) == -128 && bytes[0] + bytes[2] == 2);
  CHECK(__sync_bool_compare_and_swap(bytes + 1, 128, 0) && !__atomic_test_and_set(bytes + 1, ORDER));
  CHECK(__atomic_test_and_set(bytes + 1, ORDER));
  __atomic_clear(bytes + 1, ORDER);
  CHECK(bytes[1] == 0);

  // These builtins count in bytes.
  int pair[2], *p = pair;
  CHECK(__atomic_add_fetch(&p, sizeof(int), ORDER) == pair + 1);
  __atomic_store_n(&p, 0, ORDER);
  double zero = -0.0, plus = 0.0, one = 1;
  CHECK(!p && !__atomic_compare_exchange(&zero, &plus, &one, 0, ORDER, ORDER));
  CHECK(__atomic_compare_exchange(&zero, &plus, &one, 0, ORDER, ORDER) && zero == 1);
  _Static_assert(__atomic_always_lock_free(8, 0) && !__atomic_always_lock_free(16, 0), "");
  return 0;
}
