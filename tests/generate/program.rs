//! Random programs that end soon and have no undefined behaviour.
//!
//! Expressions have no effects, so their order of evaluation cannot matter. Arithmetic is unsigned
//! or has small operands, divisors are never 0 or -1, loops count, and `goto` only goes forward:
//!
//!     for (int i3 = 0; i3 < 4; i3++) { v1 = (v2 % 1000) * (i3 % 1000); if (v1 > v2) goto l4; }
use super::{FLOATS, INTEGERS, Random};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Integer locals, control flow and calls. The checksum is the result of `main`.
    Scalars,
    /// Also globals, arrays, pointers, structs, bit-fields and floats. It prints the checksum too.
    Everything,
}

/// `p`, `q` and `r` may point into the other globals, so that stores change what loads see.
const GLOBALS: &str = "int printf(const char *, ...);
struct s { int a; signed b : 5; unsigned c : 11; short d; unsigned char e[3]; long f; } s, t, *r = &s;
int a[8] = {3, -1, 4, 1, -5, 9, 2, 6}, g = 7, *p = &g; unsigned char *q = s.e; volatile short vol;
static double fit(double x) { return x > -1e9 && x < 1e9 ? x : 1; }\n";
const PLACES: &str = "g *p *q vol s.a s.b s.c s.d s.f t.a t.c t.e[1] r->a r->b r->c r->f a[2]";

/// Roughly how many statements a call may run.
const BUDGET: usize = 3000;

pub fn program(seed: u64, mode: Mode) -> String {
    let mut writer = Writer { random: Random(seed), scope: Scope::default(), done: Vec::new() };
    let is_full = mode == Mode::Everything;
    let mut text = String::from(if is_full { GLOBALS } else { "" });
    for number in 0..9 {
        text += &writer.function(number, is_full && number > 3);
    }
    text += "int main(void) {\nunsigned long sum = 0;\nfor (int i = 0; i < 3; i++) {\n";
    writer.scope = Scope { counters: vec!["i".into()], ..Scope::default() };
    for number in 3..9 {
        text += &format!("sum = sum * 31 + {};\n", writer.call(number, 0));
    }
    if is_full {
        text.extend(PLACES.split(' ').map(|place| format!("sum = sum * 31 + {place};\n")));
        text += "for (int j = 0; j < 8; j++) sum = sum * 31 + a[j];\nprintf(\"%lx\\n\", sum);\n";
    }
    text + "}\nreturn sum % 251;\n}\n"
}

struct Writer {
    random: Random,
    scope: Scope,
    done: Vec<Function>,
}

#[derive(Clone, Copy)]
struct Function {
    params: usize,
    cost: usize,
    uses_memory: bool,
}

/// What the function that is being written can use.
#[derive(Default)]
struct Scope {
    variables: Vec<String>,
    floats: Vec<String>,
    /// The loops' counters, which are only read.
    counters: Vec<String>,
    /// The labels further down.
    labels: Vec<usize>,
    names: usize,
    cost: usize,
    uses_memory: bool,
}

impl Writer {
    /// The first few are small enough to be worth inlining.
    fn function(&mut self, number: usize, uses_memory: bool) -> String {
        self.scope = Scope { uses_memory, ..Scope::default() };
        let (params, size) = (1 + self.random.below(number + 1), number.saturating_sub(1).min(4));
        let list = (0..params).map(|_| self.variable()).collect::<Vec<_>>().join(", ");
        let result = if size == 4 { "unsigned long" } else { self.integer_type() };
        let storage = self.random.pick(&["static ", "static ", ""]);
        let mut text = format!("{storage}{result} f{number}({list}) {{\n");
        for _ in 0..self.random.below(3 * size + 1) {
            let value = self.expr(1);
            text += &format!("{} = {value};\n", self.variable());
        }
        if uses_memory {
            text += &format!("int own = {}, *old = p;\n", self.expr(1));
            self.scope.variables.push("own".into());
            for at in 0..self.random.below(10) {
                text += &format!("{} x{at} = {};\n", self.random.pick(&FLOATS), self.float(1));
                self.scope.floats.push(format!("x{at}"));
            }
        }
        text += &self.block(size, 3);
        // Everything is used at the end, and so is live across every call.
        let mut sum = format!("(unsigned long){}", self.expr(2));
        let floats = self.scope.floats.iter().map(|name| format!("(long)fit({name} * 8)"));
        for value in self.scope.variables.iter().cloned().chain(floats) {
            sum = format!("({sum} * 33 + {value})");
        }
        self.done.push(Function { params, cost: self.scope.cost + 1, uses_memory });
        format!("{text}{}return {sum};\n}}\n", if uses_memory { "p = old;\n" } else { "" })
    }

