/* Under a strict standard, a program may use the names of POSIX for itself, unless it asks for them. */
#if !defined __STRICT_ANSI__ || defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE || \
    defined _DEFAULT_SOURCE || defined _GNU_SOURCE
#define __WITH_POSIX 1
#endif
