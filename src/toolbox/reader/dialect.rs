//! Puts an instruction that is spelt as in a textbook into minic's own words.
//!
//!     t1 := minus c                   t1 = - c
//!     IfZ (x) Goto L                  ifFalse x goto L
//!
//! `minus` or `then` may also be someone's variable. So an instruction that can be read as it
//! stands is never respelt, and no new spelling can change what an old file means.

use super::body::Body;
use super::quadruple::{self, is_quadruple};
use super::statement::Statement;
use super::symbols::Symbols;
use super::words::{Word, is_name, is_number};
use crate::source::Result;

/// Each of minic's signs, and what else is printed for it.
const SIGNS: &[(&str, &str)] = &[
    ("=", ":= ←"),
    ("!=", "<> ≠"),
    ("<=", "≤"),
    (">=", "≥"),
    ("*", "× ∗"),
    ("/", "÷"),
    ("-", "− –"),
];

/// The same for the word that starts an instruction. Capitals do not matter.
const KEYWORDS: &[(&str, &str)] = &[
    ("if", "if iftrue if_true ifnz"),
    ("ifFalse", "iffalse if_false ifnot ifz"),
    ("goto", "goto jump jmp"),
    ("label", "label"),
    ("param", "param arg"),
    ("call", "call"),
    ("return", "return ret halt"),
];

/// And for operators that are words.
const OPERATORS: &[(&str, &str)] = &[("/", "div"), ("%", "mod")];
const NEGATIONS: &str = "minus uminus neg";

impl Statement<'_, '_> {
    pub fn respell(&mut self) -> Result<()> {
        let respelt = respelt(self.words.rest())?;
        if respelt != self.words.rest() && !self.is_readable() {
            self.words.replace_rest(respelt);
        }
        Ok(())
    }

    /// Reads the instruction into a function that is then thrown away.
    fn is_readable(&mut self) -> bool {
        let mut trial = Statement {
            words: self.words.clone(),
            body: &mut Body::default(),
            names: self.names,
            symbols: &mut Symbols::default(),
        };
        trial.instruction().is_ok() && trial.end().is_ok()
    }
}

fn respelt<'a>(words: &[Word<'a>]) -> Result<Vec<Word<'a>>> {
    let mut words: Vec<Word> = words.iter().map(|&word| translated(SIGNS, word)).collect();
    if is_quadruple(&words) {
        words = quadruple::instruction(&words)?;
    }
    Ok(instruction(words))
}

fn instruction(words: Vec<Word>) -> Vec<Word> {
    match words[..] {
        [] => words,
        [dst, ("=", pos), ref rest @ ..] | [dst, ("<", pos), ("-", _), ref rest @ ..] => {
            [vec![dst, ("=", pos)], value(rest)].concat()
        }
        // The Dragon book fills its matrix with `0.0` and `1.0`.
        [ref target @ .., ("]", end), ("=", sign), (value, pos)] if is_number(value) => {
            let whole = value.strip_suffix(".0").unwrap_or(value);
            [target, &[("]", end), ("=", sign), (whole, pos)]].concat()
        }
        [("go", pos), ("to", _), ref rest @ ..] => [&[("goto", pos)], rest].concat(),
        [first, ref rest @ ..] => match translated(KEYWORDS, first) {
            keyword @ ("if" | "ifFalse", _) => branch(keyword, rest),
            keyword => [&[keyword], rest].concat(),
        },
    }
}

/// What stands to the right of `=`.
fn value<'a>(words: &[Word<'a>]) -> Vec<Word<'a>> {
    match *words {
        [(word, pos), operand] if is_among(NEGATIONS, word) => vec![("-", pos), operand],
        [(word, pos), operand] if is_among("not !", word) => vec![operand, ("==", pos), ("0", pos)],
        [(word, pos), ref rest @ ..] if is_among("call", word) => [&[("call", pos)], rest].concat(),
        [lhs, operator, rhs] => vec![lhs, translated(OPERATORS, operator), rhs],
        _ => words.to_vec(),
    }
}

/// `rest` is all that follows the `keyword`.
fn branch<'a>(mut keyword: Word<'a>, rest: &[Word<'a>]) -> Vec<Word<'a>> {
    let is_filler = |&(word, _): &Word| is_among("then goto jump", word);
    let (mut condition, targets) = rest.split_at(rest.iter().take_while(|w| !is_filler(w)).count());
    loop {
        match condition {
            [("(", _), inner @ .., (")", _)] => condition = inner,
            [(word, _), inner @ ..] if negates(word, inner) => {
                keyword.0 = if keyword.0 == "if" { "ifFalse" } else { "if" };
                condition = inner;
            }
            _ => break,
        }
    }
    let mut words = vec![keyword];
    words.extend(condition.iter().map(|&word| translated(&[("==", "=")], word)));
    if let Some(&(_, pos)) = targets.first() {
        words.push(("goto", pos));
    }
    for &(word, pos) in targets.iter().filter(|word| !is_filler(word)) {
        if is_among("else", word) {
            words.extend([("else", pos), ("goto", pos)]);
        } else {
            words.push((word, pos));
        }
    }
    words
}

/// Whether `word` negates the whole `condition`. In `!a < b` it would take only `a`.
fn negates(word: &str, condition: &[Word]) -> bool {
    match condition {
        [_] | [("(", _), ..] => is_among("not ! false", word),
        [(first, _), ..] => is_among("false", word) && is_name(first),
        [] => false,
    }
}

fn translated<'a>(table: &[(&'static str, &str)], (word, pos): Word<'a>) -> Word<'a> {
    match table.iter().find(|(_, others)| is_among(others, word)) {
        Some(&(own, _)) => (own, pos),
        None => (word, pos),
    }
}

pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|each| each.eq_ignore_ascii_case(word))
}
