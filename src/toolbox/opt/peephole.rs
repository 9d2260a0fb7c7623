//! A peephole over the printed assembly: looks at two neighbouring lines, and tidies what could
//! not be seen before registers were chosen.
//!
//!     mov rsi, rdi
//!     add rsi, 8              lea rsi, [rdi+8]
//!     mov r10, 1              mov r10d, 1
//!
//! A label is a line too, so no rule sees across one. No rule changes the flags, though one may
//! stop setting them: the compiler reads only those of a `cmp` or a `test`.

use crate::{abi::Register, arith::Width, source::find};

/// An instruction with two operands.
#[derive(Clone, Copy)]
struct Line<'a> {
    name: &'a [u8],
    to: &'a [u8],
    from: &'a [u8],
}

pub fn tidy(text: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    let mut lines = lines(text).map(|line| (line, parse(line))).peekable();
    while let Some((line, parsed)) = lines.next() {
        match parsed.filter(|line| line.name == b"mov") {
            Some(first)
                if lines
                    .peek()
                    .and_then(|next| next.1)
                    .is_some_and(|second| pair(first, second, &mut out)) =>
            {
                _ = lines.next()
            }
            Some(first) if single(first, &mut out) => {}
            _ => out.extend_from_slice(line),
        }
    }
    out
}

fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || text.split_off(..1 + find(text, |byte| byte == b'\n')))
}

fn parse(line: &[u8]) -> Option<Line<'_>> {
    let line = line.strip_prefix(b"  ")?.strip_suffix(b"\n")?;
    let (name, operands) = line.split_at(line.iter().position(|&byte| byte == b' ')?);
    let comma = operands.iter().position(|&byte| byte == b',')?;
    Some(Line { name, to: &operands[1..comma], from: operands.get(comma + 2..)? })
}

/// Prints something better for a `mov` and the line after it, if there is anything.
fn pair(first: Line, second: Line, out: &mut Vec<u8>) -> bool {
    let Line { to, from, .. } = first;
    let parts: &[&[u8]] = match second.name {
        _ if register(from).is_none() => return false,
        b"add"
            if second.to == to
                && register(to).is_some()
                && second.from != to
                && (register(second.from).is_some() || is_number(second.from)) =>
        {
            let plus: &[u8] = if second.from.starts_with(b"-") { b"" } else { b"+" };
            &[b"  lea ", to, b", [", from, plus, second.from, b"]\n"]
        }
        b"sub" if second.to == to && register(to).is_some() && second.from[0].is_ascii_digit() => {
            &[b"  lea ", to, b", [", from, b"-", second.from, b"]\n"]
        }
        b"imul" if second.to == to && register(to).is_some() && is_number(second.from) => {
            &[b"  imul ", to, b", ", from, b", ", second.from, b"\n"]
        }
        b"and"
            if second.to == to
                && second.from == b"255"
                && let (Some(to), Some(from)) = (register(to), register(from)) =>
        {
            &[
                b"  movzx ",
                to.name(Width::I32).as_bytes(),
                b", ",
                from.name(Width::I8).as_bytes(),
                b"\n",
            ]
        }
        b"mov" if second.from == to && second.to == from && register(to).is_some() => {
            &[b"  mov ", to, b", ", from, b"\n"]
        }
        _ => return false,
    };
    parts.iter().for_each(|part| out.extend_from_slice(part));
    true
}

/// Writing the low half of a register clears the rest, and takes two bytes less.
fn single(Line { to, from, .. }: Line, out: &mut Vec<u8>) -> bool {
    let Some(register) = register(to).filter(|_| from.len() < 10 && from[0].is_ascii_digit())
    else {
        return false;
    };
    [b"  mov ", register.name(Width::I32).as_bytes(), b", ", from, b"\n"]
        .iter()
        .for_each(|part| out.extend_from_slice(part));
    true
}

/// The 64-bit register that an operand is, if it is one.
fn register(operand: &[u8]) -> Option<Register> {
    if !matches!(operand, [b'r', _] | [b'r', _, _]) {
        return None;
    }
    (0..16).map(Register).find(|register| register.name(Width::I64).as_bytes() == operand)
}

fn is_number(operand: &[u8]) -> bool {
    matches!(operand[0], b'-' | b'0'..=b'9')
}
