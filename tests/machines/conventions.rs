//! The faults that `minic run` finds in a compiler's assembly, and the habits that it lets pass.
use crate::assembly::{gives, intel};
use predicates::str::contains;

/// The report must have the `message`, and name each line that ends in `#`.
#[track_caller]
fn is_caught(main: &str, message: &str) {
    let mut run = intel(main).code(1).stderr(contains(message));
    let marked = (2..).zip(main.split(" | ")).filter(|(_, line)| line.ends_with('#'));
    assert_ne!(marked.clone().count(), 0);
    for (number, _) in marked {
        run = run.stderr(contains(format!("a.s:{number}:")));
    }
}

#[test]
fn an_unset_value_may_be_computed_with_but_may_decide_nothing() {
    is_caught(
        "mov eax, r10d | add eax, 1 | ret #",
        "the exit status depends on r10, which nothing",
    );
    is_caught("jmp rcx #", "where this goes depends on rcx");
    gives(8, "mov r10b, 7 | lea rax, [r10+1] | ret");
}

#[test]
fn a_function_needs_an_end() {
    is_caught("mov eax, 1 #", "'main' runs off its end");
    let two = "call one | call two | ret | one: mov eax, 1 # | two: mov eax, 2 | ret";
    is_caught(two, "'one' runs off its end");
    is_caught(two, "in one at a.s:5\n  in main at a.s:2");
}

#[test]
fn a_return_needs_rsp_where_the_call_left_it() {
    is_caught("push rbp | mov rbp, rsp | ret #", "rsp is 8 bytes below the return address");
    is_caught("pop rdi | pop rdi | ret #", "rsp is 16 bytes above the return address");
}

#[test]
fn a_load_needs_an_address_and_a_value() {
    is_caught("mov eax, 8 | mov eax, [rax] #", "read of 4 bytes through a null pointer");
    is_caught("mov [r10], eax #", "this address depends on r10");
    is_caught("mov eax, [rsp+5000] #", "of the stack");
    let slots = "mov dword ptr [rsp-4], 1 | mov eax, [rsp-8] # | ret #";
    is_caught(slots, "depends on a part of the stack that was never written");
    is_caught("push r11 | pop rax | ret #", "depends on r11");
}

#[test]
fn a_jump_needs_flags_that_were_set() {
    is_caught("cmp r10, 0 | je main #", "this jump depends on r10");
    is_caught("je main #", "this jump depends on a flag that no comparison has set");
    // Whatever the rest of rax holds, it is not 0.
    gives(1, "mov al, 1 | cmp rax, 0 | je main | ret");
}

#[test]
fn a_result_is_set_if_no_unset_bit_can_change_it() {
    gives(0, "xor eax, eax | sub r10, r10 | add rax, r10 | ret");
    gives(5, "and eax, 0xf00 | or eax, 5 | ret");
    gives(255, "mov edi, 1 | cmp edi, 2 | sbb eax, eax | ret");
    is_caught("and eax, 0x10 | or eax, 5 | ret #", "the exit status depends on rax");
}

#[test]
fn a_division_needs_rdx() {
    is_caught("mov eax, 8 | mov edi, 2 | idiv rdi #", "put 'cqo' or 'cdq' before an idiv");
    is_caught("mov eax, 8 | mov edi, 2 | mov edx, 5 | div edi #", "the quotient does not fit");
    is_caught("mov eax, 8 | cdq | div edx #", "division by zero");
}

#[test]
fn each_variable_has_bounds_of_its_own() {
    let data =
        "ret | .data | .globl a, b | a: .long 1 | b: .long 2 | .section .rodata | c: .long 3";
    is_caught(&format!("mov rax, [rip+a] # | {data}"), "at offset 0 of 'a', which has 4 bytes");
    is_caught(&format!("mov eax, [rip+b-4] # | {data}"), "at offset -4 of 'b'");
    is_caught(&format!("mov [rip+c], edi # | {data}"), "to 'c', which is read-only");
}

#[test]
fn the_library_needs_those_bits_of_an_argument_that_it_reads() {
    is_caught("mov rdi, r10 | jmp abs #", "abs: unset value: the argument in rdi depends on r10");
    gives(3, "mov dword ptr [rsp-8], -3 | mov rdi, [rsp-8] | jmp abs");
    is_caught("push rax | mov edi, 0 | call strlen #", "in main at a.s:4\n");
}

