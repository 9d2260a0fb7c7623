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

#[test]
fn a_move_goes_by_line_over_out_or_to_a_line_in_either_direction() {
    let from =
        |step: &str, goal: &str| machine("a.s", COUNTDOWN, &["--step", step, "--until", goal]);
    for (step, goal, end) in [("2", "line", 3), ("2", "over", 5), ("3", "out", 5), ("3", "10", 8)] {
        assert_eq!(number(&from(step, goal), "step"), end, "{goal}");
    }
    assert!(from("0", "end").contains("status 1"));
    let after_call = from("2", "over");
    assert_eq!(["line", "over"].map(|way| number(&after_call, way)), [4, 2]);
    assert_eq!(number(&from("8", "line"), "out"), 7);
}

const SQUARES: &str = "struct point { int x; char tag; };
int square(int n) {
  return n * n;
}
int main(void) {
  struct point p[2];
  p[0].x = -7;
  int sum = square(3);
  return sum + square(p[0].x);
}
";

#[test]
fn c_and_labs_run_as_the_page_shows_them() {
    let inside = machine("a.c", SQUARES, &["-O0", "--step", "0", "--until", "3"]);
    assert_eq!(["source", "function"].map(|key| number(&inside, key)), [2, 0]);
    for options in [&["-O0"][..], &["-O2"], &["--regs", "1", "--allocator", "colouring"]] {
        let end = machine("a.c", SQUARES, &[options, &["--step", "0", "--until", "end"]].concat());
        assert!(end.contains("status 58"), "{end}");
    }
    let lab =
        ["explain", "--json", "--step", "0", "--until", "end", "examples/lab.tac", "a=1", "n=3"];
    assert!(output(&lab).contains("sum = 216\n"));
}

#[test]
fn a_register_is_named_after_the_variable_that_it_holds() {
    let at = |line| machine("a.c", SQUARES, &["-O0", "--step", "0", "--until", line]);
    assert!(at("3").contains(r#"{"place":"rdi","name":"n","value":"3","isUnset":false}"#));
    assert!(at("9").contains(r#""name":"sum","value":"9""#));
    assert!(at("9").contains(r#"{"place":"rbx","name":"","value":"?","isUnset":true}"#));
    let result =
        machine("a.c", "int abs(int); int main(void) { return abs(-5); }", &["-O0", "--step", "5"]);
    assert!(result.contains(r#""place":"rax","name":"only eax is set","value":"5""#), "{result}");
    let flags = machine("a.s", COUNTDOWN, &["--step", "11"]);
    assert!(flags.contains(r#""place":"ZF","name":"","value":"1""#), "{flags}");
}

/// Each variable here has one value for its whole life, so a name in the wrong place would show.
#[test]
fn no_step_puts_a_name_on_the_wrong_register() {
    let text = "int id(int x) { return x; }
        int mix(int a, int b, int c) { int d = id(c) + a; int e = id(b) * d; return a + b + c + d + e; }
        int main(void) { return mix(11, 22, 33); }";
    for options in [&["-O0"][..], &["-O0", "--regs", "3"], &["-fno-inline"]] {
        let mut seen = 0;
        for step in 0.. {
            let state = machine("a.c", text, &[options, &["--step", &step.to_string()]].concat());
            if state.contains("ending") {
                break;
            }
            let registers = state.split_once("\"flags\"").unwrap().0;
            for (name, value) in [("a", 11), ("b", 22), ("c", 33), ("d", 44), ("e", 968)] {
                for rest in registers.split(&format!(r#""name":"{name}","value":""#)).skip(1) {
                    assert!(rest.starts_with(&format!("{value}\"")), "{options:?} {step}: {state}");
                    seen += 1;
                }
            }
        }
        assert!(seen > 20);
    }
}

/// Each frame's name, and each of its cells as `name=value`.
fn stack(machine: &str) -> Vec<String> {
    let (_, frames) = machine.split_once("\"frames\"").unwrap();
    let line = |rest: &str| match rest.split('"').collect::<Vec<_>>()[..] {
        [name, _, "value", _, value, ..] => format!("{name}={}", value.rsplit('/').next().unwrap()),
        [name, ..] => name.into(),
        [] => unreachable!(),
    };
    frames.split("\"name\":\"").skip(1).map(line).collect()
}

#[test]
fn the_stack_of_any_assembly_is_cut_into_frames() {
    let text = COUNTDOWN.replace("one: mov", "one: push 0\n mov dword ptr [rsp], -5\n mov");
    let expected = [
        "main",
        "the return address=the library",
        "the caller's rbx=?",
        "one",
        "the return address=a.s:6",
        "=0",
        "=-5",
    ];
    assert_eq!(stack(&machine("a.s", &text, &["--step", "5"])), expected);
}

#[test]
fn a_frame_of_our_own_names_its_locals_and_spills() {
    let cells =
        stack(&machine("a.c", SQUARES, &["-O0", "--regs", "1", "--step", "0", "--until", "9"]));
    for cell in
        ["main", "the caller's rbp=?", "p[0].x=-7", "p[0].tag=?", "p[1].x=?", "spilled sum=9"]
    {
        assert!(cells.contains(&cell.into()), "{cell}: {cells:?}");
    }
    let anchored = machine("a.c", SQUARES, &["-O0", "--step", "2"]);
    assert!(anchored.contains(r#""place":"stack-8 [rbp+8]","name":"the return address""#));
}

#[test]
fn a_shared_room_is_named_after_the_variable_that_is_alive() {
    let text = "int main(void) {\nchar s[100] = \"hi\";\n{ int a[2] = {1, 2};\na[0]++; }\n{ double b[1] = {3.5};\nb[0]++; }\n}";
    for (line, cell) in [("4", "a[1]=2"), ("6", "b[0]=3.5")] {
        let cells = stack(&machine("a.c", text, &["-O0", "--step", "0", "--until", line]));
        for cell in [cell, "s[1]=105 'i'", "\u{2026} the rest of s"] {
            assert!(cells.contains(&cell.into()), "{cell}: {cells:?}");
        }
    }
}
