//! Programs with real threads, in `tests/threads/`. Each ends with 0 if all went well.
use crate::common::*;
use assert_cmd::Command;

#[test]
fn no_update_is_lost_and_no_access_is_moved() {
    for entry in std::fs::read_dir("tests/threads").unwrap() {
        let program = entry.unwrap().path().display().to_string();
        for level in ["-O0", "-O2"] {
            assert_eq!(status(&[level, &program]), 0, "{program} {level}");
            Command::new(MINIC).args(["run", "--native", level, &program]).assert().success();
        }
    }
}

#[test]
fn c11_s_functions_count_in_elements() {
    let text =
        "#include <stdatomic.h>\nint a[3]; int *_Atomic p = a; atomic_fetch_add(&p, 2); p - a";
    assert_eq!(output(&["run", text]), "2\n");
}

#[test]
fn a_frame_s_address_leads_to_its_caller_s() {
    let text = "__attribute__((noinline)) void *caller(void) { return *(void **)__builtin_frame_address(0); }
        int main(void) { return 41 + (caller() == __builtin_frame_address(0)); }";
    assert_eq!([status(&[text]), status(&["-O2", text])], [42; 2]);
    minic().args(["run", text]).assert().code(1).stderr(predicates::str::contains("frame_address"));
}
