//! Random programs about when objects live: jumps past declarations, blocks side by side,
//! variable-length arrays, temporaries and volatile aggregates, with guarded floating code.
//!
//! Each statement is a template. In it `@` is a fresh number, `EXPR` an expression, `TEST` a
//! condition and `BODY` more statements. Every object is set before `BODY` can use it, and is added
//! to the checksum `h` afterwards, so one that loses its room too soon shows.
use super::Random;

const PRELUDE: &str = "#include <alloca.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
struct pair { unsigned a, b; };
struct big { unsigned v[7]; char tail; };
volatile struct pair shared_pair;
volatile struct big shared_big;
static void fill_(unsigned *p, unsigned n, unsigned x) { while (n--) p[n] = x += 77; }
void (*volatile fill)(unsigned *, unsigned, unsigned) = fill_;
static unsigned sum(const unsigned *p, unsigned n) { unsigned h = 0; while (n--) h = h * 7 + p[n]; return h; }
static unsigned both(const unsigned *p, const unsigned *q) { return p[1] * 3 + q[2]; }
static struct pair pair(unsigned x) { return (struct pair){x, ~x}; }
static struct big big(unsigned x) { struct big b = {{0}, 1}; fill(b.v, 7, x); return b; }
static struct big join(struct big x, struct big y) { x.v[1] += y.v[2]; x.v[2] ^= y.v[1]; return x; }
static unsigned local(unsigned x) { unsigned a[3]; fill(a, 3, x); return a[x % 3]; }
static unsigned bits(double x) { unsigned long u; memcpy(&u, &x, 8); return u ^ u >> 32; }
";

