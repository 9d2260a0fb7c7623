//! `minic explain --json --step`: what the playground is told of a running program.
use crate::common::*;

const COUNTDOWN: &str = ".intel_syntax noprefix\n.global main
main: push rbx
  mov ebx, 2
again: call one
  sub ebx, eax
  jnz again
  pop rbx
  ret
one: mov eax, 1
  ret
";

/// The state of the machine, for a file with this name and text.
fn machine(name: &str, text: &str, args: &[&str]) -> String {
    let dir = Scratch::new();
    let data = output(&[&["explain", "--json", &dir.write(name, text)], args].concat());
    let (_, rest) = data.split_once("\"machine\":").unwrap();
    rest.split_once(",\"glossary\"").unwrap().0.into()
}

/// The number that follows the first `key`.
fn number(machine: &str, key: &str) -> usize {
    let (_, rest) = machine.split_once(&format!("\"{key}\":")).expect(machine);
    rest.split([',', '}']).next().unwrap().parse().unwrap()
}

#[test]
fn each_step_is_one_instruction() {
    let line =
        |step: usize| number(&machine("a.s", COUNTDOWN, &["--step", &step.to_string()]), "source");
    assert_eq!((0..8).map(line).collect::<Vec<_>>(), [2, 3, 4, 9, 10, 5, 6, 4]);
}

#[test]
fn a_run_that_ends_names_its_last_step() {
    let end = machine("a.s", COUNTDOWN, &["--step", "99"]);
    assert_eq!(
        end,
        r#"{"step":13,"ending":"After this instruction, the program ends with status 1."}"#
    );
    let fault = machine("a.s", &COUNTDOWN.replace("pop rbx", "nop"), &["--step", "99"]);
    assert_eq!(fault, r#"{"step":13,"ending":"This instruction is at fault."}"#);
}
