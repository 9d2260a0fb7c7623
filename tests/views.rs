//! The subcommands that show each stage.
mod common;
use common::*;

#[test]
fn tokens_are_listed_with_their_places() {
    let expected = "3:1     Word    x\n3:3     Punct   +=\n3:6     Number  12\n3:7     End\n";
    assert_eq!(output(&["tokens", "#include <stddef.h>\n#define N 12\nx += N"]), expected);
    assert!(output(&["tokens", "--help"]).contains("minic tokens"));
}

#[test]
fn a_smaller_pool_makes_a_small_example_spill() {
    assert!(!output(&["1+(2+3)"]).contains("[rbp"));
    assert!(output(&["--regs", "2", "1+(2+3)"]).contains("[rbp"));
    (0..=8).for_each(|count| assert_eq!(status(&[&format!("--regs={count}"), "1+(2+3)"]), 6));
}
