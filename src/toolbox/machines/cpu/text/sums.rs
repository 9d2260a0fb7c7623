//! Expressions, with the GNU assembler's precedence: `*` and `<<` first, then `&`, and `+` last.
//!
//!     count + 4*2        the symbol `count`, and the constant 8

use super::{Reader, intel};
use crate::source::{Result, ensure, fail};
use crate::toolbox::machines::cpu::listing::{Meaning, Sum};

const LEVELS: [&[&str]; 3] = [&["+", "-"], &["|", "&", "^"], &["*", "/", "%", "<<", ">>"]];
const MOST_NESTING: usize = 100;

/// A sum that may have registers in it, each with its factor.
#[derive(Default)]
pub struct Term {
    pub sum: Sum,
    pub registers: Vec<(u8, i64)>,
}

impl Reader<'_> {
    pub fn sum(&mut self) -> Result<Sum> {
        let pos = self.words.pos();
        let term = self.term(0)?;
        ensure(term.registers.is_empty(), pos, "a register cannot stand here")?;
        Ok(term.sum)
    }

    pub fn term(&mut self, level: usize) -> Result<Term> {
        let Some(operators) = LEVELS.get(level) else { return self.factor() };
        let mut left = self.term(level + 1)?;
        loop {
            let pos = self.words.pos();
            // In Intel's syntax, `a[b]` is `[a+b]`.
            let operator = match self.words.peek() {
                b"[" if level == 0 && self.marks.is_some() => "+",
                _ if let Some(operator) = operators.iter().find(|it| self.words.eat(it)) => {
                    operator
                }
                _ => return Ok(left),
            };
            let Some(result) = combine(left, operator, self.term(level + 1)?) else {
                return fail(pos, format!("an assembler cannot work out this '{operator}'"));
            };
            left = result;
        }
    }

    fn factor(&mut self) -> Result<Term> {
        ensure(self.nesting < MOST_NESTING, self.words.pos(), "this is nested too deep")?;
        self.nesting += 1;
        let term = self.signed()?;
        self.nesting -= 1;
        Ok(term)
    }

    fn signed(&mut self) -> Result<Term> {
        let pos = self.words.pos();
        let (left, operator) = match self.words.peek() {
            b"+" => (0, "+"),
            b"-" => (0, "-"),
            b"~" => (-1, "^"),
            _ => return self.primary(),
        };
        self.words.take();
        let result = combine(Sum::from(left).into(), operator, self.factor()?);
        result.map_or_else(|| fail(pos, "an assembler cannot work this out"), Ok)
    }

    fn primary(&mut self) -> Result<Term> {
        if self.words.eat("(") {
            let inner = self.term(0)?;
            self.words.expect(")")?;
            return Ok(inner);
        }
        if let Some(term) = intel::primary(self)? {
            return Ok(term);
        }
        if let [digits @ .., way @ (b'b' | b'f')] = self.words.peek()
            && let Some(id) = self.numbered(digits, usize::from(*way == b'f'))
        {
            self.words.take();
            return Ok(Sum::of(id).into());
        }
        if let [b'0'..=b'9' | b'\'', ..] = self.words.peek() {
            return Ok(Sum::from(self.words.number()?).into());
        }
        let id = self.symbol()?;
        let mut sum = match self.listing.symbols[id].meaning {
            Meaning::Equal(sum) => sum,
            _ => Sum::of(id),
        };
        // Every function is as near as any other here, so `@PLT` changes nothing.
        if self.words.eat("@") && !self.words.eat("PLT") {
            self.words.expect("GOTPCREL")?;
            sum.is_in_table = true;
        }
        Ok(sum.into())
    }
}

impl From<Sum> for Term {
    fn from(sum: Sum) -> Term {
        Term { sum, registers: Vec::new() }
    }
}

impl Term {
    fn number(&self) -> Option<i64> {
        self.sum.number().filter(|_| self.registers.is_empty())
    }
}

fn combine(mut left: Term, operator: &str, right: Term) -> Option<Term> {
    match (operator, left.number(), right.number()) {
        ("+", ..) => {
            left.registers.extend(right.registers);
            (left.registers.len() <= 2).then_some(Term { sum: left.sum.add(right.sum)?, ..left })
        }
        ("-", ..) if right.registers.is_empty() => {
            Some(Term { sum: left.sum.add(right.sum.negated())?, ..left })
        }
        (_, Some(a), Some(b)) => Some(Sum::from(operate(a, operator, b)?).into()),
        ("*", Some(_), None) => combine(right, operator, left),
        ("*", None, Some(factor)) if left.sum.number() == Some(0) => {
            for (_, old) in &mut left.registers {
                *old = old.checked_mul(factor)?;
            }
            Some(left)
        }
        _ => None,
    }
}

fn operate(a: i64, operator: &str, b: i64) -> Option<i64> {
    match operator {
        "|" => Some(a | b),
        "&" => Some(a & b),
        "^" => Some(a ^ b),
        "*" => Some(a.wrapping_mul(b)),
        "/" => a.checked_div(b),
        "%" => a.checked_rem(b),
        "<<" => a.checked_shl(b.try_into().ok()?),
        _ => (a as u64).checked_shr(b.try_into().ok()?).map(|bits| bits as i64),
    }
}
