// GNU's spellings of keywords are no macros, before or after a system header.
#define inline
#include <stdio.h>
#if defined __inline || defined __restrict || defined __typeof__ || defined __FUNCTION__
#error a keyword is a macro
#endif
#undef __extension__
__extension__ struct pair { __extension__ long long a; __volatile__ int b; };
static __inline int first(__const int *__restrict p) { return __extension__ *p; }
int main(void) {
  __extension__ __typeof(1L) n = __alignof__(struct pair);
  __extension__ ({ n++; });
  printf("%s %ld %d\n", __FUNCTION__, n, first(&(int){4}));
}
