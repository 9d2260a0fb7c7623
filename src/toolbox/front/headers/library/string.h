#pragma once
#include <features.h>
#include <stddef.h>

void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t), *memchr(const void *, int, size_t);
int memcmp(const void *, const void *, size_t);

size_t strlen(const char *), strspn(const char *, const char *), strcspn(const char *, const char *);
char *strcpy(char *, const char *), *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *), *strncat(char *, const char *, size_t);
int strcmp(const char *, const char *), strncmp(const char *, const char *, size_t);
int strcoll(const char *, const char *);
char *strchr(const char *, int), *strrchr(const char *, int);
char *strstr(const char *, const char *), *strpbrk(const char *, const char *);
char *strtok(char *, const char *), *strerror(int);

#ifdef __WITH_POSIX
#include <strings.h>
size_t strnlen(const char *, size_t);
char *strdup(const char *), *strndup(const char *, size_t);
char *stpcpy(char *, const char *), *strtok_r(char *, const char *, char **);
#endif
