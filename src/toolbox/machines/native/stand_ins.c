// glibc has these only in an archive, for a linker to copy into each program.

int __cxa_atexit(void (*)(void), void *argument, void *library);
int __cxa_at_quick_exit(void (*)(void), void *library);
int __register_atfork(void (*)(void), void (*)(void), void (*)(void), void *library);

int atexit(void (*handler)(void)) {
  return __cxa_atexit(handler, 0, 0);
}

int at_quick_exit(void (*handler)(void)) {
  return __cxa_at_quick_exit(handler, 0);
}

int pthread_atfork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
  return __register_atfork(before, in_parent, in_child, 0);
}

// The loader's own would want a table of libraries. Here the word is the distance from the thread's
// block, whose address glibc also uses for the thread's name.
char *pthread_self(void);

char *__tls_get_addr(long *distance) {
  return pthread_self() + *distance;
}
