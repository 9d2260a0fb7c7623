// Strings, characters, mathematics, sorting and random numbers.
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void strings(void) {
  char text[24], *copy = strdup(",a,b,,c");
  strncat(strcat(strcpy(text, "hello"), ", "), "worlds", 5);
  memmove(text + 1, text, 3);
  printf("%s %s %s %s %s\n", text, strchr(text, 'o'), strrchr(text, 'o'), strstr(text, "wor"), strpbrk(text, " ,"));
  printf("%d %d %d\n", !strchr(text, 'z'), !strstr(text, "worlds"), !memchr(text, 'w', 3));
  printf("%zu %zu %zu\n", strspn(text, "eh"), strcspn(text, "w"), strnlen(text, 4));
  printf("%d %d %d %d\n", strcmp(text, "hi") < 0, strncmp(text, "hhx", 2), strcasecmp("aB", "Ab"), memcmp(text, "ha", 2) > 0);
  for (char *word = strtok(copy, ","); word; word = strtok(NULL, ",")) puts(word);
  printf("%s %d %s\n", strncpy(text, "ab", 4), text[3], strerror(ENOENT));
  copy = realloc(copy, 100);
  printf("%s %d\n", copy, !calloc(-1, 2));
  free(copy);
}

static void characters(void) {
  for (int c = -2; c < 130; c++)
    printf("%d %d %d %d %d %d %d %d %d %d %d %d %d %d\n", isalpha(c), isdigit(c), isspace(c), isupper(c), islower(c), ispunct(c),
           isprint(c), isgraph(c), (isalnum)(c), (iscntrl)(c), (isxdigit)(c), (isblank)(c), toupper(c), tolower(c));
}

static void mathematics(void) {
  double whole, x = 2.5;
  int power;
  printf("%a %a %a %a %a %a\n", sqrt(x), pow(x, 0.3), sin(x), atan2(1, x), log(x), expf(x));
  printf("%g %g %g %g %ld %g\n", floor(-x), round(x), rint(x), fmod(-7, x), lround(-x), ldexp(x, -1070));
  double fraction = modf(-x, &whole), mantissa = frexp(x, &power);
  printf("%g %g %g %d %Lg\n", fraction, whole, mantissa, power, fabsl(-0.1L));
  printf("%d %d %d %d %d\n", !!isnan(sqrt(-x)), isinf(log(0)), !!signbit(-0.0), !!isfinite(1.0L), fpclassify(1e-40f));
}

static jmp_buf out;
static int by_tens(const void *a, const void *b) { return *(int *)a / 10 - *(int *)b / 10; }
static int give_up(const void *a, const void *b) { longjmp(out, 1); }

int main(void) {
  strings();
  characters();
  mathematics();
  int numbers[20], key = 35;
  for (int i = 0; i < 20; i++) numbers[i] = rand() % 10 + i * 7 % 20 * 10;
  if (!setjmp(out)) qsort(numbers, 20, sizeof(int), give_up);
  qsort(numbers, 20, sizeof(int), by_tens);
  for (int i = 0; i < 20; i++) printf("%d ", numbers[i]);
  srand(4000000000u);
  printf("%d %d\n", *(int *)bsearch(&key, numbers, 20, sizeof(int), by_tens), rand());
  printf("%d %d %ld %d\n", div(-7, 2).quot, div(-7, 2).rem, ldiv(9, 4).rem, abs(-3));
}
