//! Programs of several files, some of them built by the system's compiler.
mod common;
use common::*;

#[test]
fn an_inline_function_may_be_defined_in_every_file() {
    let dir = Scratch::new();
    let header = "inline int twice(int n) { return 2 * n; }
        int missing(void); static inline int a(void) { return missing(); } static inline int b(void) { return a(); }";
    let one = dir.write(
        "one.c",
        format!("{header} extern int twice(int); int one(void) {{ return twice(1); }}"),
    );
    let two = dir.write(
        "two.c",
        format!("{header} int one(void); int main(void) {{ return one() + twice(2); }}"),
    );
    assert_eq!(status(&[&one, &two]), 6);
}

/// Builds `text` with the system's compiler and `flags`, and returns the product's path.
fn by_cc(dir: &Scratch, name: &str, flags: &[&str], text: &str) -> String {
    let source = dir.write("by_cc.c", text);
    assert_cmd::Command::new("cc")
        .args([&source, "-o", &dir.path(name)])
        .args(flags)
        .assert()
        .success();
    dir.path(name)
}

#[test]
fn a_name_like_a_register_can_come_from_another_file() {
    let dir = Scratch::new();
    let other = by_cc(&dir, "other.o", &["-c"], "int si = 3; int mod(void) { return 4; }");
    let main = "extern int si; int mod(void), unused(void), rax(void); int (*p)(void) = mod; int main() { return si + mod() + p(); }";
    assert_eq!(status(&[&dir.write("main.c", main), &other]), 11);
}
