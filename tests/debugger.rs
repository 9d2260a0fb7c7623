//! `-g`, tried in gdb.
mod common;
use assert_cmd::Command;
use common::*;

const PROGRAM: &str = "#define TWICE(n) (2 * (n))
int leaf(int n) {
  int m = TWICE(n);
  m += n;
  return m;
}
int middle(int n) {
  return leaf(n) + n;
}
int main(void) {
  return middle(1) - 4;
}
";

#[test]
fn gdb_can_break_step_and_show_the_stack() {
    if lacks("gdb") {
        return;
    }
    let dir = Scratch::new();
    output(&["-g", &dir.write("prog.c", PROGRAM), "-o", &dir.path("prog")]);
    let commands = ["break prog.c:3", "run", "next", "bt", "finish", "continue"]
        .map(|command| ["-ex", command]);
    let run = Command::new("gdb")
        .args(["-batch", "-nx"])
        .args(commands.concat())
        .arg(dir.path("prog"))
        .assert()
        .success();
    let said = String::from_utf8_lossy(&run.get_output().stdout);
    for expected in
        ["3\t  int m", "4\t  m += n", "in middle () at", "prog.c:8", "prog.c:11", "exited normally"]
    {
        assert!(said.contains(expected), "{expected}: {said}");
    }
}

#[test]
fn any_file_name_can_be_described() {
    let dir = Scratch::new();
    assert_eq!(status(&["-g", "-O2", &dir.write("a \"b\\\n.c", PROGRAM)]), 0);
}
