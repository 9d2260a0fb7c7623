//! Random programs of loops over arrays, through pointers that often overlap.
//!
//! Counters stay between -20 and 40, so every index is within `MARGIN` of where a pointer points.
//! Bounds and offsets are often read from the very cells that a loop may write.
use super::Random;

const PRELUDE: &str = "#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
enum { MARGIN = 640, CELLS = 2 * MARGIN + 32 };
struct view { unsigned *data; int length; unsigned sum; double mean; };
unsigned cells[CELLS], spare[CELLS], shown;
static unsigned hidden;
static const unsigned table[8] = {3, 1, 4, 1, 5, 9, 2, 6};
static void poke_(void) { hidden += 3, shown ^= 5, cells[MARGIN + 9]++; }
void (*volatile poke)(void) = poke_;
static unsigned sum(const unsigned *p) {
    unsigned h = 0;
    for (int i = 0; i < CELLS; i++) h = h * 7 + p[i];
    return h;
}
typedef unsigned Function(unsigned *, unsigned *, unsigned *, struct view *, int);
";

const OPENING: &str = "(unsigned *p, unsigned *q, unsigned *restrict r, struct view *v, int n) {
unsigned h = n, own[CELLS] = {1}, *fresh = calloc(CELLS, 4), *either = n & 1 ? &shown : p;
";

const CLOSING: &str = "for (int i = 0; i < CELLS; i++) h = h * 3 + own[i] + fresh[i];
free(fresh);
return h;
}
";

const MAIN: &str = "int main(void) {
for (int i = 0; i < CELLS; i++) cells[i] = spare[i] = i * 0x9e3779b9u >> 7;
unsigned *middle = cells + MARGIN;
for (int i = 0; i < 26; i++)
    for (int k = 0; k < sizeof all / sizeof *all; k++) {
        struct view v = {middle + i * 5 % 31, i * 7 % 33, i};
        unsigned h = all[k](middle + i % 4 * 9, middle + i * 11 % 29, spare + MARGIN, &v, i % 13);
        printf(\"%x %x %x %x\\n\", h, v.sum + hidden + shown + (unsigned)v.mean, sum(cells), sum(spare));
    }
}
";

/// In these, `#` is the counter's name, and `$` a small constant.
const HEADS: &[&str] = &[
    "int # = 0; # < $; #++",
    "int # = -$; # <= 1; # += 2",
    "int # = $; # != 0; #--",
    "int # = 0; # < 36; #++",
    "int # = 0; # < n * 3; #++",
    "int # = n - $; # < 20; #++",
    "int # = 1; # <= n + $; #++",
    "int # = n; # >= -$; #--",
    "int # = 0; # < v->length; #++",
    "int # = v->length; # > -$; #--",
    "int # = n * 3; # >= (int)(p[$] & 7); #--",
    "int # = $; # <= v->length; #++",
    "int # = 0; # < (int)(q[$] & 31); #++",
    "long # = 0; # < (shown & 31); #++",
    "long # = 0; # != v->length; #++",
    "unsigned char # = 0; # < n; #++",
];

/// Loops whose counters are near the ends of their types, and are no index.
const EXTREMES: &[&str] = &[
    "for (unsigned e = -$; e != 2; e++) h += (e + 1UL >> 32) + ((unsigned long)(e + 1) >> 31);",
    "for (unsigned e = 0; e < n; e++) h += (unsigned long)(e - $) >> 31;",
    "for (unsigned e = INT_MAX - n; e < INT_MAX + $u; e++) h += (long)(int)e >> 32;",
    "for (int e = INT_MAX - n; e < INT_MAX; e++) h += (long)(int)(e + $u) >> 32;",
    "for (int e = n; e >= -$; e--) h += (unsigned long)(unsigned)e >> 31;",
];

const ARRAYS: &[&str] =
    &["p", "p", "q", "r", "v->data", "v->data", "(own + MARGIN)", "(fresh + MARGIN)"];
const SCALARS: &[&str] = &["hidden", "shown", "v->sum", "*either", "*q", "p[$]", "q[n]", "r[$]"];
/// Here `#` and `%` are counters.
const INDICES: &[&str] = &[
    "#",
    "#",
    "#",
    "# + $",
    "# - $",
    "# * 3",
    "# * n + %",
    "n + #",
    "(int)(q[$] & 7) + #",
    "%",
    "n - #",
    "(n + #) * 3",
    "% * n + #",
    "v->length + #",
];

/// The starts of statements that read what an earlier round has written.
const RECURRENCES: &[&str] = &["p[#] = p[# - 1] +", "q[# + 1] += q[#] ^", "r[# - 1] = r[#] -"];

const FUNCTIONS: usize = 12;
const DEEPEST: usize = 3;

pub fn program(seed: u64) -> String {
    let mut writer = Writer { random: Random(seed), depth: 0 };
    let mut text = PRELUDE.to_owned();
    let names: Vec<String> = (0..FUNCTIONS).map(|number| format!("f{number}")).collect();
    for name in &names {
        let loops: String = (0..4).map(|_| writer.repetition()).collect();
        text += &format!("unsigned {name}{OPENING}{loops}{CLOSING}");
    }
    text + &format!("Function *all[] = {{{}}};\n{MAIN}", names.join(", "))
}

struct Writer {
    random: Random,
    /// How many loops are open. Their counters are `i1`, `i2` and so on.
    depth: usize,
}

impl Writer {
    fn filled(&mut self, templates: &[&str]) -> String {
        let outer = 1 + self.random.below(self.depth);
        let template = self.random.pick(templates);
        let text = template.replace('#', &format!("i{}", self.depth));
        let text = text.replace('%', &format!("i{outer}"));
        text.replace('$', &self.random.below(10).to_string())
    }

    fn repetition(&mut self) -> String {
        self.depth += 1;
        let head = self.filled(HEADS);
        let count = 1 + self.random.below(2);
        let body: String = (0..count).map(|_| self.statement()).collect();
        self.depth -= 1;
        format!("for ({head}) {{\n{body}}}\n")
    }

    fn statement(&mut self) -> String {
        match self.random.below(24) {
            0..4 if self.depth < DEEPEST => self.repetition(),
            4 | 5 => format!("if ({} & 1) {}", self.place(), self.statement()),
            6 => format!("if ({} % 5 == 0) break;\n", self.place()),
            7 => format!("if ({} & 2) continue;\n", self.place()),
            8 => "poke();\n".into(),
            9 => self.filled(EXTREMES) + "\n",
            10 => format!("h = h * 7 + {};\n", self.value()),
            11 => format!("((unsigned char *)&{})[1] = {};\n", self.element(), self.value()),
            12 => format!("v->mean += {} & 7;\n", self.value()),
            13..18 => format!("{} += {};\n", self.place(), self.value()),
            18 | 19 => format!("{} {};\n", self.filled(RECURRENCES), self.value()),
            _ => format!("{} = {};\n", self.element(), self.value()),
        }
    }

    fn element(&mut self) -> String {
        format!("{}[{}]", self.filled(ARRAYS), self.filled(INDICES))
    }

    fn place(&mut self) -> String {
        if self.random.one_in(2) { self.element() } else { self.filled(SCALARS) }
    }

    fn value(&mut self) -> String {
        match self.random.below(8) {
            0 => self.filled(&["0", "#", "table[n & 7]", "table[# & 7]", "n * n"]),
            1 => format!("(n ? {} / n : 1)", self.place()),
            2 | 3 => format!("{} * {}", self.place(), self.place()),
            4 => format!("({} ^ {})", self.value(), self.value()),
            _ => self.place(),
        }
    }
}
