//! `minic run FILE.s`: what it reads, and what it refuses.
use crate::common::*;
use assert_cmd::assert::Assert;
use predicates::str::contains;

/// Runs a file of assembly, in which a `|` stands for a line break.
pub fn run_with(options: &[&str], text: &str) -> Assert {
    let dir = Scratch::new();
    dir.write("a.s", text.replace(" | ", "\n") + "\n");
    minic().current_dir(&dir.0).arg("run").args(options).arg("a.s").assert()
}

/// The lines of `main` are numbered from 2.
pub fn intel(main: &str) -> Assert {
    run_with(&[], &format!(".intel_syntax noprefix; .global main; main:\n{main}"))
}

#[track_caller]
pub fn gives(status: i32, main: &str) {
    intel(main).stderr("").code(status);
}

#[track_caller]
fn is_refused(line: &str, message: &str) {
    intel(line).code(1).stdout("").stderr(contains("a.s:2:")).stderr(contains(message));
}

#[test]
fn the_status_is_what_main_returns() {
    gives(21, "mov rax, 5 | add rax, 20 # more | mov edi, 4; sub eax, edi /* less */ | ret");
    gives(7, "mov eax, 1792 | mov al, ah | ret");
}

#[test]
fn operands_must_be_ones_that_the_processor_takes() {
    is_refused("mov eax, rdi", "'mov' needs operands of one size, but they have 4 and 8 bytes");
    is_refused("add 1, rax", "'add' cannot go from a register of 8 bytes to a constant");
    is_refused("sub rax", "'sub' does not take 1 operand");
    is_refused("frobnicate", "'frobnicate' is no instruction that minic can run");
}

#[test]
fn a_jump_goes_to_a_label_in_any_file() {
    gives(3, "mov eax, 3 | jmp .Lend | mov eax, 4 | .Lend: ret");
    let dir = Scratch::new();
    let first = dir.write("a.s", ".intel_syntax noprefix; .globl main; main: jmp far; near: nop");
    let second =
        dir.write("b.s", ".intel_syntax noprefix; .globl far; near: ret; far: mov al, 9; jmp near");
    minic().args(["run", &first, &second]).assert().code(9);
    let twice = minic().args(["run", &first, &second, &second]).assert();
    twice.code(1).stderr(contains("'far' is defined in"));
}

#[test]
fn each_name_needs_one_definition() {
    is_refused("jmp .Lend", "'.Lend' is not defined");
    is_refused("a: a: ret", "'a' is already defined");
    run_with(&[], "main: ret").code(1).stderr(contains("without a '.global main'"));
}

#[test]
fn an_operand_may_be_an_expression() {
    gives(14, "mov eax, 2+3*4 | ret");
    gives(98, "n = 1<<4&0x10 | mov eax, 'a' + ~-2 + n - 020 | ret");
    gives(29, "mov edi, 5 | mov esi, 3 | lea eax, [rdi+rsi*8] | ret");
    gives(13, "mov edi, 5 | lea eax, -7[4*rdi] | ret");
    gives(4, "lea rax, end[rip] | mov rdi, offset flat:main | sub rax, rdi | nop | end: ret");
    is_refused("lea rax, [rdi*3]", "scaled only by 1, 2, 4 or 8");
    is_refused("lea rax, [rdi-rsi]", "cannot work out this '-'");
    is_refused("mov rax, rbp-8", "needs brackets");
    is_refused("add rax, 4294967296", "'add' takes a constant of only 32 bits");
    is_refused("a = b; b = a; mov eax, offset a", "goes round in a circle");
}

#[test]
fn values_wait_on_the_stack() {
    gives(5, "push 2 | push 7 | pop rax | pop rdi | sub rax, rdi | ret");
    let frame = "push rbp | mov rbp, rsp | sub rsp, 16 | mov dword ptr [rbp-4], 0x0503";
    gives(6, &format!("{frame} | add byte ptr [rbp-3], 1 | mov al, [rbp-3] | leave | ret"));
    is_refused("mov [rbp-8], [rbp-16]", "'mov' cannot go from memory to memory");
    is_refused("mov [rbp-8], 1", "'mov' needs the size of its operand");
    is_refused("push eax", "'push' does not work on 4 bytes");
}

