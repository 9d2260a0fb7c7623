#!/usr/bin/env bash
# Compiles each snippet, runs it and compares its exit status. Arguments are passed to minic.
set -eu
minic=${MINIC:-./minic}
flags=("$@")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

try() {
  local expected=$1 input=$2 actual=0
  "$minic" "${flags[@]}" "$input" >"$work/tmp.s"
  cc -Wa,--fatal-warnings -Wl,--fatal-warnings -o "$work/tmp" "$work/tmp.s"
  "$work/tmp" || actual=$?
  if [ "$actual" != "$expected" ]; then
    echo "$input => $expected expected, but got $actual" >&2
    exit 1
  fi
  echo "$input => $actual"
}

try 0 '0'
try 42 '42'
try 6 '1+2+3'
try 21 '5+20-4'
try 5 '10-3-2'
try 41 ' 12 + 34 - 5 '
try 3 '1 /* one */ + 2 // two'
try 153 '1+2+3+4+5+6+7+8+9+10+11+12+13+14+15+16+17'

# Parentheses and spills
try 9 '10-(3-2)'
try 55 '1+(2+(3+(4+(5+(6+(7+(8+(9+10))))))))'
try 201 "$(printf '1+(%.0s' {1..200})1$(printf ')%.0s' {1..200})"

# Operators
try 47 '5+6*7'
try 4 '(3+5)/2'
try 255 '(0-7)%3'
try 252 '(0-16)>>2'
try 14 '1<<3|7&6^2|2'
try 1 '(65536*65536+7)/7'
try 1 '-1+2'
try 5 '~-6'
try 2 '!0+!7+!!7'
try 3 '(-1<0)+(2<=2)+(1>2)+(3>=4)+(5==5)+(5!=5)'

# Constants
try 44 '0x1F + 010 + 0b101'
try 107 "'a' + '\\n'"
try 1 "'\\377' == -1"
try 1 "L'é' == u'\\u00e9'"

# Variables and control flow
try 21 '(1+2)*(3+4)'
try 8 'int a = 3, b = 5; a + b'
try 6 'int a; int b; a = b = 3; return a + b; 9'
try 2 'int x = 2; { int x = 3; x = 4; } x'
try 0 'int unused = 7;'
try 55 'int a=1, b=2, c=3, d=4, e=5, f=6, g=7, h=8, i=9, j=10; j+i+h+g+f+e+d+c+b+a'
try 3 'if (0) return 2; return 3;'
try 2 'int x = 5; if (x < 3) x = 1; else if (x == 5) x = 2; else x = 3; x'
try 4 'int x = 4; if (x) if (!x) x = 1; else ; else x = 2; x'
try 9 'int a = 4, b = 5, c = 6; if (a < b) c = a + b; else c = c * 2; c'
try 55 'int sum = 0; for (int i = 1; i <= 10; i = i + 1) sum = sum + i; sum'
try 64 'int n = 1, limit = 50; while (n < limit) { int twice = n * 2; n = twice; } n'
try 9 'int i = 0, odd = 0; do { i = i + 1; if (i % 2 == 0) continue; odd = odd + i; } while (i < 6); odd'
try 7 'int i = 0; for (;;) { if (i == 7) break; i = i + 1; } i'
try 2 'int x = 0; 0 && (x = 5); 1 || (x = 6); x + (2 && 3) + (0 || 4) + (0 && 1)'
try 5 'int x = 0; x ? 1 : x + 1 ? (x = 2, 5) : 7'
try 23 'int x = 2; int y = x++; y * 10 + x'
try 4 'int x = 9; x -= 2; x *= 3; x /= 2; x %= 7; x <<= 3; x |= 5; x &= 13; x ^= 7; x >>= 1; --x'

# Functions
try 7 'int unused(int a, int b) { return a; } int main() { return 7; }'
try 1 'int main(int argc) { return argc; }'
try 0 'int main() { }'
try 55 'int fib(int n) { return n < 2 ? n : fib(n-1) + fib(n-2); } int main() { return fib(10); }'
try 3 'int sub(int a, int b) { return a-b; } int swap(int a, int b) { return sub(b, a); }
  int main() { return swap(2, 5); }'