#[test]
fn a_function_must_give_back_the_registers_that_it_borrows() {
    let careful = "careful: push r12 | mov r12, 1 | pop r12 | ret";
    gives(0, &format!("call careful | xor eax, eax | ret | {careful}"));
    let lost = format!("mov r12, 7 # | call careful | ret # | {careful}");
    is_caught(&lost, "'main' returns with another value in r12 than it was given");
    is_caught("push rbx | push rbp | mov ebx, 0 | pop rbx # | pop rbp | ret", "in rbx");
}

#[test]
fn a_call_to_the_library_destroys_what_it_may() {
    let call = "push rax | mov r10d, 2 | mov edi, -5 | call abs # | pop rdi";
    is_caught(&format!("{call} | add eax, r10d | ret #"), "r10, which a call may have destroyed");
    is_caught(&format!("{call} | cmp rax, 5 | je main #"), "the upper half of rax");
    is_caught(&format!("{call} | je main #"), "a flag that no comparison has set");
    // Only the lower half of the product is ever used.
    gives(15, &format!("{call} | imul rax, 3 | push rax | pop rax | ret"));
    // The program's own functions are taken at their word.
    gives(2, "mov r10d, 2 | call own | mov eax, r10d | ret | own: ret");
}

#[test]
fn the_library_wants_an_aligned_stack_and_a_count_in_al() {
    is_caught("mov edi, 1 | call abs #", "abs: the stack is misaligned by 8 bytes");
    gives(1, "call own | ret | own: mov edi, -1 | call abs | ret");
    let print =
        "push rdi | mov edi, offset f | cvtsi2sd xmm0, edi | call printf # | f: .string \"%f\"";
    is_caught(print, "the count in al depends on rax, which nothing has set");
    is_caught(&format!("mov eax, 42 | {print}"), "al is 42");
    is_caught(&format!("mov eax, 0 | {print}"), "xmm0, which al does not count");
}

#[test]
fn what_a_function_leaves_on_the_stack_is_gone() {
    let read = "mov eax, [rsp-16] # | ret # | f:";
    is_caught(&format!("call f | {read} push 1 | pop rax | ret"), "a part of the stack");
    is_caught(&format!("call f | {read} push r10 | pop rax | ret"), "a part of the stack");
    // A leaf may keep its variables below rsp.
    gives(3, "mov dword ptr [rsp-4], 3 | mov eax, [rsp-4] | ret");
}

#[test]
fn nothing_may_be_written_over_the_way_back() {
    let frame = "push rbp | mov rbp, rsp | mov rdi, -1";
    is_caught(&format!("{frame} | sub rsp, 16 | mov [rbp-4], rdi #"), "writes over a saved rbp");
    is_caught(&format!("{frame} | pop rax | push rdi #"), "writes over a saved rbp");
    is_caught(&format!("{frame} | call f | f: mov [rbp+8], dil #"), "writes over a return address");
    gives(2, &format!("{frame} | pop rbp | jmp f | f: push 2 | pop rax | ret"));
    gives(0, "pop rdi | push rdi | xor eax, eax | ret");
}

#[test]
fn a_push_may_not_land_on_a_variable_that_is_still_needed() {
    let store = "push rbp | mov rbp, rsp | mov dword ptr [rbp-4], 5";
    let load = "mov eax, [rbp-4] # | leave | ret | f: ret";
    is_caught(&format!("{store} | push 2 # | pop rdi | {load}"), "lay below rsp");
    is_caught(&format!("{store} | call f # | {load}"), "make room for all the variables");
    gives(5, &format!("{store} | sub rsp, 16 | push 2 | {load}"));
    gives(6, &format!("{store} | push 2 | pop rdi | mov dword ptr [rbp-4], 6 | {load}"));
}

#[test]
fn a_full_stack_is_traced_to_its_cause() {
    let round = "push 1 | push 2 | call f | pop rdi | pop rdi | sub rsp, 512 # | jmp again | f: push 3 | pop rax | ret";
    is_caught(&format!("again: {round}"), "in each round of a loop, this takes room");
    is_caught("sub rsp, 1000 | call main #", "stack overflow at a depth of");
    is_caught("sub rsp, 9000000 | push 1 #", "a frame is too large");
}
