//! Random programs of counted loops that are made of `goto`, with several ways in and round.
//!
//!     int i = 9;
//!     if (TEST) goto second;          another way in
//!     first: ...  second: ...         the pieces, with jumps between them
//!     if (--i >= 0) goto first;
//!     if (i > -3) goto second;        another way round
//!
//! Every way round takes the step, and any other jump backwards burns fuel, so each loop ends.
use super::Random;

const PRELUDE: &str = "#include <limits.h>
#include <stdio.h>
typedef unsigned long word;
unsigned cells[400], shown;
";

const OPENING: &str = "(unsigned *p, unsigned *q, int n) {
word h = n;
int fuel = 9;
";

const MAIN: &str = "int main(void) {
for (int i = 0; i < 400; i++) cells[i] = i * 0x9e3779b9u >> 7;
for (int n = 0; n < 24; n++)
    for (int k = 0; k < sizeof all / sizeof *all; k++) {
        word h = all[k](cells + 200, cells + 195 + n * 7 % 11, n);
        for (int i = 0; i < 400; i++) h = h * 3 + cells[i];
        printf(\"%d %lx %x\\n\", k, h, shown);
    }
}
";

/// In all templates `#` is the counter, and `$` a small constant.
#[derive(Clone, Copy)]
struct Count {
    start: &'static str,
    step: &'static str,
    test: &'static str,
    /// It holds for a few steps more than `test` does.
    late_test: &'static str,
    /// A number near zero that follows the counter.
    index: &'static str,
}

#[rustfmt::skip]
const COUNTS: &[Count] = &[
    Count { start: "int # = $", step: "#--", test: "# >= 0", late_test: "# > -4", index: "#" },
    Count { start: "int # = n", step: "# -= 2", test: "# > 0", late_test: "# > -5", index: "#" },
    Count { start: "int # = -$", step: "#++", test: "# < 0", late_test: "# < 3", index: "#" },
    Count { start: "int # = 0", step: "#++", test: "# < n", late_test: "# < n + 3", index: "#" },
    Count { start: "int # = 0", step: "#++", test: "# < 3", late_test: "# < 6", index: "#" },
    Count { start: "long # = 0", step: "#++", test: "# <= n", late_test: "# < 27", index: "#" },
    Count { start: "unsigned # = $", step: "#--", test: "(int)# > 0", late_test: "(int)# > -3",
            index: "(int)#" },
    Count { start: "unsigned # = INT_MAX - 1 - $", step: "#++", test: "# < INT_MAX",
            late_test: "# < INT_MAX + 3u", index: "(int)(# - INT_MAX)" },
];

/// Here `INDEX` is that of the count, and `@` a pointer that takes a step when the counter does.
const WORK: &[&str] = &[
    "h = h * 3 + (unsigned)#;",
    "h = h * 3 + (int)#;",
    "h += (unsigned)(INDEX - 1);",
    "h += p[INDEX];",
    "h ^= q[$];",
    "h += n ? 100 / n : 1;",
    "p[INDEX] = p[INDEX - 1] + $;",
    "p[INDEX] += q[INDEX];",
    "p[INDEX + n] = q[$] + 1;",
    "q[$] += h;",
    "shown += INDEX;",
    "*@ += $;",
];

const TESTS: &[&str] = &["n & 1", "n & 2", "n > $", "h & 4", "# & 1", "p[$] & 1"];

const FUNCTIONS: usize = 24;
const DEEPEST: usize = 2;

pub fn program(seed: u64) -> String {
    let mut writer = Writer { random: Random(seed), loops: 0 };
    let mut text = PRELUDE.to_owned();
    let names: Vec<String> = (0..FUNCTIONS).map(|number| format!("f{number}")).collect();
    for name in &names {
        let loops = writer.tangle(1) + &writer.tangle(1);
        text += &format!("word {name}{OPENING}{loops}return h;\n}}\n");
    }
    let list = names.join(", ");
    text + &format!("word (*all[])(unsigned *, unsigned *, int) = {{{list}}};\n{MAIN}")
}

struct Writer {
    random: Random,
    /// How many loops have been begun. Each has its number in the names of its variables and labels.
    loops: usize,
}

impl Writer {
    fn filled(&mut self, templates: &[&str]) -> String {
        self.random.pick(templates).replace('$', &self.random.below(10).to_string())
    }

    fn tangle(&mut self, depth: usize) -> String {
        self.loops += 1;
        let number = self.loops;
        let count = self.random.pick(COUNTS);
        let pieces = 1 + self.random.below(4);
        let mut text = format!("{{ {}; unsigned *@ = q;\n", self.filled(&[count.start]));
        if self.random.one_in(4) {
            text += &self.jump(0, pieces);
        }
        for piece in 0..pieces {
            text += &format!("#_{piece}: {}", self.piece(piece, pieces, depth));
        }
        text += &format!("@++; {}; if ({}) goto #_0;\n", count.step, count.test);
        if self.random.one_in(2) {
            text += &format!("if ({}) goto #_{};\n", count.late_test, self.random.below(pieces));
        }
        text += "h += (word)# + (@ - q); }\n";
        text = text.replace("INDEX", count.index);
        text.replace('#', &format!("i{number}")).replace('@', &format!("at{number}"))
    }

    fn piece(&mut self, piece: usize, pieces: usize, depth: usize) -> String {
        let work = self.filled(WORK) + "\n";
        match self.random.below(8) {
            0..4 if piece + 1 < pieces => work + &self.jump(piece + 1, pieces),
            4 => work + &format!("if (fuel-- > 0) {}", self.jump(0, piece + 1)),
            5 if depth < DEEPEST => work + &self.tangle(depth + 1),
            _ => work,
        }
    }

    /// May jump to one of the pieces from `first` on and before `end`.
    fn jump(&mut self, first: usize, end: usize) -> String {
        let [one, other] = [0; 2].map(|_| first + self.random.below(end - first));
        if self.random.one_in(4) {
            return format!("switch (n & 3) {{ case 0: goto #_{one}; case 2: goto #_{other}; }}\n");
        }
        format!("if ({}) goto #_{one};\n", self.filled(TESTS))
    }
}
