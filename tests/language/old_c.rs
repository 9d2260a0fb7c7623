//! C from before prototypes.
use crate::common::*;
use predicates::str::contains;

#[test]
fn a_missing_type_is_int_and_gets_a_warning() {
    let said = contains("1:1: warning: this has no type, so 'int' is assumed; write 'int' here");
    minic().arg("main() { return 0; }").assert().success().stderr(said);
    let text = "n = 2; static a[] = {3}; *p = &n; typedef T; struct s { const m; };
        note() { n++; return; }
        main() { register i = 4; const c = (const)5.5; note(); return *p + *a + i + c + sizeof(T); }";
    assert_eq!(status(&[text]), 3 + 3 + 4 + 5 + 4);
    minic().args(["-Werror", text]).assert().code(1);
    minic().args(["-Wno-implicit-int", "-Wno-return-type", text]).assert().success().stderr("");
}

#[test]
fn a_misspelt_type_is_not_taken_for_a_name() {
    refused("itn n; int main() {}", "'itn' is not the name of a type");
    refused("static itn *p; int main() {}", "'itn' is not the name of a type");
    refused("int main() { return; }", "must return a value");
}

#[test]
fn an_old_definition_must_agree_with_itself_and_its_prototype() {
    for (text, message) in [
        ("int f(a) int b; {}", "'b' is not in the list of parameters"),
        ("int f(a, a) {}", "two parameters are named 'a'"),
        ("int f(a) int a, a; {}", "'a' is already declared"),
        ("int f(int, int); int f(a) {}", "'f' has other parameters here than in its prototype"),
        ("int f(long); int f(a) int a; {}", "this parameter has another type in the prototype"),
        ("int f(point);", "'point' is not the name of a type"),
    ] {
        refused(&format!("{text} int main() {{}}"), message);
    }
}

#[test]
fn old_definitions_reach_every_machine() {
    let file = "tests/compared/old_style_definition.c";
    for options in [&["run"][..], &["run", "-O2"], &["run", "--native", "-g"]] {
        assert_eq!(output(&[options, &[file]].concat()), "165 1.5\n3 14\n");
    }
    assert_eq!(status(&["-g", file]), 0);
}

#[test]
fn in_c89_a_call_declares_its_function() {
    let text = r#"main() {
        char *copy = strcpy(malloc(9), "four");
        note(2);
        printf("%s %g %g %d %d\n", copy, sqrt(16), (double)fabsf(-3), later(3), (int)strlen(copy));
        exit(0); }
        int noted; void note(int n) { noted = n; } later(n) { return n * noted; }"#;
    for standard in ["-std=c89", "-std=gnu89"] {
        let said = contains("'note' is not declared, so 'int ()' is assumed; declare it first");
        for options in [["-O0", "-w"], ["-O2", "-w"], ["-O2", "--native"]] {
            let run = minic().args(["run", standard, text]).args(options).assert();
            run.success().stdout("four 4 3 6 4\n");
        }
        minic().args([standard, text]).assert().success().stderr(said);
    }
    refused(text, "'strcpy' is not declared");
}
