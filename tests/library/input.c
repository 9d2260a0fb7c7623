// Reading: numbers out of text, standard input, and a file.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static void numbers(void) {
  const char *texts[] = {" 42x", "-0x1fz", "0x", "017", "+", "99999999999999999999", "-1", "1e", "1.5e-3f",
                         ".5", ".", "0x1.8p1", "-Infinity", "nan", "1e999", "0.1"};
  for (int i = 0; i < 16; i++) {
    char *end;
    errno = 0;
    long whole = strtol(texts[i], &end, 0);
    printf("%ld [%s] %d %lu %d ", whole, end, errno, strtoul(texts[i], 0, 16), atoi(texts[i]));
    errno = 0;
    double real = strtod(texts[i], &end);
    printf("%a [%s] %d %a %La\n", real, end, errno, strtof(texts[i], 0), strtold(texts[i], 0));
  }
}

static void scanning(void) {
  int a = 0, b = 0, used = 0;
  short small = 0;
  float f = 0;
  char word[8] = "", rest[16] = "", *line = NULL;
  size_t room = 0;
  int count = scanf("%d%i%f %7[^,],%n", &a, &b, &f, word, &used);
  printf("%d: %d %d %g %s %d\n", count, a, b, f, word, used);
  printf("%d ", scanf("%d", &a));
  ungetc('>', stdin);
  printf("%s", fgets(rest, sizeof rest, stdin));
  for (long length; (length = getline(&line, &room, stdin)) > 0;) printf("%ld %s", length, line);
  printf("%d ", scanf("%d", &a));
  printf("%d\n", feof(stdin));
  count = sscanf("12345 % x]a-c", "%2hd%*d %% %c%[]a-b]", &small, word, rest);
  printf("%d: %d %c %s %d\n", count, small, *word, rest, sscanf(" ", "%s", word));
  free(line);
}

static void files(void) {
  char text[16] = "";
  FILE *file = fopen("scratch.txt", "w+");
  fwrite("one two\n", 2, 4, file);
  printf("%ld ", ftell(file));
  fseek(file, -4, SEEK_END);
  printf("%c ", fgetc(file));
  fseek(file, 0, SEEK_CUR);
  fputc('W', file);
  fclose(file);
  fputs("3", file = fopen("scratch.txt", "a"));
  fclose(file);
  file = fopen("scratch.txt", "r");
  printf("%zu %s ", fread(text, 2, 7, file), text);
  printf("%d ", fputc('x', file));
  rewind(file);
  printf("%d %s\n", fscanf(file, "%s", text), text);
  fclose(file);
  if (remove("scratch.txt") == 0 && !fopen("scratch.txt", "r")) perror("again");
}

int main(void) {
  numbers();
  scanning();
  files();
}
