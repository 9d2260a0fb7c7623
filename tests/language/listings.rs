//! The exact text that minic prints for a few small inputs.
use crate::common::*;

#[test]
fn a_long_sum_needs_two_registers() {
    let assembly = output(&["1+2+3+4+5+6+7+8+9+10+11+12+13+14+15+16+17"]);
    let sums: String = (2..=17).map(|n| format!("  mov rsi, {n}\n  add rdi, rsi\n")).collect();
    assert!(assembly.starts_with(".intel_syntax noprefix\n"));
    assert!(assembly.contains(".global main\n"));
    assert!(assembly.contains(&format!("main:\n  mov rdi, 1\n{sums}  mov rax, rdi\n  ret\n")));
}

#[test]
fn only_the_callee_saved_registers_in_use_are_saved() {
    let assembly = output(&["1+(2+(3+(4+5)))"]);
    assert!(assembly.contains("  push r12\n") && assembly.contains("  mov r12, [rbp-8]\n"));
    assert!(!assembly.contains("r13"));
}

#[test]
fn the_values_of_a_loop_get_registers_before_idle_ones() {
    let assembly = output(&["int a=1, b=2, c=3, d=4, e=5, f=6, g=7, h=8, sum=0;
        for (int i = 0; i < 9; i++) sum += i;
        a+b+c+d+e+f+g+h+sum"]);
    let in_loop = &assembly[assembly.find(":\n  mov").unwrap()..assembly.rfind("jmp").unwrap()];
    assert!(assembly.contains("[rbp") && !in_loop[in_loop.find(".L").unwrap()..].contains("[rbp"));
}

#[test]
fn threads_do_not_change_the_output() {
    let text: String = (0..150)
        .map(|n| format!("int f{n}(int a) {{ return a < {n} ? a / 7 : f{}(a - 1); }}\n", n / 2))
        .collect();
    for level in ["-O0", "-O2"] {
        let with = |threads| {
            minic()
                .args([level, "-g", &text])
                .env("MINIC_THREADS", threads)
                .assert()
                .success()
                .get_output()
                .stdout
                .clone()
        };
        assert!(with("1") == with("4"));
    }
}

#[test]
fn a_long_file_is_parsed_while_it_is_preprocessed() {
    let item = |n| {
        format!(
            "typedef struct s{n} {{ int a; char b[{n}]; }} t{n}; extern int late;\n\
             int f{n}(t{n} *p) {{ for (;;) return p->a + late + sizeof(t{}); }}\n",
            n / 2 + 1
        )
    };
    let (dir, text) = (Scratch::new(), (1..600).map(item).collect::<String>());
    for (ending, status) in [("int late = 1;", 0), ("long late;", 1), ("int f() { 1;", 1)] {
        let file = dir.write("long.c", format!("{text}{ending}\n"));
        let with = |threads| minic().arg(&file).env("MINIC_THREADS", threads).output().unwrap();
        assert_eq!(with("1").status.code(), Some(status));
        assert!(with("1") == with("2"));
    }
}
