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

#[test]
fn a_type_or_a_range_that_explodes_is_refused() {
    let lines = |text: &str| {
        (0..40)
            .map(|n| text.replace('@', &n.to_string()).replace('#', &(n + 1).to_string()))
            .collect::<String>()
    };
    refused(
        &format!("union u0 {{ int a; }}; {}", lines("union u# { union u@ a, b; };")),
        "this type has too many parts",
    );
    refused(
        &format!("typedef int t0; {}", lines("typedef t@ (*t#)(t@, t@);")),
        "this type has too many parts",
    );
    refused(
        "int a[] = {[0 ... 999999] = 1};",
        "with this range, the initialiser has over 262144 values",
    );
    assert_eq!(status(&["static char a[] = {[0 ... 299999] = 7}; a[123456]"]), 7);
}

#[test]
fn a_result_is_not_kept_alive_across_thousands_of_branches() {
    let products = |count: usize| {
        let test = |n| format!("if (x * {} == y) y++;", n + 77);
        let tests: String = (0..count).map(test).collect();
        let text = format!("int f(int x, int y) {{ {tests} {tests} return y; }}");
        output(&["opt", &Scratch::new().write("a.c", text)]).matches("x * ").count()
    };
    assert!(products(20) <= 20);
    assert!(products(1000) > 1900);
}
