//! What `minic run` finds in a beginner's program, and what it must leave alone.
mod common;
use common::*;
use predicates::prelude::*;
use predicates::str::contains;

#[test]
fn several_files_are_one_program() {
    let dir = Scratch::new();
    let main = "extern int total; int add(int); static int own = 1; int *seen = &total;
        int main(int argc, char **argv) { add(own); return add(2 - argc) + *seen; }";
    let add = "int total = 10; static int own = 5;\nint add(int n) { return total += own / n; }";
    let main = dir.write("main.c", main);
    let add = dir.write("add.c", add);
    minic().args(["run", &add, &main]).assert().code(40);
    let is_placed = contains("add.c:2:").and(contains("main.c:2"));
    minic().args(["run", &main, &add, "--", "x"]).assert().code(1).stderr(is_placed);
    minic().args(["run", &main, &add, &add]).assert().code(1).stderr(contains("defined in both"));
}
