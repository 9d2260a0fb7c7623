//! Puts a quadruple, `(operator, first, second, result)`, into the words of an instruction.
//!
//!     (+, a, b, t1)           t1 = a + b
//!     (=, t1, _, x)           x = t1
//!     (j<, a, b, 7)           if a < b goto 7

use super::dialect::is_among;
use super::words::{Word, is_name, is_number};
use crate::source::{Pos, Result, fail};

/// The operators that have names here, and what follows the `j` of a jump.
const NAMED: &[(&str, &str)] = &[
    ("+", "add"),
    ("-", "sub"),
    ("*", "mul mult"),
    ("==", "eq e ="),
    ("!=", "ne"),
    ("<", "lt l"),
    ("<=", "le"),
    (">", "gt g"),
    (">=", "ge"),
];

pub fn is_quadruple(words: &[Word]) -> bool {
    match words {
        [("(", _), .., (")", _)] | [_, (",", _), ..] => true,
        // As in `j<, a, b, 7`, but not in `call f, 2`.
        [_, (second, _), (",", _), ..] => !is_name(second) && !is_number(second),
        _ => false,
    }
}

pub fn instruction<'a>(mut words: &[Word<'a>]) -> Result<Vec<Word<'a>>> {
    let pos = words[0].1;
    if let [("(", _), inner @ .., (")", _)] = words {
        words = inner;
    }
    let fields: Vec<&[Word]> = words.split(|&(word, _)| word == ",").collect();
    let [operator, first, second, result] = fields[..] else {
        return fail(pos, "a quadruple has four fields, as in '(+, a, b, x)' and '(=, a, _, x)'");
    };
    let name: String = operator.iter().map(|(word, _)| word.to_lowercase()).collect();
    let [first, second, result] = [first, second, result].map(filled);
    let word = |text| [(text, pos)];
    let assign = |value: &[&[Word<'a>]]| [result, &word("="), &value.concat()].concat();
    let all = [first, second, result].concat();
    Ok(match &*name {
        "j" | "jmp" | "jump" | "goto" => [&word("goto"), &all[..]].concat(),
        "label" | "param" | "arg" | "return" | "ret" | "halt" => [operator, &all].concat(),
        "call" => {
            let comma: &[Word] = if second.is_empty() { &[] } else { &word(",") };
            let call = [operator, first, comma, second].concat();
            if result.is_empty() { call } else { assign(&[&call]) }
        }
        "=[]" | "[]" => assign(&[first, &word("["), second, &word("]")]),
        "[]=" => return fail(pos, "courses order these fields differently; write 'a[i] = x'"),
        "=" if !second.is_empty() => return fail(pos, "a copy has one operand: '(=, a, _, x)'"),
        "=" => assign(&[first]),
        "@" if second.is_empty() => assign(&[&word("-"), first]),
        _ if let Some(test) = name.strip_prefix('j').or(name.strip_prefix("if")) => {
            let Some(condition) = condition(test, first, second, pos) else {
                return fail(pos, "expected a jump such as '(j<, a, b, L)' or '(jz, a, _, L)'");
            };
            [&condition, &word("goto")[..], result].concat()
        }
        _ if second.is_empty() => assign(&[operator, first]),
        _ if let Some(sign) = sign(&name) => assign(&[first, &word(sign), second]),
        _ => assign(&[first, operator, second]),
    })
}

/// A field that is not used may hold a dash instead of nothing.
fn filled<'w, 'a>(field: &'w [Word<'a>]) -> &'w [Word<'a>] {
    match field {
        [("_" | "-" | "—" | "/", _)] => &[],
        _ => field,
    }
}

/// All of a branch that comes before its `goto`.
fn condition<'a>(
    test: &str,
    lhs: &[Word<'a>],
    rhs: &[Word<'a>],
    pos: Pos,
) -> Option<Vec<Word<'a>>> {
    let word = |text| [(text, pos)];
    match test {
        "" | "nz" | "t" | "true" if rhs.is_empty() => Some([&word("if"), lhs].concat()),
        "z" | "f" | "false" if rhs.is_empty() => Some([&word("ifFalse"), lhs].concat()),
        _ => Some([&word("if"), lhs, &word(sign(test)?), rhs].concat()),
    }
}

fn sign(name: &str) -> Option<&'static str> {
    let (sign, _) = NAMED.iter().find(|&&(sign, names)| sign == name || is_among(names, name))?;
    Some(sign)
}
