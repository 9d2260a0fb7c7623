//! Works out the condition of an `#if`, in which every integer is 64 bits wide.
//!
//!     #if defined N && -1 < 0u         1 && -1 < 0u, which is false

use super::*;
use crate::arith::{BinOp, Width};
use crate::{literal, parse::infix};

const MOST_NESTING: usize = 1024;

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    unsigned: bool,
}

fn truth(holds: bool) -> Value {
    Value { bits: holds.into(), unsigned: false }
}

impl Preprocessor<'_> {
    /// Reads the rest of the directive `word`, and returns whether it holds.
    pub(super) fn condition(&mut self, word: Token) -> Result<bool> {
        let line = self.rest_of_line()?;
        self.isolate(line.iter().map(|&token| token.into()), *line.last().unwrap_or(&word));
        let token = self.next_expanded()?.token;
        let mut reader = Reader { pp: self, token, depth: 0 };
        let value = reader.expr(true)?;
        reader.expect(EMPTY, "an operator").map(|()| value.bits != 0)
    }
}

/// Where a function takes `live`, false means that `&&`, `||` or `?:` has no use for the value.
struct Reader<'a, 'b> {
    pp: &'a mut Preprocessor<'b>,
    token: Token,
    depth: usize,
}

impl Reader<'_, '_> {
    fn advance(&mut self) -> Result<Token> {
        let taken = self.token;
        if taken.kind != TokenKind::End {
            self.token = self.pp.next_expanded()?.token;
        }
        Ok(taken)
    }

    fn expect(&mut self, name: Name, what: &str) -> Result<()> {
        if self.token.name == name { self.advance().map(drop) } else { self.expected(what) }
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        let place = match self.token.kind {
            TokenKind::End => "at the end of".into(),
            _ => format!("before '{}' in", self.pp.text(self.token)),
        };
        malformed(self.token.pos, format!("expected {what} {place} the condition"))
    }

    fn nested(&mut self, rule: fn(&mut Self, bool) -> Result<Value>, live: bool) -> Result<Value> {
        if self.depth == MOST_NESTING {
            return fail(
                self.token.pos,
                format!("the condition nests more than {MOST_NESTING} deep"),
            );
        }
        self.depth += 1;
        let value = rule(self, live);
        self.depth -= 1;
        value
    }

    /// expr = conditional ("," conditional)*
    fn expr(&mut self, live: bool) -> Result<Value> {
        loop {
            let value = self.conditional(live)?;
            if self.token.name != COMMA {
                return Ok(value);
            }
            self.advance()?;
        }
    }

    /// conditional = binary ("?" expr ":" conditional)?
    fn conditional(&mut self, live: bool) -> Result<Value> {
        let test = self.binary(1, live)?;
        if self.token.name != QUESTION {
            return Ok(test);
        }
        self.advance()?;
        let then = self.nested(Self::expr, live && test.bits != 0)?;
        self.expect(COLON, "':'")?;
        let other = self.nested(Self::conditional, live && test.bits == 0)?;
        let bits = if test.bits != 0 { then.bits } else { other.bits };
        Ok(Value { bits, unsigned: then.unsigned || other.unsigned })
    }

    /// binary = unary (operator unary)*
    fn binary(&mut self, min: u8, live: bool) -> Result<Value> {
        let mut lhs = self.unary(live)?;
        loop {
            let (power, op) = match self.token.name {
                OR_OR => (1, None),
                AND_AND => (2, None),
                name => infix(name).map_or((0, None), |(power, op)| (power, Some(op))),
            };
            if power < min {
                return Ok(lhs);
            }
            let operator = self.advance()?;
            let settled = op.is_none() && (lhs.bits != 0) == (operator.name == OR_OR);
            let rhs = self.binary(power + 1, live && !settled)?;
            lhs = match op {
                None => truth(if settled { lhs.bits } else { rhs.bits } != 0),
                Some(BinOp::Div | BinOp::Rem) if live && rhs.bits == 0 => {
                    return fail(operator.pos, "division by zero in the condition");
                }
                Some(op) => apply(op, lhs, rhs),
            };
        }
    }

    /// unary = ("+" | "-" | "~" | "!") unary | "(" expr ")" | primary
    fn unary(&mut self, live: bool) -> Result<Value> {
        if !matches!(self.token.name, PLUS | MINUS | TILDE | BANG | LPAREN) {
            let value = self.primary()?;
            return self.advance().map(|_| value);
        }
        let name = self.advance()?.name;
        let value = self.nested(if name == LPAREN { Self::expr } else { Self::unary }, live)?;
        match name {
            MINUS => Ok(Value { bits: value.bits.wrapping_neg(), ..value }),
            TILDE => Ok(Value { bits: !value.bits, ..value }),
            BANG => Ok(truth(value.bits == 0)),
            LPAREN => self.expect(RPAREN, "')'").map(|()| value),
            _ => Ok(value),
        }
    }

    /// primary = number | character | defined | has-include | name
    fn primary(&mut self) -> Result<Value> {
        let text = self.pp.bytes(self.token);
        let value = match self.token.kind {
            TokenKind::Number => literal::integer(text).map(|(bits, _)| Value {
                bits,
                unsigned: bits < 0 || text.contains(&b'u') || text.contains(&b'U'),
            }),
            TokenKind::Char => literal::character(text)
                .map(|(bits, _)| Value { bits, unsigned: matches!(text[0], b'u' | b'U') }),
            TokenKind::Word if text == b"defined" => return self.defined().map(truth),
            TokenKind::Word if matches!(text, b"__has_include" | b"__has_include_next") => {
                return self.pp.has_include(self.token).map(truth);
            }
            // A name that is no macro counts as 0.
            TokenKind::Word => Ok(truth(false)),
            _ => return self.expected("a value"),
        };
        value.map_err(|message| Error::new(self.token.pos, message))
    }

    /// defined = "defined" (name | "(" name ")")
    fn defined(&mut self) -> Result<bool> {
        let first = self.pp.next()?.token;
        let name = if first.name == LPAREN { self.pp.next()?.token } else { first };
        if name.kind != TokenKind::Word
            || first.name == LPAREN && self.pp.next()?.token.name != RPAREN
        {
            return malformed(self.token.pos, "expected 'defined NAME' or 'defined(NAME)'");
        }
        Ok(self.pp.macro_named(name.name).is_some())
    }
}

fn apply(op: BinOp, lhs: Value, rhs: Value) -> Value {
    let is_shift = matches!(op, BinOp::Shl | BinOp::Shr);
    let unsigned = lhs.unsigned || rhs.unsigned && !is_shift;
    let typed = if unsigned { op.unsigned() } else { op };
    let bits = match op {
        // The machine would cut the count to six bits; here every bit is shifted out.
        BinOp::Shr if rhs.bits >= 64 && !unsigned => lhs.bits >> 63,
        _ if is_shift && rhs.bits >= 64 => 0,
        _ => typed.eval(Width::I64, lhs.bits, rhs.bits).unwrap_or(0),
    };
    Value { bits, unsigned: unsigned && !matches!(op, BinOp::Compare(_)) }
}