try 87 'int f(int a, int b, int c, int d, int e, int f, int g, int h) { return h*10 + g + a - 1; }
  int main() { return f(1, 2, 3, 4, 5, 6, 7, f(1, 0, 0, 0, 0, 0, 8, 0)); }'
try 5 'int abs(int n); int main() { return abs(-5); }'
try 57 'int id(int n) { return n; }
  int main() { int a=1, b=2, c=3, d=4, e=5, f=6;
    for (int i = 0; i < 3; i++) { a+=b; b+=1; c+=d; d+=1; e+=f; if (i == 1) f = id(f); f-=f/6; }
    return a+b+c+d+e+f-9; }'

# Integer types
try 1 '-1 > 0u'
try 0 '-1L > 0u'
try 1 '4294967296 >> 32'
try 1 '0xffffffff + 1 == 0'
try 127 '-1u / 2 >> 24'
try 44 'unsigned char c = 300; c'
try 1 'signed char c = 200; c < 0'
try 1 '_Bool b = 256; b'
try 8 'long unsigned int long n; int x = sizeof n; x'
try 255 'int x = (unsigned short)-1 >> 8; x'
try 8 'int size = sizeof(int (*)(char, ...)); size'
try 3 'typedef unsigned char byte; static byte low(long n) { return n; } void nothing(void) {}
  int main(void) { nothing(); return low(0x100000003); }'
try 5 'typedef int T; { long T = 5; return T; }'
try 3 'typedef int (F)(int); typedef int (F)(int); struct { char (F)[3]; } s; sizeof s.F'

# Memory
try 7 'volatile char c = 3; c += 4; c'
try 9 'int f(volatile int a, int b) { return a + b; } int main() { return f(4, 5); }'
try 5 'int x = 3, *p = &x, **pp = &p; **pp += 2; x'
try 3 'long a, *p = &a; (p + 5) - (2 + p)'
try 1 'int x, *p = 0; void *v = &x; !p && v != p && (p ? p : v) == &x'
try 7 'int abs(int); int twice(int n) { return 2 * n; }
  int main() { int (*f)(int) = abs, (*g)(int) = &twice; return f(-3) + (*g)(2); }'
try 11 'int bump(int *p) { *p = 10; return 1; } int main() { int x = 0; x += bump(&x); return x; }'
try 4 'int missing(void); int *p = 1 - 1; if (sizeof p < 8 && missing()) return 3; 4'
try 30 'int a[5], sum = 0; for (int i = 0; i < 5; i++) a[i] = i * i; for (int *p = a; p < a + 5;) sum += *p++; sum'
try 29 'int m[2][1 + 2]; m[1][2] = 5; 2[*(m + 1)] + sizeof m'
try 12 'int x, x = 5, a[3], *p = &a[1]; int main() { *p = 7; return x + a[1]; }'
try 13 'int next(void) { static int n = 10; return ++n; } int main() { next(); next(); return next(); }'
try 1 'extern char **environ; int main() { return environ != 0; }'
try 8 'extern int (*p)[2]; int (*p)[]; int main() { return sizeof *p; }'
try 3 'static int alloca(int n) { return n + 1; } int main() { return alloca(2); }'
try 98 '"abc"[1]'
try 6 'int size = sizeof "ab" "c\0d"; size'
try 5 'int printf(const char *, ...); printf("%s%d\n", "hi ", 2)'
try 12 'int size = sizeof L"é" "\x100"; size'
try 16 'enum colour { RED, GREEN = 5, BLUE, } c = BLUE; int a[GREEN + 1]; RED + c + sizeof a / 4 + sizeof c'
try 1 'enum { LOW = -1 } s = LOW; enum { HIGH = 1 } u = -1; s < 0 && u > 0'

# Jumps
try 5 'int i = 0; again: if (++i < 5) goto again; goto end; i = 9; end: i'
try 3 'int i = 2; goto inside; while (i < 3) { i = 7; inside: i++; } i'
try 4 'int n = 1; switch (n) { case 1: int twice = 2 * n; n = twice; default: } last: int m = n; m * n'

echo OK
