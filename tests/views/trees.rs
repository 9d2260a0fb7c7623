//! `minic ast`.
use crate::common::*;

#[test]
fn the_tree_shows_names_types_and_implicit_casts() {
    let expected = "\
Global limit : long = -3
Function f : long (char)
  Param c : char
  Block
    Return
      Add : long
        Cast : long
          Local c : char
        Global limit : long
";
    let tree = output(&["ast", "long limit = -3; long f(char c) { return c + limit; }"]);
    assert_eq!(tree, expected);
}

#[test]
fn members_strings_and_branches_are_named() {
    let text = r#"struct p { int x, y; } v; char *s; if (v.y) s = "a\n"; else v.x = 1; 1.5 + v.x"#;
    let tree = output(&["ast", text]);
    for part in ["cond: Member y at byte 4 : int", r#""a\n""#, "else: Assign", "Real 1.5 : double"]
    {
        assert!(tree.contains(part), "{part} in {tree}");
    }
}

#[test]
fn headers_and_other_functions_stay_out() {
    let text = "#include <stdlib.h>\n#include <stdio.h>\nint a; void f(void) {} void g(void) {}";
    let (f, g) = ("Function f : void (void)\n  Block\n", "Function g : void (void)\n  Block\n");
    assert_eq!(output(&["ast", text]), format!("Global a : int\n{f}{g}"));
    assert_eq!(output(&["ast", "--function", "g", text]), g);
}

#[test]
fn a_deep_tree_takes_room_in_step_with_its_size() {
    let tree = output(&["ast", &format!("1{}", "+1".repeat(20_000))]);
    assert!(tree.contains("[20000] Add : int") && tree.lines().all(|line| line.len() < 100));
}

#[test]
fn a_drawing_joins_each_node_to_its_parent() {
    let graph = output(&["ast", "--dot", "int f(void) { return 1 - 2; }"]);
    for part in ["digraph {", "n3 [label=\"Sub : int\"]", "n3 -> n4\n", "n3 -> n5\n"] {
        assert!(graph.contains(part), "{part} in {graph}");
    }
}

#[test]
fn a_string_cannot_end_its_label() {
    let graph = output(&["ast", "--dot", r#"*"\"] &lt; \\N""#]);
    assert!(graph.contains(r#"[label="Global \"\\\"] &amp;lt; \\\\N\" : char "#), "{graph}");
}

#[test]
fn the_trace_shows_each_decision_of_precedence_climbing() {
    let product = output(&["ast", "--trace", "1+2*3"]);
    assert!(product.contains("unary > primary: take 2, make Number 2 : int\n"), "{product}");
    assert!(product.contains("'*' binds at 10, at least 10: take it\n"));
    assert!(product.find("make Mul") < product.find("make Add") && product.lines().count() < 20);
    let difference = output(&["ast", "--trace", "10-3-2"]);
    assert!(difference.contains("'-' binds at 9, less than 10: leave it to the caller\n"));
    let with_header =
        output(&["ast", "--trace", "#include <stdio.h>\nint main(int n) { while (n) n--; }"]);
    assert!(with_header.contains("while_stmt") && !with_header.contains("FILE"));
}

#[test]
fn scopes_show_what_is_shadowed_and_how_a_struct_is_laid_out() {
    let text = "#include <stdio.h>\nstruct s { char c; long n; short h; }; int x; enum { A = 4 };
int f(int x) { if (x) { struct s x; } { } return 0; } int main(void) {}";
    let shown = output(&["scopes", text]);
    let rows: Vec<String> =
        shown.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let wanted = "struct s: 24 bytes, aligned to 8 2:8|0 c char|1 (7 bytes of padding)|8 n long|16 h short|\
        18 (6 bytes of padding)|x global int 2:44|A constant int 2:54 is 4|f function int (int) 3:5|{|\
        x parameter int 3:11 shadows the x at 2:44|{|x local struct s 3:34 shadows the x at 3:11|}|}|\
        main function int (void) 3:59";
    assert_eq!(rows.join("|"), wanted);
    assert!(!output(&["scopes", "int x; int main() { extern int x; }"]).contains("shadows"));
}

#[test]
fn the_tree_tells_namesakes_apart_and_says_what_a_node_stands_for() {
    let text = "int x = 1; for (int x = 2; !x;) while (x == 0) x++;";
    let tree = output(&["ast", text]);
    for label in ["Declare x : int", "Declare x.2 : int", "Loop, for 'for'", "Loop, for 'while'"] {
        assert!(tree.contains(label), "{tree}");
    }
    assert_eq!(tree.matches("Eq, for '!'").count(), 1);
    assert!(output(&["ir", text]).contains("x.2 = 2"));
}
