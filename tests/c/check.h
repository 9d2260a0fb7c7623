// A failed check prints itself and ends the program.
int printf(const char *, ...);
void exit(int);

#define CHECK(condition) \
  ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))
