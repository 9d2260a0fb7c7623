//! Says in a sentence what an instruction does.
//!
//!     add rdi, [rbp-8]        Adds the memory at rbp-8 to rdi.

use crate::abi::{RAX, RDX};
use crate::arith::Width;

/// Blanks part the names, and a final `*` stands for any ending. The first row that fits counts.
/// `{0}` is the destination, and `{c}` the condition in which the name ends. `{a}` and `{d}` are rax
/// and rdx, at the instruction's width.
#[rustfmt::skip]
const SENTENCES: &[(&str, &str)] = &[
    ("mov movabs movq movd movss movsd movlp*", "Copies {1} into {0}."),
    ("movap* movup* movdq*", "Copies all 16 bytes of {1} into {0}."),
    ("movzx", "Copies {1} into {0}, and fills the upper bits with zeros."),
    ("movsx movsxd", "Copies {1} into {0}, and fills the upper bits with its sign."),
    ("lea", "Puts into {0} the address of {1}, and reads nothing."),
    ("xchg", "Swaps {0} and {1}."),
    ("cmpxchg", "If {0} equals {a}, stores {1} there, and else copies it into {a}. All is one step."),
    ("mfence", "Waits until every processor can see the stores so far."),
    ("push", "Lowers rsp by 8, and stores {0} there, on top of the stack."),
    ("pop", "Loads {0} from the top of the stack, and raises rsp by 8."),
    ("call", "Pushes the address of the next instruction, and goes to {0}."),
    ("ret", "Pops the return address, and goes back there."),
    ("leave", "Gives up the frame: copies rbp into rsp, and pops the caller's rbp."),
    ("jmp", "Goes to {0}."),
    ("j*", "Goes to {0} if the flags say {c}."),
    ("set*", "Sets {0} to 1 if the flags say {c}, and else to 0."),
    ("cmov*", "Copies {1} into {0} if the flags say {c}."),
    ("cmp ucomis* comis*", "Compares {0} with {1}, and keeps the answer in the flags."),
    ("test", "Sets the flags by the bits that {0} and {1} both have. ZF means that there are none."),
    ("bt", "Copies bit number {1} of {0} into CF."),
    ("add", "Adds {1} to {0}."),
    ("sub", "Subtracts {1} from {0}."),
    ("adc", "Adds {1} and CF to {0}."),
    ("sbb", "Subtracts {1} and CF from {0}."),
    ("inc", "Adds 1 to {0}."),
    ("dec", "Subtracts 1 from {0}."),
    ("neg", "Changes the sign of {0}."),
    ("imul mul", "Multiplies {a} by {0}. The upper half of the product goes to {d}."),
    ("imul", "Multiplies {0} by {1}."),
    ("imul", "Puts {1} times {2} into {0}."),
    ("idiv div", "Divides {d}:{a} by {0}. The quotient goes to {a}, and the remainder to {d}."),
    ("cwd cwtd", "Fills dx with the sign of ax, to prepare a signed division."),
    ("cdq cltd", "Fills edx with the sign of eax, to prepare a signed division."),
    ("cqo cqto", "Fills rdx with the sign of rax, to prepare a signed division."),
    ("cbw cbtw", "Widens al to ax, and keeps its sign."),
    ("cwde cwtl", "Widens ax to eax, and keeps its sign."),
    ("cdqe cltq", "Widens eax to rax, and keeps its sign."),
    ("and pand andps andpd", "Keeps only those bits of {0} that {1} has too."),
    ("pandn andnp*", "Puts into {0} those bits of {1} that it lacks itself."),
    ("or por orp*", "Sets those bits of {0} that {1} has."),
    ("xor pxor xorp*", "Flips those bits of {0} that {1} has. If the two are the same, that gives 0."),
    ("not", "Flips each bit of {0}."),
    ("shl sal", "Shifts {0} left by {1}. Each place doubles it."),
    ("shr", "Shifts {0} right by {1}, and brings in zeros."),
    ("sar", "Shifts {0} right by {1}, and keeps its sign."),
    ("rol", "Rotates the bits of {0} left by {1}."),
    ("ror", "Rotates the bits of {0} right by {1}."),
    ("bsr", "Puts into {0} the place of the highest bit of {1} that is set."),
    ("bswap", "Reverses the order of the bytes of {0}."),
    ("rep_stos*", "Fills rcx elements, from the address in rdi on, with rax."),
    ("rep_movs*", "Copies rcx elements from the address in rsi to the address in rdi."),
    ("nop endbr64", "Does nothing."),
    ("cld", "Makes the instructions that repeat go upwards through memory."),
    ("addss addsd", "Adds the floating-point number in {1} to {0}."),
    ("subss subsd", "Subtracts the floating-point number in {1} from {0}."),
    ("mulss mulsd", "Multiplies the floating-point number in {0} by {1}."),
    ("divss divsd", "Divides the floating-point number in {0} by {1}."),
    ("sqrt*", "Puts the square root of {1} into {0}."),
    ("min*", "Keeps in {0} the lesser of it and {1}."),
    ("max*", "Keeps in {0} the greater of it and {1}."),
    ("cvtsi2*", "Converts the integer in {1} to floating point, in {0}."),
    ("cvtt*", "Converts {1} to an integer in {0}, and drops the fraction."),
    ("cvtss2sd", "Converts the float in {1} to a double in {0}."),
    ("cvtsd2ss", "Rounds the double in {1} to a float in {0}."),
    ("padd* addp*", "Adds each lane of {1} to the same lane of {0}, all at once."),
    ("psub* subp*", "Subtracts each lane of {1} from the same lane of {0}, all at once."),
    ("pmuludq", "Multiplies lanes 0 and 2 of {0} by those of {1}, into two lanes twice as wide."),
    ("pmul* mulp*", "Multiplies each lane of {0} by the same lane of {1}, all at once."),
    ("divp*", "Divides each lane of {0} by the same lane of {1}, all at once."),
    ("pcmp* cmp*", "Compares the lanes of {0} and {1}. Each becomes all ones or all zeros."),
    ("psrldq", "Moves the bytes of {0} down by {1}, so that other lanes come to the bottom."),
    ("psll*", "Shifts each lane of {0} left by {1}."),
    ("psr*", "Shifts each lane of {0} right by {1}."),
    ("punpck* unpck* movlhps", "Fills {0} with lanes of its own and of {1}, by turns."),
    ("pack*", "Narrows the lanes of {0} and then of {1} to half their width, into {0}."),
    ("pshuf* shufp*", "Fills {0} with lanes of {1}, or of its own, in the order that {2} gives."),
    ("movmskpd", "Gathers the signs of the lanes of {1} into {0}."),
    ("fld", "Pushes {0} on the x87's stack, where long doubles are worked on."),
    ("fild", "Pushes the integer in {0} on the x87's stack."),
    ("fstp", "Pops the top of the x87's stack into {0}."),
    ("fisttp", "Pops the top of the x87's stack into {0}, as an integer."),
    ("fstp", "Drops the top of the x87's stack."),
    ("fchs", "Changes the sign of the top of the x87's stack."),
    ("fucomip", "Compares the top two numbers of the x87's stack, and pops one."),
    ("faddp fsubp fmulp fdivp", "Replaces the top two numbers of the x87's stack by their result."),
];

