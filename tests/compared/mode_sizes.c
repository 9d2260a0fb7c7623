// A mode sets the size of an integer type, and keeps its sign.
#include <fpu_control.h>
#include <link.h>
#include <stdio.h>
typedef int tiny __attribute__((mode(QI)));
typedef unsigned __attribute__((__mode__(__word__))) wide;
enum __attribute__((mode(HI))) small { ONE = 1 };
int main(void) {
  printf("%zu %zu %zu\n", sizeof(fpu_control_t), sizeof(La_x86_64_regs), sizeof(enum small));
  printf("%d %lu\n", (tiny)255, (wide)-1);
}
