//! `minic bytes`.
use crate::common::*;

/// With one space between words.
fn shown(args: &[&str]) -> String {
    output(&[&["bytes"], args].concat()).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_bytes_are_those_of_the_object() {
    let text = "int g(int), n; int f(int a) { while (a < n) a += g(a) * 1000; return a; }";
    let dir = Scratch::new();
    for level in ["-O0", "-O2"] {
        output(&[level, text, "-o", &dir.path("a.o")]);
        let mut bytes = Vec::new();
        for line in output(&["bytes", level, text]).lines().skip(1) {
            let words = line.split_whitespace().skip(1);
            bytes.extend(words.map_while(|word| match word.len() {
                2 => u8::from_str_radix(word, 16).ok(),
                _ => None,
            }));
        }
        let object = std::fs::read(dir.path("a.o")).unwrap();
        assert!(bytes.len() > 40 && object.windows(bytes.len()).any(|run| run == bytes));
    }
}

#[test]
fn a_hole_is_followed_by_its_relocation() {
    let said = shown(&["void g(void); void f(void) { g(); }"]);
    assert!(said.contains("4 e8 00 00 00 00 call g 5 R_X86_64_PLT32 g-4"), "{said}");
    let said = shown(&["-O", "int a[9]; void f(void) { a[5] = 7; }"]);
    assert!(said.contains("2 R_X86_64_PC32 a+12"), "{said}");
}

#[test]
fn the_fields_are_named_on_request() {
    let said = shown(&["-O", "--fields", "void f(long *p, long i) { p[i + 1] = 7; while (*p); }"]);
    let store = "prefix 48 opcode c7 ModRM 44 mod=01 reg=000 rm=100 \
        SIB f7 scale=11 index=110 base=111 displacement 08 immediate 07 00 00 00";
    assert!(said.contains(store), "{said}");
    assert!(said.contains("opcode 75 displacement f"), "{said}");
}