/// What the last comparison found. An `n` before a name negates it.
#[rustfmt::skip]
const CONDITIONS: &[(&str, &str)] = &[
    ("e z", "equal (or zero)"), ("s", "negative"), ("o", "overflow"), ("p pe", "unordered"),
    ("po", "ordered"), ("l", "less"), ("le", "less or equal"), ("g", "greater"),
    ("ge", "greater or equal"), ("b c", "below (unsigned)"), ("be", "below or equal (unsigned)"),
    ("a", "above (unsigned)"), ("ae", "above or equal (unsigned)"),
];

/// `operands` are in words, with the destination first.
pub fn of_instruction(name: &str, operands: &[String], width: Width) -> Option<String> {
    let fitting = SENTENCES.iter().filter_map(|&(names, text)| Some((ending(names, name)?, text)));
    let takes = |text: &str| (0..3).filter(|side| text.contains(&format!("{{{side}}}"))).count();
    let (ending, text) = fitting.min_by_key(|&(_, text)| takes(text) != operands.len())?;
    let mut sentence = String::new();
    for part in text.split(['{', '}']) {
        match part.parse::<usize>() {
            // A shift by 1 may leave out its count.
            Ok(side) => sentence += operands.get(side).map_or("1", String::as_str),
            Err(_) if part == "c" => sentence += &condition(ending)?,
            Err(_) if part == "a" => sentence += RAX.name(width),
            Err(_) if part == "d" && width == Width::I8 => sentence += "ah",
            Err(_) if part == "d" => sentence += RDX.name(width),
            Err(_) => sentence += part,
        }
    }
    Some(sentence)
}

/// If `name` is one of `names`: what a `*` stood for.
fn ending<'a>(names: &str, name: &'a str) -> Option<&'a str> {
    names.split(' ').find_map(|known| match known.strip_suffix('*') {
        Some(start) => name.strip_prefix(start),
        None => (known == name).then_some(""),
    })
}

fn condition(name: &str) -> Option<String> {
    let plain = name.trim_start_matches('n');
    let (_, words) = CONDITIONS.iter().find(|(names, _)| ending(names, plain).is_some())?;
    let negation = if plain == name { "" } else { "anything but " };
    Some(format!("{negation}{words}"))
}

#[test]
fn each_instruction_that_can_run_has_a_sentence() {
    let rows = crate::toolbox::machines::cpu::instruction::FAMILIES.iter().copied().flatten();
    for name in rows.flat_map(|row| row.names.split(' ')) {
        assert!(of_instruction(&name.replace('*', "nle"), &[], Width::I64).is_some(), "{name}");
    }
}
