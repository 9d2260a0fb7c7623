//! Finds the row for an instruction, and sees that its operands are ones that the processor takes.
//!
//! A form lists what each operand may be: a `r`egister, an `x`mm register, `m`emory, an `i`mmediate or `c`l.
//! It has the
//! instruction's size, unless a number follows; 0 is any. An immediate has only 32 bits, unless it is an `I`.
//!
//!     r,rmi m,ri        add rax, [rbp-8]; but not add [rax], [rbp-8]

use super::flags::Condition;
use super::instruction::{FAMILIES, Kind, Operand, Row, Step};
use crate::abi::RCX;
use crate::toolbox::base::message::counted;
use std::collections::HashMap;
use std::str::SplitTerminator;
use std::sync::LazyLock;

/// Why no assembler would take an instruction.
type Result<T> = std::result::Result<T, String>;

const SIZE_NEEDED: &str = "needs the size of its operand, as in 'dword ptr [rax]'";

/// An instruction's name, taken apart. A size that it does not give is 0.
#[derive(Clone, Copy, Default)]
pub struct Spelling<'a> {
    pub stem: &'a str,
    pub size: u8,
    pub source_size: u8,
    /// What holds if nothing else gives a size.
    pub usual_size: u8,
}

/// Gives nothing if no instruction has that stem.
pub fn decode(spelling: Spelling, operands: &[Operand]) -> Option<Result<Step>> {
    let (row, condition) = find(spelling.stem)?;
    let mut operands = operands.to_vec();
    if let [_, source] = &mut operands[..]
        && spelling.source_size != 0
    {
        if source.kind == Kind::Register && source.size != spelling.source_size {
            return Some(Err(format!("cannot go from {}", noun(source))));
        }
        source.size = spelling.source_size;
    }
    Some(fit(row, spelling, &operands).map(|step| Step { condition, ..step }))
}

pub fn find(name: &str) -> Option<(&'static Row, Condition)> {
    static BY_NAME: LazyLock<HashMap<&str, &Row>> = LazyLock::new(|| {
        let rows = FAMILIES.iter().copied().flatten();
        rows.flat_map(|row| row.names.split(' ').map(move |name| (name, row))).collect()
    });
    if let Some(row) = BY_NAME.get(name) {
        return Some((row, Condition::default()));
    }
    ["j", "set", "cmov"].into_iter().find_map(|stem| {
        let condition = Condition::named(name.strip_prefix(stem)?)?;
        Some((BY_NAME[&*format!("{stem}*")], condition))
    })
}

fn fit(row: &Row, spelling: Spelling, given: &[Operand]) -> Result<Step> {
    let mut forms = row.forms.split(' ').map(|form| form.split_terminator(','));
    let allows = |parts: &SplitTerminator<char>| {
        let mut pairs = parts.clone().zip(given);
        parts.clone().count() == given.len() && pairs.all(|(part, it)| admits(part, it))
    };
    let parts = forms.find(allows).ok_or_else(|| misfit(row, given))?;
    let shared = parts.clone().zip(given).filter(|(part, _)| own_size(part).is_none());
    let size = common_size(row, spelling, shared.map(|(_, operand)| operand.size))?;
    if forms.any(|other| allows(&other)) {
        return Err(SIZE_NEEDED.into());
    }
    let mut step = Step::bare(row.run);
    for (side, (part, operand)) in parts.zip(given).enumerate() {
        let size = own_size(part).unwrap_or(size);
        if size == 8 && !part.contains('I') && i32::try_from(operand.value).is_err() {
            return Err("takes a constant of only 32 bits; move it to a register first".into());
        }
        step.operands[side] = Operand { size, ..*operand };
    }
    if given.iter().any(|it| it.kind == Kind::High) && given.iter().any(needs_prefix) {
        return Err("cannot have ah, bh, ch or dh beside one of the newer registers".into());
    }
    Ok(Step { run: (row.copy_for)(step.operands).unwrap_or(row.run), ..step })
}

/// The prefix that 64 bits have brought gives the numbers of ah to dh to spl, bpl, sil and dil.
fn needs_prefix(operand: &Operand) -> bool {
    let is_plain = operand.register < if operand.size == 1 { 4 } else { 8 } && operand.size < 8;
    operand.kind == Kind::Register && !is_plain
}

fn own_size(part: &str) -> Option<u8> {
    if part == "x" {
        return Some(16);
    }
    part.trim_start_matches(char::is_alphabetic).parse().ok()
}

fn admits(part: &str, operand: &Operand) -> bool {
    if operand.kind == Kind::Vector {
        return part.contains('x');
    }
    if own_size(part).is_some_and(|size| size != 0 && ![0, size].contains(&operand.size)) {
        return false;
    }
    match operand.kind {
        Kind::Immediate => part.contains(['i', 'I']),
        Kind::Memory => part.contains('m'),
        Kind::Register if part.contains('c') => operand.register == RCX.0,
        _ => part.contains('r'),
    }
}

fn common_size(row: &Row, spelling: Spelling, sizes: impl Iterator<Item = u8>) -> Result<u8> {
    let mut sizes = sizes.peekable();
    let is_shared = sizes.peek().is_some();
    let mut sizes = [spelling.size].into_iter().chain(sizes).filter(|&size| size != 0);
    let size = match (sizes.next(), row.sizes) {
        (Some(size), _) | (None, &[size]) => size,
        (None, []) => 8,
        _ if !is_shared => 8,
        _ if spelling.usual_size != 0 => spelling.usual_size,
        _ => return Err(SIZE_NEEDED.into()),
    };
    if let Some(other) = sizes.find(|&other| other != size) {
        return Err(format!("needs operands of one size, but they have {size} and {other} bytes"));
    }
    if !row.sizes.is_empty() && !row.sizes.contains(&size) {
        return Err(format!("does not work on {}", counted(size.into(), "byte")));
    }
    Ok(size)
}

fn misfit(row: &Row, given: &[Operand]) -> String {
    let mut counts = row.forms.split(' ').map(|form| form.split_terminator(',').count());
    if !counts.any(|count| count == given.len()) {
        return format!("does not take {}", counted(given.len(), "operand"));
    }
    if row.forms.contains('c') && given[0].kind != Kind::Immediate {
        return "takes its count from a constant or from cl, and from no other register".into();
    }
    let kinds: Vec<String> = given.iter().map(noun).collect();
    match &kinds[..] {
        [to, from] => format!("cannot go from {from} to {to}"),
        _ => format!("cannot take {}", kinds.join(", ")),
    }
}

fn noun(operand: &Operand) -> String {
    match operand.kind {
        Kind::Immediate => "a constant".into(),
        Kind::Memory => "memory".into(),
        Kind::Vector => "an xmm register".into(),
        _ => format!("a register of {}", counted(operand.size.into(), "byte")),
    }
}
