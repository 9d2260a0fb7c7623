//! The load/store teaching target. Its output is run, here, on a model of the machine.
use {crate::common::*, crate::model::*};

fn risc(flag: &str, code: &str) -> String {
    output(&["compile", "--target", "risc", flag, &Scratch::new().write("lab.tac", code)])
}

/// The variables after the machine has run `code`.
fn simulate(code: &str) -> Memory {
    let (mut memory, mut registers) = (start(), [None; 4]);
    let index = |word: &str| ["r1", "r2", "r3", "r4"].iter().position(|&r| r == word).unwrap();
    follow(code, |words| {
        let get = |word: &str| registers[index(word)].expect("the register has a value");
        match *words {
            ["load", dst, source] => registers[index(dst)] = Some(value(&memory, source)),
            ["store", name, src] => _ = memory.insert(name.into(), get(src)),
            ["jmp", label] => return Some(label.into()),
            [test @ ("beq" | "bne" | "blt" | "ble" | "bgt" | "bge"), a, b, label] => {
                return (operate(get(a), test, get(b)) == 1).then(|| label.into());
            }
            [name @ ("add" | "sub" | "mul" | "div"), dst, a, b] => {
                registers[index(dst)] = Some(operate(get(a), name, get(b)))
            }
            _ => panic!("the machine has no {words:?}"),
        }
        None
    });
    visible(memory)
}

#[test]
fn each_instruction_has_its_textbook_form() {
    assert_eq!(risc("-O0", "x = y + z"), "load r1, y\nload r2, z\nadd r1, r1, r2\nstore x, r1\n");
    assert_eq!(risc("-O0", "x = 5"), "load r1, 5\nstore x, r1\n");
    let branch = "load r1, x\nload r2, y\nbgt r1, r2, L\nL:\n";
    assert_eq!(risc("-O0", "if x > y goto L\nlabel L"), branch);
    assert_eq!(risc("-O0", "goto L\nlabel L"), "jmp L\nL:\n");
}

#[test]
fn a_value_that_does_not_fit_is_spilled() {
    let products: String = (1..=6).map(|n| format!("t{n} = a * {n}\n")).collect();
    let sums: String = (1..=6).map(|n| format!("x = x + t{n}\n")).collect();
    let code = risc("-O0", &(products + &sums));
    assert!(code.contains("store _spill0, "), "{code}");
    assert_eq!(simulate(&code)["x"], 21 * start()["a"]);
}

#[test]
fn random_labs_keep_their_meaning() {
    for (seed, lab) in (0..100).map(|seed| (seed, random_lab(seed))) {
        for flag in ["-O0", "-fpeephole", "-O"] {
            let code = risc(flag, &lab);
            assert_eq!(simulate(&code), meaning(&lab), "seed {seed}, {flag}:\n{lab}\n{code}");
        }
    }
}

#[test]
fn fewer_registers_will_do() {
    let dir = Scratch::new();
    for seed in 0..40 {
        let lab = random_lab(seed);
        let (regs, unused) = [("--regs=2", "r3"), ("--regs=3", "r4")][seed as usize % 2];
        let code = output(&["--target=risc", "-O", regs, &dir.write("lab.tac", &lab)]);
        assert!(!code.contains(unused), "{code}");
        assert_eq!(simulate(&code), meaning(&lab), "seed {seed}:\n{lab}\n{code}");
    }
    for regs in ["--regs=1", "--regs=5"] {
        let run = minic().args(["--target=risc", regs, "1"]).assert();
        run.code(1).stderr(predicates::str::contains("takes 2, 3 or 4"));
    }
}

#[test]
fn minic_runs_the_code_as_the_model_does() {
    let dir = Scratch::new();
    let inputs: Vec<String> = start().iter().map(|(name, it)| format!("{name}={it}")).collect();
    for seed in 0..20 {
        let code = risc("-O0", &random_lab(seed));
        let mut args = vec!["run".to_string(), dir.write("lab.risc", &code)];
        args.extend_from_slice(&inputs);
        let mut memory = start();
        for line in output(&args.iter().map(String::as_str).collect::<Vec<_>>()).lines() {
            let (name, value) = line.split_once(" = ").unwrap();
            // Every variable is printed, even one that this run did not store to.
            if name != "_result" || simulate(&code).contains_key(name) {
                memory.insert(name.into(), value.parse().unwrap());
            }
        }
        assert_eq!(memory, simulate(&code), "seed {seed}:\n{code}");
    }
}

#[test]
fn code_written_by_hand_runs_or_is_told_its_slip() {
    let run = |code: &str| minic().args(["run", "-x", "risc", "-"]).write_stdin(code).assert();
    let by_hand = "\u{feff}LOAD R1, -3 ; minus\r\n\r\nL: mul r2,r1,r1\r\nstore r1, r2";
    run(by_hand).success().stdout("r1 = 9\n");
    for (code, message) in [
        ("mov r1, 5", "1:1: error: there is no instruction 'mov', only load, store"),
        ("load r5, x", "1:6: error: expected a register from r1 to r4"),
        ("load r1, #5", "minic writes 'load r1, x' or 'load r1, 5'"),
        ("store r1, x", "minic writes 'store x, r1'"),
        ("add r1, r1, 1", "and loads a number or a variable first"),
        ("load r1, 1\nadd r1, r1, r2", "2:13: error: 'r2' may be read before"),
        ("load r1, 1\nload r2, r1", "'load' reads the variable 'r1', not the register"),
        ("jmp end", "1:5: error: there is no label 'end'"),
        ("load r1, 0\ndiv r1, r1, r1", "2:1: error: division by zero"),
    ] {
        run(code).code(1).stderr(predicates::str::contains(message));
    }
}

#[test]
fn the_example_and_simple_c_run_too() {
    let example = output(&["--target=risc", "-O", "examples/lab.tac", "a=1", "n=3"]);
    assert_eq!(simulate(&example)["sum"], 216);
    let c = "int s = 0; for (int i = 0; i < 9; i++) s += i % 4 && ~i; -s";
    assert_eq!(simulate(&output(&["--target=risc", c]))["_result"], -6);
}

#[test]
fn what_the_machine_lacks_is_refused() {
    let run =
        minic().args(["--target=risc", "-x", "tac", "-"]).write_stdin("x = 1\nx = a & 1").assert();
    let message = "<stdin>:2:1: error: the risc target has no instruction for 'x = a & 1'";
    run.code(1).stdout("").stderr(predicates::str::contains(message));
}

#[test]
fn the_peephole_drops_needless_loads_and_stores() {
    assert_eq!(risc("-O0", "x = x"), "load r1, x\nstore x, r1\n");
    assert_eq!(risc("-fpeephole", "x = x"), "load r1, x\n");
    let expected =
        "load r1, y\nload r2, z\nadd r2, r1, r2\nstore x, r2\nmul r1, r2, r1\nstore w, r1\n";
    assert_eq!(risc("-O", "x = y + z\nw = x * y"), expected);
}
