//! Random loops that do the same to each element of some arrays, so that they can be vectorised.
//!
//! Each is run for counts round a multiple of the vector, with its arrays at many distances.
use super::Random;

const PRELUDE: &str = "#include <stdio.h>
enum { CELLS = 160 };
#define TRY(T, f) { \\
    unsigned long h = 0; \\
    for (int n = 0; n < 52; n += 1 + n / 20) \\
        for (int far = -18; far <= 18; far++) { \\
            T cells[CELLS], *middle = cells + 40; \\
            for (int i = 0; i < CELLS; i++) cells[i] = (T)((i + n) * 0x9e3779b97f4a7c15 >> 7) / 3; \\
            h += f(middle, middle + far, middle + far * n % 23, n, cells[n]); \\
            for (int i = 0; i < CELLS; i++) h = h * 31 + bits(cells[i]); \\
        } \\
    printf(\"%lx\\n\", h); \\
}
static unsigned long of_integer(unsigned long x) { return x; }
static unsigned long of_float(double x) {
    union { double x; unsigned long bits; } both = {x};
    return x == x ? both.bits : 0;
}
static unsigned least(int x, int y) { return x < y ? x : y; }
#define bits(x) _Generic(x, float: of_float, double: of_float, default: of_integer)(x)
";

const TYPES: &[&str] = &[
    "unsigned char",
    "signed char",
    "short",
    "unsigned short",
    "int",
    "unsigned",
    "unsigned long",
    "float",
    "double",
];

/// `$` is a small constant.
const HEADS: &[&str] = &[
    "int i = 0; i < n; i++",
    "int i = $; n > i; i++",
    "int i = -$; i <= 32; i++",
    "long i = 0; i != n; i++",
    "long i = $; i <= n; i++",
    "unsigned long i = 0; i < n; i++",
    "unsigned i = $; i < n; i++",
];
const ELEMENTS: &[&str] = &["p[i]", "p[i]", "q[i]", "q[i]", "r[i]", "p[i + $]", "(q - $)[i]"];
const INTEGER_FORMS: &[&str] = &[
    "(# + %)",
    "(# - %)",
    "(# ^ %)",
    "(# & %)",
    "(# | %)",
    "(# * %)",
    "(# << $)",
    "(# >> $)",
    "(0u + ((int)# >> $))",
    "(0u + ((int)# < (int)%))",
    "(0u + ((int)# >= (int)%))",
    "(0u + ((int)# > (int)%) - (# != %))",
    "(0u + ((int)# <= (int)%) + (# == %))",
    "(0u + (# < %))",
    "(0u + (unsigned char)#)",
    "(0u + (signed char)#)",
    "((int)# > (int)% ? k + 0u : 7)",
    "least(#, %)",
];
/// Both operands may be integers, which must not be divided by zero.
const FLOAT_FORMS: &[&str] = &["(# + %)", "(# - %)", "(# * %)", "(1.f * # / %)"];

const FUNCTIONS: usize = 40;

pub fn program(seed: u64) -> String {
    let mut random = Random(seed);
    let mut text = PRELUDE.to_owned();
    let mut calls = String::new();
    for number in 0..FUNCTIONS {
        let ty = random.pick(TYPES);
        let mut writer =
            Writer { random: &mut random, is_float: ["float", "double"].contains(&ty) };
        let wide = writer.random.pick(&["unsigned", "unsigned long"]);
        let wide = if writer.is_float { ty } else { wide };
        let head = writer.filled(HEADS);
        let count = 1 + writer.random.below(3);
        let body: String = (0..count).map(|_| writer.statement()).collect();
        text += &format!(
            "unsigned long f{number}({ty} *p, {ty} *q, {ty} *r, int n, {ty} k) {{
{wide} sum = k;
{ty} last = 1;
for ({head}) {{\n{body}}}
return bits(sum) * 3 + bits(last) * 5 + bits(k);
}}\n"
        );
        calls += &format!("TRY({ty}, f{number})\n");
    }
    text + &format!("int main(void) {{\n{calls}}}\n")
}

struct Writer<'a> {
    random: &'a mut Random,
    is_float: bool,
}

impl Writer<'_> {
    fn filled(&mut self, templates: &[&str]) -> String {
        self.random.pick(templates).replace('$', &self.random.below(10).to_string())
    }

    fn statement(&mut self) -> String {
        let target = match self.random.below(8) {
            0 if self.is_float => "sum +=".into(),
            0 | 1 if !self.is_float => self.filled(&["sum +=", "sum -=", "sum ^=", "sum |="]),
            2 => "last =".into(),
            3 => return format!("sum += {};\n", self.filled(ELEMENTS)),
            _ => self.filled(ELEMENTS) + self.random.pick(&[" =", " +="]),
        };
        let depth = self.random.below(3);
        format!("{target} {};\n", self.value(depth))
    }

    fn value(&mut self, depth: usize) -> String {
        if depth > 0 {
            let form = self.filled(if self.is_float { FLOAT_FORMS } else { INTEGER_FORMS });
            return form.replace('#', &self.value(depth - 1)).replace('%', &self.value(depth - 1));
        }
        let leaf = match self.random.below(12) {
            0 => self.filled(&["last", "sum", "(i & 63)"]),
            1..4 => self.filled(&["k", "1$"]),
            _ => self.filled(ELEMENTS),
        };
        // Narrow integers would be promoted to `int`, which must not overflow.
        if self.is_float { leaf } else { format!("(0u + {leaf})") }
    }
}
