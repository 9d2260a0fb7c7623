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
