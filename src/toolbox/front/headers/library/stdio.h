#pragma once
#include <features.h>
#include <stddef.h>

typedef struct _IO_FILE FILE;
typedef struct {
  long __offset;
  int __state[2];
} fpos_t;

#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define FOPEN_MAX 16
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

int printf(const char *, ...), vprintf(const char *, __builtin_va_list);
int fprintf(FILE *, const char *, ...), vfprintf(FILE *, const char *, __builtin_va_list);
int sprintf(char *, const char *, ...), vsprintf(char *, const char *, __builtin_va_list);
int snprintf(char *, size_t, const char *, ...);
int vsnprintf(char *, size_t, const char *, __builtin_va_list);
int scanf(const char *, ...), vscanf(const char *, __builtin_va_list);
int fscanf(FILE *, const char *, ...), vfscanf(FILE *, const char *, __builtin_va_list);
int sscanf(const char *, const char *, ...), vsscanf(const char *, const char *, __builtin_va_list);

int putchar(int), putc(int, FILE *), fputc(int, FILE *);
int getchar(void), getc(FILE *), fgetc(FILE *), ungetc(int, FILE *);
int puts(const char *), fputs(const char *, FILE *);
char *fgets(char *, int, FILE *);
size_t fread(void *, size_t, size_t, FILE *), fwrite(const void *, size_t, size_t, FILE *);
void perror(const char *);

FILE *fopen(const char *, const char *), *freopen(const char *, const char *, FILE *), *tmpfile(void);
int fclose(FILE *), fflush(FILE *), feof(FILE *), ferror(FILE *);
void clearerr(FILE *), rewind(FILE *), setbuf(FILE *, char *);
int setvbuf(FILE *, char *, int, size_t);
int fseek(FILE *, long, int), fgetpos(FILE *, fpos_t *), fsetpos(FILE *, const fpos_t *);
long ftell(FILE *);
int remove(const char *), rename(const char *, const char *);

#ifdef __WITH_POSIX
typedef long ssize_t, off_t;
typedef __builtin_va_list va_list;
ssize_t getline(char **, size_t *, FILE *), getdelim(char **, size_t *, int, FILE *);
int fileno(FILE *), fseeko(FILE *, off_t, int);
off_t ftello(FILE *);
int putchar_unlocked(int), putc_unlocked(int, FILE *), getchar_unlocked(void), getc_unlocked(FILE *);
#endif
