//! Random programs of small functions that are inlined, or call themselves.
//!
//! They pass structs by value, read unions at several widths, and put numbers together from bytes
//! and shifts, often almost but not quite as a rotation or one load would.
use super::Random;

const PRELUDE: &str = "#include <stdio.h>
#include <string.h>
typedef unsigned long U;
typedef union { U w; unsigned h[2]; unsigned short q[4]; double d; float f[2]; } Word;
unsigned char bytes[32];
volatile unsigned start = 0x9e3779b9;
U h;
static void see(U n) { h = h * 31 + n + (h >> 40); }
";

/// A member's declaration and how it is read, with `#` for its name.
const MEMBERS: &[(&str, &str)] = &[
    ("signed char #", "#"),
    ("unsigned short #", "#"),
    ("int #", "#"),
    ("int #", "#"),
    ("long #", "#"),
    ("float #", "#"),
    ("float #", "#"),
    ("double #", "#"),
    ("double #", "#"),
    ("long double #", "#"),
    ("int # : 9", "#"),
    ("struct { float in; } #", "#.in"),
    ("short #[1]", "#[0]"),
];

/// Statements about the numbers `x` and `y`. Each `$` is a number from 0 to 3.
const STEPS: &[&str] = &[
    "x = x << 8 * $ | x >> (32 - 8 * $ & 31);",
    "x = x << 7 ^ x >> 24 + $;",
    "y = (y >> 13) + (y << 49 + $);",
    "x = x << (y & 31) | x >> (-y & 31);",
    "y = y >> (x & 63) | y << (64 - $ - x & 63);",
    "x = x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 8 * $;",
    "x = (unsigned short)(x >> 8 * $) | (unsigned)(y >> 8 * $) << 16;",
    "y = (unsigned)y | y >> 32 << 16 * $;",
    "x += p[$] | p[$] << 8;",
    "x += (signed char)p[$] | p[$] << 8;",
    "x += p[1] | p[2] << 8 | p[3] << 16 | (unsigned)p[2 + $] << 24;",
    "y += (short)(p[$] << 8 | p[$]);",
    "{ unsigned low = p[0]; bytes[$] = x; x += low | p[1] << 8; }",
    "for (int i = 0; i < 5 + $; i++) y = y << 8 | p[i];",
    "memcpy(&x, p + $, 4), x = (unsigned char)(x >> 8 * $) + y;",
    "{ Word u = {y}; u.q[$] = x; y = u.w + u.h[$ & 1]; }",
    "{ Word u; u.d = x; u.h[0] ^= $; y += u.q[$] + (U)u.d; }",
    "{ Word u = {y}; u.f[$ & 1] = x & 255; y ^= u.w >> 8 * $; }",
    "if (x & 1) x = x * y + $; else y = x * y + $; y ^= x * y;",
    "if (y & 2) x += $, y = y / (x | 1); else y = y / (x | 1) + $;",
    "if (x < (unsigned)y) x = y + $; else y = x - $;",
    "{ unsigned z = y; if (x > z) { unsigned old = x; x = z; z = old; } else z++; y += z; }",
    "if (x & 8) x += $, y ^= x; else y = x;",
    "{ int k = $; if (x & 4) k = $; else if (y & 1) k = $; y += k; }",
    "{ int k = $ & 1; for (int i = 0; i < (x & 3); i++) see(k), k = $ & 1; }",
];

/// How a recursive function goes on. `@` is a call of itself.
const ENDINGS: &[&str] = &[
    "return @;",
    "return x + @;",
    "return @ * (y | 1);",
    "{ U r = @; return r + @; }",
    "return y - @;",
    "return (unsigned)@ + n / 3;",
    "{ U r = @; return r + h; }",
    "{ U r = @; y += $; return r * y; }",
    "{ see(@); return @; }",
];

const TYPES: usize = 5;
const FUNCTIONS: usize = 4;

