//! The subcommands that show each stage.
use crate::common::*;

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

#[test]
fn the_control_flow_graph_has_a_branch_and_a_way_back() {
    let graph = output(&["ir", "--dot", "int f(int n) { while (n > 9) n = n / 2; return n; }"]);
    let edges: Vec<&str> = graph.lines().filter(|line| line.contains("->")).collect();
    assert!(graph.contains(r#"n1 [label="L0:\l" + "if n <= 9 goto L2\l"]"#), "{graph}");
    assert_eq!(edges[..2], ["  n0 -> n1", "  n1 -> n2 [label=\" no\"]"]);
    assert!(edges[2].ends_with("\" yes\"]") && edges.last().unwrap().ends_with("-> n1"), "{graph}");
}