/// No guarded operation may have raised a flag.
const MAIN: &str = "int main(void) {
volatile double reals[] = {0.0, -0.0, 0.3, -2.5, 1e30}, odd[] = {NAN, 7.5};
for (unsigned i = 0; i < 10; i++) {
    printf(\"%x\\n\", f0(i, i * 0x9e3779b9, reals[i % 5], odd[i % 2]));
    printf(\"%x\\n\", f1(i * i, 3 - i, reals[i / 2], odd[i / 5]));
    printf(\"%x\\n\", f2(i / 3, i << 29, reals[i * 3 % 5], odd[i % 2]));
}
#ifndef INTERPRETED
printf(\"%d\\n\", fetestexcept(FE_DIVBYZERO | FE_INVALID));
#endif
}
";

/// A statement, and the places that its `BODY` may read and write.
type Template = (&'static str, &'static str);

#[rustfmt::skip]
const CONTROL: &[Template] = &[
    ("if (TEST) { BODY } else { BODY }", ""),
    ("{ BODY } { BODY }", ""),
    ("for (unsigned i@ = 0; i@ <= (EXPR & 1); i@++) { h += i@; BODY }", ""),
    ("{ unsigned i@ = 0; top@: { BODY } if (++i@ < 2) goto top@; }", ""),
    ("for (int i@ = 0; i@ < 2; i@++) { unsigned v@[EXPR % 3 + 1]; v@[0] = h; BODY
        if (TEST) continue; if (TEST) break; h += v@[0]; }", "v@[0]"),
];

#[rustfmt::skip]
const JUMPS: &[Template] = &[
    ("switch (EXPR & 1) { unsigned last@; default:;
        unsigned set@ = 0;
        for (unsigned r = 1; r <= 3; r++) {
            for (unsigned j = 0; j <= (a & 3); j++) if (j == r * r) last@ = r * b, set@ = 1;
            if (set@) h = h * 31 + last@;
        } }", ""),
    ("goto in@; { unsigned x@; in@: x@ = EXPR; BODY h += x@; }", "x@"),
    ("goto in@; { unsigned v@[4]; in@: fill(v@, 4, EXPR); BODY h += sum(v@, 4); }", "v@[3]"),
    ("switch (EXPR % 3) { unsigned v@[5]; case 0: h++; case 1: fill(v@, 5, EXPR); BODY
        h += sum(v@, 5); break; default: fill(v@, 5, 1); BODY h ^= v@[4]; }", "v@[4]"),
    ("{ unsigned *p@ = 0; again@: if (p@) { BODY h += *p@; goto out@; }
        unsigned x@ = EXPR; p@ = &x@; goto again@; out@:; }", "(*p@)"),
    ("{ unsigned i@ = 0; if (TEST) goto in@; while (i@ < 2) { h += EXPR; in@: i@++; BODY } }", ""),
];

#[rustfmt::skip]
const OBJECTS: &[Template] = &[
    ("{ unsigned v@[9]; fill(v@, 9, EXPR); BODY h += sum(v@, 9); }", "v@[a%9] v@[8]"),
    ("{ unsigned x@; fill(&x@, 1, EXPR); BODY h += x@; }", "x@"),
    ("{ unsigned x@ = EXPR, *p@ = &x@; BODY h += *p@; }", "x@ (*p@)"),
    ("{ BODY unsigned v@[3] = {EXPR}; h += EXPR; h += sum(v@, 3); }", ""),
    ("{ _Alignas(64) unsigned v@[2] = {EXPR}; BODY h += v@[0] + (unsigned long)v@ % 64; }", "v@[0]"),
    ("{ unsigned *p@ = (unsigned[]){EXPR, EXPR, 3}; BODY h += sum(p@, 3); }", "p@[1]"),
    ("{ struct pair *p@; p@ = TEST ? &(struct pair){EXPR} : &(struct pair){1, EXPR};
        BODY h += p@->a - p@->b; }", "p@->a"),
    ("for (unsigned *p@ = (unsigned[]){0, EXPR}; p@[0] < 2; p@[0]++) { BODY h += p@[1]; }", "p@[1]"),
    ("{ struct big s@ = join(big(EXPR), big(EXPR)); BODY h += sum(s@.v, 7); }", "s@.v[1] s@.v[b%7]"),
    ("{ struct pair s@ = pair(EXPR); BODY s@ = (struct pair){s@.b, s@.a}; h += s@.a; }", "s@.a s@.b"),
    ("{ unsigned t@ = ({ struct big s@ = big(EXPR); BODY s@; }).v[2]; h += t@; }", "s@.v[2]"),
];

#[rustfmt::skip]
const VOLATILES: &[Template] = &[
    ("{ volatile struct big s@ = big(EXPR); BODY shared_big = s@; }", "s@.v[1]"),
    ("{ struct pair s@ = shared_pair; BODY shared_pair = s@; h += shared_pair.b; }", "s@.b"),
    ("{ volatile struct pair s@[2] = {pair(EXPR)}; BODY s@[1] = s@[0]; h += s@[1].a; }", "s@[0].a"),
    ("h += join(shared_big, shared_big).v[1];", ""),
];

#[rustfmt::skip]
const ARRAYS: &[Template] = &[
    ("{ unsigned n@ = EXPR % 40 + 1, v@[n@]; fill(v@, n@, EXPR);
        BODY h += sum(v@, n@) + sizeof v@; }", "v@[0] v@[n@-1]"),
    ("{ unsigned n@ = EXPR % 5 + 1, v@[2][n@], (*p@)[n@] = v@; fill(v@[0], n@, 1);
        fill(p@[1], n@, EXPR); BODY h += sum(v@[1], n@) + sizeof *p@; }", "p@[1][0] v@[1][n@-1]"),
    ("{ unsigned n@ = EXPR % 5 + 1; typedef unsigned T@[n@]; n@++; T@ v@; fill(v@, n@ - 1, 5);
        __typeof__(&v@) p@ = &v@; BODY h += (*p@)[0] + sizeof *p@; }", "v@[0]"),
    ("{ unsigned *p@ = alloca(12); fill(p@, 3, EXPR); BODY h += sum(p@, 3); }", "p@[2]"),
];

/// `d` may be zero, negative or huge, and `nan` may be a NaN.
const FLOATS: &[&str] = &[
    "if (d != 0) e += 3 / d;",
    "if (d < 1e9 && d > -1e9) h += (int)d;",
    "if (nan == nan) h += (long)nan;",
    "e = d != 0 ? a / d : -d;",
    "if (d == 0) continue; e -= 1 / (float)d;",
    "if (d >= 0) e += sqrt(d);",
    "e = (float)(d * 0.1) + 0.0;",
    "e = d * 0 - (long double)b / 4;",
    "h += !(nan == d) + (nan != nan);",
];

const EXPRESSIONS: &[&str] = &[
    "(EXPR + EXPR)",
    "(EXPR * 5 ^ EXPR)",
    "(TEST ? EXPR : EXPR)",
    "local(EXPR)",
    "pair(EXPR).b",
    "big(EXPR).v[EXPR % 7]",
    "both(big(EXPR).v, big(EXPR).v)",
    "both((unsigned[]){1, EXPR}, (unsigned[]){1, 2, EXPR})",
    "(TEST ? big(EXPR) : join(big(EXPR), big(EXPR))).v[1]",
    "join(({ struct big s@ = big(EXPR); s@; }), ({ struct big s@ = big(EXPR); s@; })).v[2]",
];

pub fn program(seed: u64) -> String {
    let mut writer = Writer { random: Random(seed), places: Vec::new(), names: 0 };
    let mut text = String::from(PRELUDE);
    for number in 0..3 {
        writer.places = ["a", "b", "shared_pair.a", "shared_big.v[2]"].map(String::from).into();
        text += &format!("unsigned f{number}(unsigned a, unsigned b, double d, double nan) {{\n");
        text += "unsigned h = 0; double e = 1;\n";
        for _ in 0..3 {
            text += &writer.body(3);
        }
        text += "return h + a + b;\n}\n";
    }
    text + MAIN
}

struct Writer {
    random: Random,
    /// The objects that are alive and have values.
    places: Vec<String>,
    names: usize,
}

impl Writer {
    /// A few statements, which a jump may leave from any depth.
    fn body(&mut self, depth: usize) -> String {
        let mut text = String::new();
        for _ in 0..1 + self.random.below(2) {
            text += &self.statement(depth);
            text += "\n";
        }
        if depth == 0 || !self.random.one_in(3) {
            return text;
        }
        let end = format!("end{}", self.fresh());
        format!("{{ {} }} {end}:;\n", text.replace("/* leave */;", &format!("goto {end};")))
    }

    fn statement(&mut self, depth: usize) -> String {
        if depth == 0 || self.random.one_in(4) {
            let text = self.simple_statement();
            return self.expressions(&text, 2);
        }
        let family = self.random.pick(&[CONTROL, JUMPS, OBJECTS, OBJECTS, VOLATILES, ARRAYS]);
        let (template, places) = self.random.pick(family);
        let number = self.fresh();
        let text = self.expressions(&template.replace('@', &number), 1);

        let outer = self.places.len();
        self.places.extend(places.replace('@', &number).split_whitespace().map(String::from));
        let text = fill(&text, "BODY", || self.body(depth - 1));
        self.places.truncate(outer);
        text
    }

    fn simple_statement(&mut self) -> String {
        match self.random.below(6) {
            0 => "if (TEST) /* leave */;".into(),
            1 | 2 => {
                let step = self.random.pick(FLOATS);
                format!("for (unsigned j = 0; j < (b & 3); j++) {{ {step} }} h += bits(e);")
            }
            3 => "h = h * 31 + EXPR;".into(),
            _ => format!("{} = EXPR;", self.random.pick(&self.places)),
        }
    }

    /// `text` with each `TEST` and `EXPR` written out. Expressions have no effects.
    fn expressions(&mut self, text: &str, depth: usize) -> String {
        let text = text.replace("TEST", "(EXPR & 4)");
        fill(&text, "EXPR", || {
            if depth == 0 || self.random.one_in(3) {
                return self.random.pick(&self.places);
            }
            let template = self.random.pick(EXPRESSIONS).replace('@', &self.fresh());
            self.expressions(&template, depth - 1)
        })
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        self.names.to_string()
    }
}

/// `text` with a new piece in place of each `hole`.
fn fill(text: &str, hole: &str, mut piece: impl FnMut() -> String) -> String {
    let mut filled = String::new();
    for (index, part) in text.split(hole).enumerate() {
        if index > 0 {
            filled += &piece();
        }
        filled += part;
    }
    filled
}
