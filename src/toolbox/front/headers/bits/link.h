/* The C library's <bits/link.h> describes saved registers with a vector of floats and a 128-bit
   integer. minic has neither, but only their size and alignment matter there. */
#ifndef __minic_link_h
#define __minic_link_h
struct __minic_sixteen_bytes { _Alignas(16) unsigned char __bytes[16]; };
#define float struct __minic_sixteen_bytes
#define __int128_t struct __minic_sixteen_bytes
#define __mode__(vector)
#pragma push_macro("__GNUC_PREREQ")
#undef __GNUC_PREREQ
#define __GNUC_PREREQ(major, minor) 0
#include_next <bits/link.h>
#pragma pop_macro("__GNUC_PREREQ")
#undef float
#undef __int128_t
#undef __mode__
#endif
