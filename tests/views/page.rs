//! The page of `minic explain`, used in a browser. The checks are in `page/checks.py`.
use crate::common::*;
use assert_cmd::Command;
use std::io::Write;

/// The exit status by which the script says so.
const NO_BROWSER: i32 = 77;

#[test]
fn the_page_works_in_a_browser() {
    if lacks("python3") {
        return;
    }
    let run = Command::new("python3").args(["-B", "tests/page/checks.py", MINIC]).output().unwrap();
    if run.status.code() == Some(NO_BROWSER) {
        assert!(std::env::var_os("NEEDS_BROWSER").is_none(), "chromium is not installed");
        // Not `eprintln!`, whose text is hidden when the test passes.
        _ = writeln!(std::io::stderr(), "skipped the page's checks: chromium is not installed");
        return;
    }
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
}
