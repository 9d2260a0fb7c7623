#pragma once

typedef struct __jmp_buf_tag {
  long __words[25];
} jmp_buf[1], sigjmp_buf[1];

int _setjmp(jmp_buf), __sigsetjmp(sigjmp_buf, int);
_Noreturn void longjmp(jmp_buf, int), siglongjmp(sigjmp_buf, int);
#define setjmp(buffer) _setjmp(buffer)
#define sigsetjmp(buffer, saves_mask) __sigsetjmp(buffer, saves_mask)
