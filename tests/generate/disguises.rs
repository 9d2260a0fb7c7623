//! Random programs whose pointers pass through integers before they are used.
//!
//! Each function disguises the addresses of a few objects, and then reads and writes those both by
//! name and through what came of the disguises. No address itself reaches the output.
use super::Random;

const PRELUDE: &str = "#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
typedef uintptr_t word;
typedef unsigned *pointer;
#define ALIGNED _Alignas(16) unsigned
ALIGNED shown[8], given[8];
static ALIGNED hidden[8], other[8];
static word same(word x) { return x; }
static word (*volatile opaque)(word) = same;
static unsigned sum(const unsigned *p) {
    unsigned h = 0;
    for (int i = 0; i < 8; i++) h = h * 7 + p[i];
    return h;
}
";

/// The two ways to have a pointer's bits as an integer, and to get the pointer back.
const CASTS: &str = "#define WORD(p) ((word)(p))
#define POINTER(w) ((pointer)(w))
";
const UNIONS: &str = "union both { pointer p; word w; };
#define WORD(x) ((union both){.p = (x)}.w)
#define POINTER(x) ((union both){.w = (x)}.p)
";

const OPENING: &str = "(pointer p, int n, long apart) {
ALIGNED own[8] = {1}, more[8] = {2};
unsigned h = n, *fresh = calloc(8, 4);
";

const CLOSING: &str = "h += sum(own) + 3 * sum(more) + 5 * sum(fresh);
free(fresh);
return h;
}
";

const MAIN: &str = "int main(void) {
for (int n = 0; n < 16; n += 3)
    for (int k = 0; k < sizeof all / sizeof *all; k++) {
        unsigned h = all[k](n & 4 ? given : shown, n, WORD(given) - WORD(shown));
        printf(\"%d %x %x\\n\", k, h, sum(shown) + 3 * sum(given) + 5 * sum(hidden) + sum(other));
    }
}
";

/// The two of a pair lie so close that their distance fits an `int`.
const PAIRS: &[[&str; 2]] =
    &[["own", "more"], ["own", "more"], ["hidden", "other"], ["shown", "given"], ["p", "hidden"]];
const OBJECTS: &[&str] = &["own", "more", "hidden", "other", "shown", "given", "p", "fresh"];

/// Each sets `w` to the address `TO`. `NEAR` is that of its neighbour, and `FAR` that of any object.
const DISGUISES: &[&str] = &[
    "w = (TO + 15) / 16 * 16;",
    "w = (TO + n) >> 4 << 4;",
    "w = (TO + n) & -16;",
    "w = TO + n; w -= w % 16;",
    "w = TO | (n & 3); h += w & 3; w &= ~3UL;",
    "w = TO << 16 | n; h += w & 255; w >>= 16;",
    "w = TO ^ FAR; w ^= FAR;",
    "w = ~TO; w = -w - 1;",
    "w = FAR + (TO - FAR);",
    "w = FAR - (FAR - TO);",
    "w = NEAR + (int)(TO - NEAR);",
    "w = NEAR + (int)(TO + -NEAR);",
    "w = NEAR + (int)((unsigned)TO - (unsigned)NEAR);",
    "w = FAR + (TO / 4 - FAR / 4) * 4;",
    "w = TO / 16 * 16 + (FAR + 16 - FAR / 16 * 16) - 16;",
    "w = TO / 16 * 16 + (FAR - opaque(FAR) / 16 * 16);",
    "w = (word)(unsigned)(TO >> 32) << 32 | (unsigned)TO;",
    "w = (double)TO;",
    "w = opaque(TO);",
    "w = n & 1 ? TO : FAR;",
    "w = FAR ^ ((FAR ^ TO) & -(word)(n & 1));",
    "w = TO * (n & 1) + FAR * (~n & 1);",
    "w = 0; for (int b = 47; b >= 0; b--) if (w + (1UL << b) <= TO) w += 1UL << b;",
    "struct { word bits : 64; } box; box.bits = TO; w = n & 1 ? box.bits : FAR;",
    "struct { word bits : 48, tag : 16; } box; box.tag = n; box.bits = TO; w = box.bits;",
    "struct { word tag : 4, bits : 60; } box; box.bits = TO >> 4; w = (word)box.bits << 4;",
];

/// Here the distance has been out of sight, so only a cast shows that it may be one.
const FOR_CASTS: &[&str] = &[
    "w = WORD(shown) + (int)apart;",
    "w = WORD(given) - apart / 4 * 4;",
    "w = NEAR + (int)opaque(opaque(TO) - opaque(NEAR));",
    "w = FAR + opaque((opaque(TO) - opaque(FAR)) / 4) * 4;",
];

/// `NAMED` is an object, `MASKED` is the same one in disguise, and `$` is a small constant.
const USES: &[&str] = &[
    "NAMED[$] = h; MASKED[$] = n; h += NAMED[$];",
    "MASKED[$] = h; NAMED[$] += 3; h += MASKED[$];",
    "h += NAMED[$]; MASKED[n & 3] += 5; h = h * 3 + NAMED[$];",
    "for (int i = 0; i < n; i++) { MASKED[i & 3] += h; h += NAMED[$]; }",
    "for (int i = 0; i < n; i++) { NAMED[i & 3] += h; h += MASKED[$]; }",
    "for (int i = 0; i < n; i++) { NAMED[$] += i; MASKED[i & 3] ^= 9; }",
    "for (int i = 0; i < n / 2; i++) MASKED[i + 1] = NAMED[i] + 1;",
];

const FUNCTIONS: usize = 24;

pub fn program(seed: u64) -> String {
    let mut random = Random(seed);
    let has_casts = seed.is_multiple_of(2);
    let disguises = if has_casts { [DISGUISES, FOR_CASTS].concat() } else { DISGUISES.to_vec() };
    let mut text = PRELUDE.to_owned() + if has_casts { CASTS } else { UNIONS };
    let names: Vec<String> = (0..FUNCTIONS).map(|number| format!("f{number}")).collect();
    for name in &names {
        let count = 1 + random.below(2);
        let blocks: String = (0..count).map(|_| block(&mut random, &disguises)).collect();
        text += &format!("unsigned {name}{OPENING}{blocks}{CLOSING}");
    }
    text + &format!("unsigned (*all[])(pointer, int, long) = {{{}}};\n{MAIN}", names.join(", "))
}

/// Disguises the address of one object, and uses it.
fn block(random: &mut Random, disguises: &[&str]) -> String {
    let pair = random.pick(PAIRS);
    let side = random.below(2);
    let mut disguise = random.pick(disguises).to_owned();
    disguise = disguise.replace("TO", &format!("WORD({})", pair[side]));
    disguise = disguise.replace("NEAR", &format!("WORD({})", pair[1 - side]));
    disguise = disguise.replace("FAR", &format!("WORD({})", random.pick(OBJECTS)));

    let mut text = format!("{{ word w; {disguise}\npointer q = POINTER(w);\n");
    for _ in 0..1 + random.below(3) {
        let mut code = random.pick(USES).replace("NAMED", pair[side]);
        code = code.replace("MASKED", random.pick(&["q", "POINTER(w)"]));
        text += &code.replace('$', &random.below(4).to_string());
        text += "\n";
    }
    text + "}\n"
}
