//! The wording and the place of messages.
mod common;
use common::*;

#[test]
fn a_missing_semicolon_is_shown_where_it_belongs() {
    refused("int x = 1\n\n  return x;", "1:10: error: expected ';' after this declaration\n");
    refused("int x;\nx++ // why\nx--;", "2:4: error: expected ';' after this statement\n");
    refused(
        "struct s { int a; }\nint main() {}",
        "1:20: error: expected ';' after this declaration",
    );
    refused("do ; while (0)\nreturn 1;", "1:15: error: expected ';' after this statement");
    refused("int a[2\n;", "1:8: error: expected ']'\n");
    refused("if (1); {} else;", "this 'else' has no 'if'");
}
