//! minic away from its checkout, and on a system that has no C toolchain.
use crate::common::*;
use assert_cmd::Command;
use predicates::str::contains;

#[test]
fn only_building_a_program_needs_the_systems_tools() {
    let dir = Scratch::new();
    let bare = |args: &[&str]| {
        let mut command = Command::new(MINIC);
        command.env("PATH", "").current_dir(&dir.0).args(args);
        command.args(["-nostdinc", "int n = 6; n * 7"]).assert()
    };
    for view in ["compile", "tokens", "ast", "ir", "opt", "alloc", "bytes", "explain", "stack"] {
        bare(&[view]).success().stderr("");
    }
    bare(&["run"]).success().stdout("42\n");
    let failed =
        bare(&["-Wa,-W", "-o", "prog"]).code(1).stderr(contains("cannot run the assembler 'as'"));
    failed.stderr(contains("note: 'minic run', -S, -c and the views need no assembler"));
    dir.write("a.o", "");
    let link = minic().env("PATH", "").current_dir(&dir.0).arg("a.o").assert();
    link.code(1).stderr(contains("cannot find gcc, clang or cc to link with"));
}

#[test]
fn an_installed_minic_needs_no_checkout() {
    let (checkout, root) = (Scratch::new(), Scratch::new());
    checkout.write("Makefile", include_str!("../../Makefile"));
    std::os::unix::fs::symlink(MINIC, checkout.path("minic")).unwrap();
    let make = |target| {
        let place = [format!("DESTDIR={}", root.path("my root")), "PREFIX=/opt".into()];
        let mut make = Command::new("make");
        make.current_dir(&checkout.0).args(["--old-file=minic", target]).args(place);
        make.assert().success();
    };
    make("install");
    root.write("a.c", "#include <stdarg.h>\n#include <stdio.h>\nint main() { puts(\"hi\"); }");
    let installed = root.path("my root/opt/bin/minic");
    Command::new(&installed).current_dir(&root.0).args(["a.c", "-o", "a"]).assert().success();
    Command::new(root.path("a")).assert().success().stdout("hi\n");
    let as_cc = root.path("my root/opt/bin/minic-cc");
    Command::new(&as_cc).current_dir(&root.0).arg("a.c").assert().success();
    Command::new(root.path("a.out")).assert().success().stdout("hi\n");
    make("uninstall");
    assert!(std::fs::symlink_metadata(as_cc).is_err());
    assert!(!std::fs::exists(installed).unwrap());
}