#[test]
fn a_comparison_sets_the_flags_for_each_condition() {
    gives(55, "mov eax, 0 | mov edi, 10 | again: add eax, edi | sub edi, 1 | jnz again | ret");
    for (condition, truth) in [("l", 1), ("b", 0), ("nle", 0), ("a", 1), ("ne", 1), ("s", 1)] {
        gives(truth, &format!("mov edi, -1 | cmp edi, 1 | set{condition} al | ret"));
    }
    gives(4, "mov eax, 3 | mov edi, 4 | cmp eax, edi | cmovl eax, edi | ret");
}

#[test]
fn a_narrow_value_is_widened_with_zeros_or_with_its_sign() {
    gives(0, "mov dil, -2 | movzx eax, dil | mov al, ah | ret");
    gives(255, "push -2 | movsx eax, byte ptr [rsp] | pop rdi | mov al, ah | ret");
    gives(255, "mov eax, -2 | cdqe | cqo | xchg rax, rdx | ret");
    gives(7, "mov al, 7 | mov ecx, 9 | lea rdi, [rsp-16] | rep stosb | mov rax, [rsp-8] | ret");
    is_refused("movsx eax, [rsp]", "'movsx' needs the size of its operand");
    is_refused("movzx rax, eax", "cannot go from a register of 4 bytes to a register of 8 bytes");
    is_refused("mov dil, ah", "cannot have ah");
}

#[test]
fn the_operators_on_bits_and_the_carry() {
    gives(14, "mov eax, 6 | and eax, 3 | or eax, 9 | xor eax, 5 | ret");
    gives(5, "mov eax, 5 | not eax | neg eax | dec eax | ret");
    gives(4, "mov edi, -1 | add edi, 1 | mov eax, 2 | inc eax | adc eax, 0 | ret");
}

#[test]
fn a_shift_counts_by_a_constant_or_by_cl() {
    gives(24, "mov eax, 3 | mov cl, 36 | shl eax, cl | shr eax | ret");
    gives(0xfe, "mov al, -8 | sar al, 2 | ret");
    gives(0x81, "mov al, 3 | ror al, 1 | ret");
    gives(1, "mov eax, 0x04000000 | bswap eax | bt eax, 2 | setc al | ret");
    is_refused("shl rax, rdi", "'shl' takes its count from a constant or from cl");
}

#[test]
fn products_and_quotients() {
    gives(42, "mov edi, 2 | imul eax, edi, 3 | imul eax, 7 | ret");
    gives(3, "mov rax, 1<<62 | mov edi, 12 | mul rdi | mov eax, edx | ret");
    gives(253, "mov rax, -7 | cqo | mov edi, 2 | idiv rdi | ret");
    is_refused("idiv 2", "'idiv' cannot take a constant");
}

#[test]
fn functions_call_each_other() {
    let sum =
        "sum: mov eax, edi | test edi, edi | je .Lend | push rdi | dec edi | call sum | pop rdi";
    gives(55, &format!("mov edi, 10 | call sum | ret | {sum} | add eax, edi | .Lend: ret"));
    gives(9, "push 9 | lea rax, [rip+f] | call rax | ret | f: mov eax, [rsp+8] | ret 8");
}

#[test]
fn data_holds_what_its_directives_say() {
    for (data, status) in [
        (".byte 1, 2, 3", 2),
        (".short 0x0700", 7),
        (".byte 1; .balign 1; .zero 1; .long 5", 0),
        (".ascii \"\\x41\\102\"", 66),
        (".string \"a\\n\"", 10),
        (".float 1.0000305", 1),
        (".byte 0; .quad . + 8 - x", 9),
        (".byte 0, n; .skip 3, 1; n = . - x", 5),
    ] {
        for section in [".data", ".section .rodata", ".text", ".section __TEXT,__const"] {
            gives(status, &format!("mov al, [x+1] | ret | {section} | x: {data}"));
        }
    }
    gives(4, "jmp qword ptr table[rip+8] | a: mov al, 4 | ret | .data | table: .quad main, a");
    gives(1, ".comm n, 4, 4 | inc dword ptr n | mov eax, n | ret");
    is_refused(".data; ret", "put '.text' before it");
    is_refused(".macro m", "the directive '.macro' is not supported");
    is_refused(".bss; .zero 1<<40", "at most 1 GiB");
}

