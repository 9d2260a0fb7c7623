//! C from before prototypes.
mod common;
use common::*;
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
