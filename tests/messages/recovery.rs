//! Several mistakes in one run, and nothing that only follows from one.
use crate::common::*;

/// The numbers of the lines that get an error.
fn blamed(options: &[&str], text: &str) -> Vec<usize> {
    let run =
        minic().args(["cc", "-fsyntax-only", "-xc", "-"]).args(options).write_stdin(text).assert();
    let said = String::from_utf8_lossy(&run.get_output().stderr).into_owned();
    let errors = said.lines().filter(|line| line.contains(": error: "));
    errors.map(|line| line.split(':').nth(1).unwrap().parse().unwrap()).collect()
}

/// The lines that end in `//` must get an error, and no others.
#[track_caller]
fn check(text: &str) {
    let marked = (1..).zip(text.lines()).filter(|(_, line)| line.ends_with("//"));
    assert_eq!(blamed(&[], text), marked.map(|(number, _)| number).collect::<Vec<_>>());
}

#[test]
fn each_separate_mistake_is_reported() {
    check(
        "struct point { int x, y; };
        int area(struct point p) { return p->x * p.y; } //
        int main(void) {
            int total = 0 //
            struct point q = {1, 2};
            for (int i = 0; i < ; i++) { //
                if (i total) continue; //
                else if (q.z) break; //
                total = (total + i; //
            }
            return totl; //
        }",
    );
}

#[test]
fn what_follows_from_a_mistake_is_not() {
    check(
        "typedef itn Number; //
        struct s { Number n;
            lnog m; int k; }; //
        int twice(int n,) { return 2 * n; } //
        int main(void) {
            Number a = 1;
            int b[] = {1 2}, c; //
            struct s s;
            i = 1; //
            whle (i) { break; }  //
            return twice(a) + b[0] + c + s.n + s.m + s.k + i++;
        }",
    );
    check("typedef strct { int a; } T; //\nT f(T t) { return t; }\nint main() { T t; }");
    check("strct s { int a; }; //\nint main() { struct s s; return s.a; }");
    assert_eq!(
        blamed(&[], "int f(void) {\n  if (1) {\n    return 1;\n}\nint g(void) { return 2; }").len(),
        1
    );
}

#[test]
fn there_are_at_most_twenty_unless_an_option_says() {
    let text: String = (0..30).map(|n| format!("int f{n}(void) {{ return x{n}; }}\n")).collect();
    for (option, count) in
        [("-w", 20), ("-fmax-errors=2", 2), ("-fmax-errors=0", 30), ("-Wfatal-errors", 1)]
    {
        assert_eq!(blamed(&[option], &text).len(), count);
    }
}
