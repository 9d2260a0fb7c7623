#pragma once
#include <stddef.h>

int strcasecmp(const char *, const char *), strncasecmp(const char *, const char *, size_t);
char *index(const char *, int), *rindex(const char *, int);