    fn integer_type(&mut self) -> &'static str {
        let from = self.random.pick(&[0, 1, 6]);
        self.random.pick(&INTEGERS[from..]).0
    }

    fn fresh(&mut self) -> usize {
        self.scope.names += 1;
        self.scope.names
    }

    fn variable(&mut self) -> String {
        let name = format!("v{}", self.fresh());
        self.scope.variables.push(name.clone());
        format!("{} {name}", self.integer_type())
    }

    fn block(&mut self, count: usize, depth: usize) -> String {
        let statements: String = (0..count).map(|_| self.statement(depth)).collect();
        format!("{{\n{statements}}}\n")
    }

    fn inner(&mut self, depth: usize) -> String {
        let count = 1 + self.random.below(3);
        self.block(count, depth - 1)
    }

    /// How often the current statement may run in one call.
    fn repeats(&self) -> usize {
        5usize.pow(self.scope.counters.len() as u32)
    }

    fn statement(&mut self, depth: usize) -> String {
        self.scope.cost += self.repeats();
        match self.random.below(if depth == 0 { 8 } else { 15 }) {
            0 if !self.scope.labels.is_empty() => {
                format!("if ({}) goto l{};\n", self.test(1), self.random.pick(&self.scope.labels))
            }
            1 if !self.scope.counters.is_empty() => {
                format!("if ({}) {};\n", self.test(1), self.random.pick(&["break", "continue"]))
            }
            2 | 3 if self.scope.uses_memory => self.memory_statement(),
            4 if let Some(callee) = self.callee(self.scope.uses_memory) => {
                format!("{} = {};\n", self.random.pick(&self.scope.variables), self.call(callee, 1))
            }
            5 => {
                let op = self.random.pick(&["+", "-", "*", "^", "|", "&"]);
                format!("{} {op}= (unsigned long){};\n", self.place(), self.expr(2))
            }
            ..8 => format!("{} = {};\n", self.place(), self.expr(3)),
            8 => format!("if ({}) {}", self.test(2), self.inner(depth)),
            9 => format!("if ({}) {}else {}", self.test(2), self.inner(depth), self.inner(depth)),
            10 => self.switch(depth),
            11 => {
                let label = self.fresh();
                self.scope.labels.push(label);
                let body = self.inner(depth);
                self.scope.labels.pop();
                format!("{body}l{label}:;\n")
            }
            _ => self.counted_loop(depth),
        }
    }

    fn counted_loop(&mut self, depth: usize) -> String {
        let (i, limit) = (format!("i{}", self.fresh()), format!("({} & 3) + 1", self.expr(0)));
        let (ty, start) = (self.random.pick(&INTEGERS[1..]).0, self.random.below(3));
        self.scope.counters.push(i.clone());
        let body = self.inner(depth);
        self.scope.counters.pop();
        match self.random.below(4) {
            0 => format!("{{ {ty} {i} = {limit}; while ({i}--) {body}}}\n"),
            1 => format!("{{ {ty} {i} = 0; do {body}while (++{i} < {limit}); }}\n"),
            _ => format!("for ({ty} {i} = {start}; {i} < {limit}; {i}++) {body}"),
        }
    }

    /// Cases that are dense or sparse, with gaps, and that sometimes fall through.
    fn switch(&mut self, depth: usize) -> String {
        let stride = self.random.pick(&[1i64, 1, 1, 2, 1000]);
        let base = self.random.pick(&[0i64, 0, -3, 97, 2_147_483_640, -5_000_000_000]);
        let ty = if base.abs() > 100 { "long" } else { self.random.pick(&INTEGERS[6..]).0 };
        let value = format!("({ty})({} % 11 * {stride} + {base}L)", self.expr(1));
        let mut text = format!("switch ({value}) {{\n");
        let (count, default) = (2 + self.random.below(8), self.random.below(12));
        for case in 0..count {
            if case == default {
                text += "default:\n";
            } else if self.random.one_in(6) {
                continue;
            } else {
                text += &format!("case {}:\n", base + stride * case as i64);
            }
            text += &self.statement(depth / 3);
            text += self.random.pick(&["break;\n", "break;\n", ""]);
        }
        text + "}\n"
    }

    fn memory_statement(&mut self) -> String {
        match self.random.below(6) {
            0 => format!("p = {};\n", self.random.pick(&["&g", "&own", "&r->a", "a + 2", "&t.a"])),
            1 => format!("q = (unsigned char *)a + ({} & 31);\n", self.expr(1)),
            2 => format!("r = {} ? &s : &t;\n", self.test(1)),
            3 => self.random.pick(&["s = t;\n", "t = *r;\n", "*r = s;\n"]).into(),
            _ if self.scope.floats.is_empty() => "++*q;\n".into(),
            _ => format!("{} = {};\n", self.random.pick(&self.scope.floats), self.float(2)),
        }
    }

    fn place(&mut self) -> String {
        match self.random.below(6) {
            0 if self.scope.uses_memory => format!("a[{} & 7]", self.expr(0)),
            1 | 2 if self.scope.uses_memory => {
                self.random.pick(&PLACES.split(' ').collect::<Vec<_>>()).into()
            }
            _ => self.random.pick(&self.scope.variables),
        }
    }

    /// An earlier function that there is still time to call.
    fn callee(&mut self, may_use_memory: bool) -> Option<usize> {
        let number = self.random.below(self.done.len().max(1));
        let callee = self.done.get(number)?;
        let cost = self.scope.cost + self.repeats() * callee.cost;
        (cost < BUDGET && (may_use_memory || !callee.uses_memory)).then(|| {
            self.scope.cost = cost;
            number
        })
    }

    fn call(&mut self, callee: usize, depth: usize) -> String {
        let args: Vec<_> = (0..self.done[callee].params).map(|_| self.expr(depth)).collect();
        format!("f{callee}({})", args.join(", "))
    }

    /// Small, or near a power of two, or anything.
    fn constant(&mut self) -> u64 {
        match self.random.below(4) {
            0 => self.random.bits() >> self.random.below(64),
            1 => (1 << self.random.below(64)) + self.random.below(3) as u64 - 1,
            2 => (self.random.below(20) as u64).wrapping_neg(),
            _ => self.random.below(20) as u64,
        }
    }

    fn divisor(&mut self) -> String {
        let value = self.constant();
        match self.random.below(4) {
            0 if !matches!(value as i32, 0 | -1) => format!("(int){}", value as i32),
            1 if value as u32 != 0 => format!("{}u", value as u32),
            2 if !matches!(value as i64, 0 | -1) => format!("(long){value}ul"),
            _ => format!("{}ul", value.max(1)),
        }
    }

    fn test(&mut self, depth: usize) -> String {
        let op = self.random.pick(&["<", "<=", ">", ">=", "==", "!="]);
        match self.random.below(8) {
            0 if depth > 0 => format!("({} && {})", self.test(depth - 1), self.test(depth - 1)),
            1 if depth > 0 => format!("({} || !{})", self.test(depth - 1), self.test(depth - 1)),
            2 if self.scope.uses_memory => format!("({} {op} {})", self.float(1), self.float(0)),
            3 => format!("({} & 1)", self.expr(depth)),
            _ => format!("({} {op} {})", self.expr(depth), self.expr(0)),
        }
    }

    fn expr(&mut self, depth: usize) -> String {
        let Some(less) = depth.checked_sub(1) else { return self.leaf() };
        let (a, ring) = (self.expr(less), self.random.pick(&["+", "-", "*"]));
        let (unsigned, bits) = self.random.pick(&[("unsigned", 32), ("unsigned long", 64)]);
        let (division, shift) = (self.random.pick(&["/", "%"]), self.random.below(bits));
        match self.random.below(16) {
            0 | 1 => format!("(({unsigned}){a} {ring} ({unsigned}){})", self.expr(less)),
            2 => format!("({a} % 1000 {ring} (short){})", self.expr(less)),
            3 => format!("({a} {} {})", self.random.pick(&["&", "|", "^", "^"]), self.expr(less)),
            4 | 5 => format!("({a} {division} {})", self.divisor()),
            6 => format!("({a} {division} (({} & 255) + 1))", self.expr(less)),
            7 => format!("(({unsigned}){a} {} {shift})", self.random.pick(&["<<", ">>"])),
            8 => format!("(({unsigned}){a} << ({} & {}))", self.expr(less), bits - 1),
            9 => format!("({a} >> ({} & 31))", self.expr(0)),
            10 => format!("({} ? {a} : {})", self.test(less), self.expr(less)),
            11 => format!("(~{a} ^ {})", self.test(less)),
            12 if let Some(callee) = self.callee(false) => self.call(callee, less.min(1)),
            13 if self.scope.uses_memory => format!("(long)fit({})", self.float(less)),
            14 => format!("(({unsigned}){a} * ({unsigned}){}ul)", self.constant()),
            _ => format!("({}){a}", self.integer_type()),
        }
    }

    fn leaf(&mut self) -> String {
        match self.random.below(5) {
            0 if !self.scope.counters.is_empty() => self.random.pick(&self.scope.counters),
            1.. if !self.scope.variables.is_empty() => self.place(),
            _ => format!("({}){}ul", self.integer_type(), self.constant()),
        }
    }

    fn float(&mut self, depth: usize) -> String {
        let (ty, op) = (self.random.pick(&FLOATS), self.random.pick(&["+", "-", "*"]));
        match self.random.below(4) {
            1.. if depth > 0 => {
                format!("({ty})fit({} {op} {} / 3)", self.float(depth - 1), self.float(depth - 1))
            }
            1.. if !self.scope.floats.is_empty() => self.random.pick(&self.scope.floats),
            _ => format!("({ty}){}", self.leaf()),
        }
    }
}
