//! Random records, and functions that take and return them, in two files for two compilers.
//!
//! Both sides print every value that they receive, and where they believe each member lies:
//!
//!     union r1 { float m0[2]; struct r0 m1; };    struct r0 f0(long p0, union r1 p1, ...)
use super::{FLOATS, INTEGERS, Random};

const PRELUDE: &str = r#"#include <stdarg.h>
int printf(const char *, ...);
static void bytes(const void *start, int size) {
  for (int i = 0; i < size; i++) printf("%02x", ((const unsigned char *)start)[i]);
  printf("\n");
}
#define SHOW(value) printf("%s %La\n", #value, (long double)(value))
#define BITS(type, path) { static type v; v path = -1; bytes(&v, sizeof v); }
#define OFFSET(type, path) { type v; SHOW((char *)&v path - (char *)&v); }
"#;

#[derive(Clone)]
struct Type {
    name: String,
    /// The way to each scalar that holds a value, such as `.m1[0].m2`.
    leaves: Vec<String>,
}

/// One text for both files: with `CALLER` defined it is `main`, and without, the functions.
pub fn signatures(seed: u64) -> String {
    let (random, mut text) = (&mut Random(seed), String::from(PRELUDE));
    let (mut records, mut layouts) = (Vec::new(), String::new());
    for _ in 0..10 {
        let record = record(random, &records, &mut text, &mut layouts);
        records.push(record);
    }
    let (mut callees, mut calls) = (String::new(), String::new());
    for number in 0..10 {
        text += &function(random, &format!("f{number}"), &records, &mut callees, &mut calls);
    }
    format!("{text}#ifdef CALLER\nint main(void) {{\n{layouts}{calls}}}\n#else\n{callees}#endif\n")
}

fn scalar(random: &mut Random) -> Type {
    let name = match random.below(8) {
        0 => random.pick(&FLOATS),
        1..4 => random.pick(&FLOATS[..2]),
        _ => random.pick(&INTEGERS).0,
    };
    Type { name: name.into(), leaves: vec![String::new()] }
}

/// Most are small, as only those of up to 16 bytes travel in registers.
fn record(random: &mut Random, earlier: &[Type], text: &mut String, layouts: &mut String) -> Type {
    let keyword = random.pick(&["struct", "struct", "union"]);
    let name = format!("{keyword} r{}", earlier.len());
    let (mut body, mut members) = (String::new(), Vec::new());
    for at in 0..random.pick(&[1, 2, 2, 3, 3, 5]) {
        let (integer, bits) = random.pick(&INTEGERS);
        let width = 1 + random.below(bits.min(56));
        if random.one_in(10) {
            body += &format!("{integer} : {}; ", random.pick(&[0, width]));
        }
        if random.one_in(5) {
            body += &format!("{integer} m{at} : {width}; ");
            *layouts += &format!("BITS({name}, .m{at})\n");
            members.push(vec![format!(".m{at}")]);
            continue;
        }
        let small: Vec<_> = earlier.iter().filter(|ty| ty.leaves.len() < 4).cloned().collect();
        let is_nested = !small.is_empty() && random.one_in(4);
        let ty = if is_nested { random.pick(&small) } else { scalar(random) };
        let (length, indices) = match random.below(12) {
            count @ 1..4 => (format!("[{count}]"), (0..count).map(|i| format!("[{i}]")).collect()),
            _ => (String::new(), vec![String::new()]),
        };
        body += &format!("{} m{at}{length}{}; ", ty.name, attribute(random, 24));
        *layouts += &format!("OFFSET({name}, .m{at})\n");
        let within = |index| ty.leaves.iter().map(move |leaf| format!(".m{at}{index}{leaf}"));
        members.push(indices.iter().flat_map(within).collect());
    }
    let pack = random.pick(&["", "", "", "", "", "", "", "1", "2", "4"]);
    *text += &format!("#pragma pack({pack})\n{name} {{ {body}}}{};\n", attribute(random, 10));
    *text += "#pragma pack()\n";
    *layouts += &format!("SHOW(sizeof({name})); SHOW(_Alignof({name}));\n");
    Type { name, leaves: if keyword == "union" { random.pick(&members) } else { members.concat() } }
}

fn attribute(random: &mut Random, odds: usize) -> String {
    match random.below(odds) {
        0 => " __attribute__((packed))".into(),
        1 => format!(" __attribute__((aligned({})))", 1 << random.below(5)),
        _ => String::new(),
    }
}

/// Adds a function and a call of it, and returns its prototype.
fn function(
    random: &mut Random,
    name: &str,
    records: &[Type],
    callees: &mut String,
    calls: &mut String,
) -> String {
    let any = |random: &mut Random| match random.below(2) {
        0 => random.pick(records),
        _ => scalar(random),
    };
    let (result, count) = (any(random), 1 + random.below(14));
    let named = if random.one_in(2) { count } else { 1 + random.below(count) };
    let (mut params, mut args, mut body) = (Vec::new(), Vec::new(), String::new());
    *calls += "{\n";
    for at in 0..count {
        let (mut ty, arg) = (any(random), format!("p{at}"));
        // Neither what is passed through `...` nor the parameter before it may be narrow.
        while named < count && at + 1 >= named && is_promoted(&ty.name) {
            ty = any(random);
        }
        if at == named {
            body += &format!("va_list list; va_start(list, p{});\n", at - 1);
        }
        if at < named {
            params.push(format!("{} {arg}", ty.name));
        } else {
            body += &format!("{0} {arg} = va_arg(list, {0});\n", ty.name);
        }
        *calls += &fill(random, &ty, &arg);
        body += &show(&ty, &arg);
        args.push(arg);
    }
    if named < count {
        params.push("...".into());
        body += "va_end(list);\n";
    }
    let heading = format!("{} {name}({})", result.name, params.join(", "));
    *callees += &format!("{heading} {{\n{body}{}return r;\n}}\n", fill(random, &result, "r"));
    let call = format!("{} r = {name}({});", result.name, args.join(", "));
    *calls += &format!("{call}\n{}}}\n", show(&result, "r"));
    heading + ";\n"
}

fn is_promoted(name: &str) -> bool {
    name == "float" || INTEGERS.iter().any(|&(integer, bits)| integer == name && bits < 32)
}

fn fill(random: &mut Random, ty: &Type, name: &str) -> String {
    let set = |leaf| format!(" {name}{leaf} = {}L;", random.bits() as i64 >> 1);
    format!("{} {name};{}\n", ty.name, ty.leaves.iter().map(set).collect::<String>())
}

fn show(ty: &Type, name: &str) -> String {
    ty.leaves.iter().map(|leaf| format!("SHOW({name}{leaf});\n")).collect()
}
