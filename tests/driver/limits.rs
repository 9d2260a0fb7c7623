//! Long chains and deep nests are ordinary input, to every subcommand.
use crate::common::*;

const COMMANDS: &str = "-O0,-O2 -g,--target risc,tokens,ast,ir,opt --trace,alloc,explain,stack";

/// `body` must leave `expected` in `r`.
fn every_subcommand_takes(body: &str, expected: i32) {
    let dir = Scratch::new();
    let source = dir.write("a.c", format!("int main() {{ int x = 1, r = 0; {body} return r; }}"));
    for command in COMMANDS.split(',') {
        minic().args(command.split(' ')).args([&source, "-o", "/dev/null"]).assert().success();
    }
    minic().args(["run", &source]).assert().code(expected);
    minic().args(["run", "--stack", &source]).assert().code(expected);
}

#[test]
fn a_chain_may_be_longer_than_a_nest_is_deep() {
    every_subcommand_takes(&format!("r = x{};", "+x".repeat(5120)), 5121 % 256);
}

#[test]
fn a_nest_may_be_almost_as_deep_as_the_limit() {
    every_subcommand_takes(&format!("r = {}x;", "~".repeat(4900)), 1);
    every_subcommand_takes(&format!("{} r = 7; {}", "{".repeat(4900), "}".repeat(4900)), 7);
}
