/* With _FILE_OFFSET_BITS=64, the C library's <glob.h> renames its functions in a way that only gcc
   has. On x86-64 both names are the same function, so the first will do. */
#define __REDIRECT_NTH(name, params, other) name params
#define __REDIRECT_NTHNL(name, params, other) name params
#include_next <glob.h>
#undef __REDIRECT_NTH
#undef __REDIRECT_NTHNL