#[test]
fn the_other_syntax_is_read_too() {
    let att = |main: &str| run_with(&[], &format!(".globl main; main:\n{main}"));
    att("movl $5, -4(%rsp) | movq $-1, %rdi | subl $2, (%rsp,%rdi,4) | mov -4(%rsp), %eax | retq")
        .code(3);
    att("movb $-2, %dil | movsbq %dil, %rax | shrq $60, %rax | movzb %al, %eax | ret").code(15);
    att("lea t(%rip), %rax | jmpq *(%rax) | a: imul $3, t+8, %eax | ret | t: .quad a, 7").code(21);
    att("movl %rax, %eax").code(1).stderr(contains("'movl' needs operands of one size"));
    att("movsbl %ax, %eax").code(1).stderr(contains("cannot go from a register of 2 bytes"));
    att("fld %st(0)").code(1).stderr(contains("a.s:2:1: error: 'fld' is no instruction"));
}

#[test]
fn the_c_library_is_there() {
    let print = "push rbx | mov rsi, [rsi] | mov edi, offset f | mov al, 0 | call printf@PLT";
    intel(&format!("{print} | pop rbx | ret | f: .string \"%s\\n\"")).code(4).stdout("a.s\n");
    gives(5, "mov edi, -5 | jmp abs");
    intel("mov edi, 65 | mov rsi, stdout | jmp fputc").code(65).stdout("A");
    run_with(&[], ".globl _main | _main: movl $-5, %edi | jmp _abs").code(5);
    is_refused("call fork", "'fork' is not defined, and minic's C library lacks it");
}

#[test]
fn the_library_calls_back_and_jumps() {
    let sort = "mov rdi, rsp | mov esi, 3 | mov edx, 1 | mov ecx, offset order | call qsort";
    let order = "order: movzx eax, byte ptr [rsi] | movzx edi, byte ptr [rdi] | sub eax, edi | ret";
    gives(3, &format!("push 0x020301 | {sort} | pop rax | ret | {order}"));
    let set =
        "push rax | mov edi, offset env | call _setjmp | test eax, eax | jne back | call away";
    let away = "away: push rax | mov edi, offset env | mov esi, 7 | call longjmp";
    gives(7, &format!(".lcomm env, 200 | {set} | back: pop rdi | ret | {away}"));
}

#[test]
fn the_rarer_ways_to_name_a_place() {
    gives(3, "mov al, 0 | 1: inc al | cmp al, 3 | je 1f | jmp 1b | 1: ret");
    gives(8, "mov rax, [rip+x@GOTPCREL] | mov al, [rax] | ret | x: .byte 8");
    gives(1, "mov rax, qword ptr fs:40 | sub rax, fs:[0x28] | sete al | ret");
    is_refused("mov rax, fs:0", "thread-local storage is not supported");
}

#[test]
fn bits_pass_through_the_xmm_registers() {
    let fill = "pxor xmm0, xmm0 | mov eax, 6 | movd xmm1, eax | orps xmm0, xmm1";
    gives(
        6,
        &format!("{fill} | movups [rsp-20], xmm0 | movsd xmm2, [rsp-20] | movq rax, xmm2 | ret"),
    );
    intel("movaps [rsp-16], xmm0").code(1).stderr(contains("must be a multiple of 16"));
    intel("movd eax, xmm3 | ret").code(1).stderr(contains("depends on xmm3"));
    is_refused("mov rax, xmm0", "cannot go from an xmm register");
}

#[test]
fn floating_point_arithmetic() {
    let root = "push rax | mov eax, 50 | cvtsi2sd xmm0, eax | call sqrt | pop rdi";
    gives(70, &format!("{root} | mulsd xmm0, ten | cvttsd2si eax, xmm0 | ret | ten: .double 1e1"));
    gives(1, "pxor xmm0, xmm0 | divss xmm0, xmm0 | ucomiss xmm0, xmm0 | setp al | ret");
}

#[test]
fn numbers_side_by_side() {
    let sum = "movdqu xmm0, v | pshufd xmm1, xmm0, 0x4e | paddd xmm0, xmm1 | psrldq xmm0, 4";
    gives(10, &format!("{sum} | movd eax, xmm0 | ret | v: .long 1, 2, 4, 8"));
}