pub fn program(seed: u64) -> String {
    let mut writer = Writer { random: Random(seed), members: Vec::new() };
    let mut text = PRELUDE.to_owned();
    let mut main = String::new();
    for number in 0..TYPES {
        let mut topic = writer.record();
        for function in 0..FUNCTIONS {
            topic += &writer.by_value(function);
        }
        topic += &(writer.user() + &writer.recursive());
        text += &topic.replace('`', &number.to_string());
        main += &format!("use{number}(start * i, h, bytes + i); see(down{number}(i, start, h));\n");
        main += "printf(\"%lx\\n\", h);\n";
    }
    text + "int main(void) {\nfor (int i = 0; i < 32; i++) bytes[i] = start >> i ^ i * 37;\n"
        + &format!("for (int i = 0; i < 6; i++) {{\n{main}}}\n}}\n")
}

/// In its text, a backquote stands for the number of the struct.
struct Writer {
    random: Random,
    /// How each member of the struct is read.
    members: Vec<String>,
}

impl Writer {
    fn filled(&mut self, templates: &[&str]) -> String {
        let mut text = self.random.pick(templates).to_owned();
        while text.contains('$') {
            text = text.replacen('$', &self.random.below(4).to_string(), 1);
        }
        text + "\n"
    }

    fn record(&mut self) -> String {
        self.members.clear();
        let mut text = String::new();
        let most = self.random.pick(&[3, 3, 9]);
        for index in 0..1 + self.random.below(most) {
            let (declaration, read) = self.random.pick(MEMBERS);
            text += &(declaration.replace('#', &format!("m{index}")) + "; ");
            self.members.push(read.replace('#', &format!("m{index}")));
        }
        let packed = if self.random.one_in(8) { "__attribute__((packed))" } else { "" };
        format!("typedef struct {packed} {{ {text}}} S`;\nS` kept`[2];\n")
    }

    fn member(&mut self) -> String {
        format!("{}.{}", self.random.pick(&["a", "b"]), self.random.pick(&self.members))
    }

    /// A struct, which may come from one of the first so many `functions`.
    fn whole(&mut self, functions: usize) -> String {
        if functions > 0 && self.random.one_in(2) {
            let callee = self.random.below(functions);
            return format!("f`_{callee}({}, x + 1, {})", self.whole(callee), self.whole(0));
        }
        self.random.pick(&["a", "a", "b", "b", "kept`[x & 1]", "(x & 2 ? a : b)", "(S`){0}"]).into()
    }

    /// Changes the struct `a` or `b`. Every member stays a small whole number.
    fn change(&mut self, functions: usize) -> String {
        match self.random.below(6) {
            0 => format!("if (x & 1) {}", self.change(functions)),
            1 | 2 => format!("{} = {};\n", self.random.pick(&["a", "b"]), self.whole(functions)),
            _ => {
                format!("{} = (int)((long){} * 3 + x & 127) - 60;\n", self.member(), self.member())
            }
        }
    }

    fn by_value(&mut self, number: usize) -> String {
        let mut body = self.change(number) + &self.change(number);
        if self.random.one_in(3) {
            body += &format!("if ({} > 0) return {};\n", self.member(), self.whole(0));
        }
        let linkage = self.random.pick(&["static", "static inline", "__attribute__((noinline))"]);
        let result = self.whole(number);
        format!("{linkage} S` f`_{number}(S` a, unsigned x, S` b) {{\n{body}return {result};\n}}\n")
    }

    fn user(&mut self) -> String {
        let mut body = String::new();
        for _ in 0..5 {
            body += &(self.filled(STEPS) + &self.change(FUNCTIONS) + "see(x ^ y);\n");
        }
        let seen: String = self.members.iter().map(|it| format!("see((long)a.{it});")).collect();
        format!(
            "void use`(unsigned x, U y, unsigned char *p) {{\nS` a = kept`[0], b = kept`[1];
            for (int round = 0; round < 2 + (start & 1); round++) {{\n{body}{seen}\n}}
            kept`[x & 1] = b;\n}}\n"
        )
    }

    fn recursive(&mut self) -> String {
        let call =
            self.filled(&["down`(n - 1, y, x)", "down`(n - 1, x + $, y)", "down`(n / 2, x, x)"]);
        let [one, other] = [(); 2].map(|_| self.filled(ENDINGS).replace('@', call.trim()));
        let body = format!("if (x & 1) {one}{other}");
        format!("U down`(int n, unsigned x, U y) {{\nif (n == 0) return x ^ y;\n{body}}}\n")
    }
}
