//! Short inputs that once took time or memory out of all proportion.
mod common;
use common::*;

#[test]
fn thousands_of_variables_stay_live_across_thousands_of_branches() {
    let each =
        |text: &str| (0..2000).map(|n| text.replace('@', &n.to_string())).collect::<String>();
    let text = format!(
        "int main(int c) {{ int sum = 0; {} {} {} return sum % 256; }}",
        each("int v@ = c;"),
        each("if (c == @) sum++;"),
        each("sum += v@;")
    );
    let dir = Scratch::new();
    assert_eq!(status(&["-O2", &dir.write("live.c", text)]), 2001 % 256);
}