#[test]
fn minics_own_instructions_run_without_text() {
    let text =
        "int t[] = {3, 4}, *p = t + 1; int f(int n) { switch (n) { case 0: return 5; case 1: \
        return *p; case 2: return 9; case 3: return n * n; case 4: return 1; } return 0; }
        int main(int argc) { return f(argc) * 10 + f(argc + 2); }";
    for options in ["-O0", "-O2", "-O2 --regs 1 -fPIC -fstack-protector-all -fcf-protection"] {
        minic().args(["run", "--x86", text]).args(options.split(' ')).assert().stderr("").code(49);
    }
    assert_eq!(output(&["run", "--x86", "1.5 * 3"]), "4.5\n");
    // Just above a tie, so it is rounded up.
    let huge = "unsigned long n = (1ul << 63) + 1025; (unsigned long)(double)n - (1ul << 63)";
    assert_eq!(output(&["run", "--x86", huge]), "2048\n");
    let run = minic().args(["run", "--x86", "int *p = 0; return *p;"]).assert();
    run.code(1).stderr(contains("null pointer")).stderr(contains("the instruction is 'mov"));
    minic()
        .args(["run", "--x86", "long double x = 1; x"])
        .assert()
        .code(1)
        .stderr(contains("no x87"));
    run_with(&["-O2"], "ret").code(1).stderr(contains("'-O2' is for C, not for assembly"));
}

#[test]
fn a_trace_shows_what_each_instruction_changes() {
    let text = ".globl main | main: pushq $-40  # one | mov (%rsp), %edi | call abs | cmp $41, %eax | \
        cvtsi2sd %eax, %xmm0 | lea x+1(%rip), %rcx | pop %rdi | ret | x: .long 0";
    run_with(&["--trace"], text).code(40).stdout(
        "    2  pushq $-40                        [stack-16] = -40, rsp = stack-16
    3  mov (%rsp), %edi                  edi = -40
    4  call abs                          [stack-24] = a.s:5, rsp = stack-24
       (abs)                             rax = 0x????????00000028, rsp = stack-16
    5  cmp $41, %eax                     flags = CF SF
    6  cvtsi2sd %eax, %xmm0              xmm0 = 40
    7  lea x+1(%rip), %rcx               rcx = x+1
    8  pop %rdi                          rdi = -40, rsp = stack-8
    9  ret                               rsp = stack+0
",
    );
}

#[test]
fn a_limit_on_steps_stops_a_loop_where_it_is() {
    let run = run_with(&["--steps", "50"], ".globl main | main: call f | f: nop | 1: jmp 1b");
    run.code(1)
        .stderr(contains("after 50 steps"))
        .stderr(contains("in f at a.s:4\n  in main at a.s:2"));
    run_with(&["--steps", "2"], ".globl main | main: mov $5, %eax | ret").code(5);
    let text = "void spin(int n) {\nwhile (n) {} }\nint main(int n) { spin(n - 1); spin(n); }";
    for machine in ["--x86", "-O0", "-O"] {
        let run = minic().args(["run", machine, "-fno-inline", "--steps=900", text]).assert();
        run.code(1).stderr(contains("after 900 steps")).stderr(contains("in spin at <text>:2"));
        minic().args(["run", machine, "--steps=900", "return 7;"]).assert().code(7);
    }
    minic().args(["run", "--steps", "-1", "1"]).assert().stderr(contains("takes a whole number"));
}

#[test]
fn a_function_is_aligned_as_it_asks() {
    gives(0, "mov eax, offset f | and eax, 63 | ret | .balign 64 | .globl f | f: ret");
    let text = "__attribute__((aligned(64))) int f(void) { return 1; } int main() { return (long)f % 64; }";
    minic().args(["run", "--x86", text]).assert().code(0);
}

#[test]
fn a_jump_cannot_count_bytes() {
    is_refused("jmp .+2", "cannot count bytes");
    is_refused("call main+5", "cannot count bytes");
    gives(3, "jmp [rip+t+8] | a: ret | b: mov eax, 3 | ret | .data | t: .quad a, b");
}

#[test]
fn a_label_at_the_end_of_a_section_ends_the_last_variable() {
    gives(2, "mov eax, [rip+end-4] | ret | .data | .globl table, end | table: .long 1, 2 | end:");
}
