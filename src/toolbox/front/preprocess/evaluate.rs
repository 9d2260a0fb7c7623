//! Works out the condition of an `#if`, in which every integer is 64 bits wide.
//!
//!     #if defined N && -1 < 0u         1 && -1 < 0u, which is false

use super::{Preprocessor, malformed};
use crate::arith::{BinOp, Width};
use crate::literal;
use crate::names::{
    AND_AND, BANG, COLON, COMMA, EMPTY, LPAREN, MINUS, Name, OR_OR, PLUS, QUESTION, RPAREN, TILDE,
};
use crate::parse::infix;
use crate::parse::primary::integer_literal;
use crate::source::{Error, Result, fail};
use crate::tokenize::{Token, TokenKind};

const MOST_NESTING: usize = 1024;
/// How tightly `||` and `&&` bind. `infix` knows the other operators, which all bind tighter.
const OR_POWER: u8 = 1;
const AND_POWER: u8 = 2;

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
        let last = *line.last().unwrap_or(&word);
        self.isolate(line.iter().map(|&token| token.into()), last);
        let token = self.next_expanded()?.token;
        let mut reader = Reader { pp: self, token, depth: 0 };
        let value = reader.expr(true)?;
        reader.expect(EMPTY, "an operator")?;
        Ok(value.bits != 0)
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
        if self.token.name != name {
            return self.expected(what);
        }
        self.advance()?;
        Ok(())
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
            let message = format!("the condition nests more than {MOST_NESTING} deep");
            return fail(self.token.pos, message);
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
        let test = self.binary(OR_POWER, live)?;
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
            let name = self.token.name;
            if name == OR_OR && OR_POWER >= min {
                self.advance()?;
                let rhs = self.binary(OR_POWER + 1, live && lhs.bits == 0)?;
                lhs = truth(lhs.bits != 0 || rhs.bits != 0);
            } else if name == AND_AND && AND_POWER >= min {
                self.advance()?;
                let rhs = self.binary(AND_POWER + 1, live && lhs.bits != 0)?;
                lhs = truth(lhs.bits != 0 && rhs.bits != 0);
            } else if let Some((power, op)) = infix(name)
                && power >= min
            {
                let operator = self.advance()?;
                let rhs = self.binary(power + 1, live)?;
                if matches!(op, BinOp::Div | BinOp::Rem) && live && rhs.bits == 0 {
                    return fail(operator.pos, "division by zero in the condition");
                }
                lhs = apply(op, lhs, rhs);
            } else {
                return Ok(lhs);
            }
        }
    }

    /// unary = ("+" | "-" | "~" | "!") unary | "(" expr ")" | primary
    fn unary(&mut self, live: bool) -> Result<Value> {
        if !matches!(self.token.name, PLUS | MINUS | TILDE | BANG | LPAREN) {
            let value = self.primary()?;
            self.advance()?;
            return Ok(value);
        }
        let name = self.advance()?.name;
        if name == LPAREN {
            let value = self.nested(Self::expr, live)?;
            self.expect(RPAREN, "')'")?;
            return Ok(value);
        }
        let value = self.nested(Self::unary, live)?;
        match name {
            MINUS => Ok(Value { bits: value.bits.wrapping_neg(), ..value }),
            TILDE => Ok(Value { bits: !value.bits, ..value }),
            BANG => Ok(truth(value.bits == 0)),
            _ => Ok(value),
        }
    }

    /// primary = number | character | defined | has-include | name
    fn primary(&mut self) -> Result<Value> {
        let text = self.pp.bytes(self.token);
        let at_token = |message| Error::new(self.token.pos, message);
        match self.token.kind {
            TokenKind::Number => {
                let (bits, _) = integer_literal(text).map_err(at_token)?;
                let has_suffix = text.contains(&b'u') || text.contains(&b'U');
                Ok(Value { bits, unsigned: bits < 0 || has_suffix })
            }
            TokenKind::Char => {
                let (bits, _) = literal::character(text).map_err(at_token)?;
                Ok(Value { bits, unsigned: matches!(text[0], b'u' | b'U') })
            }
            TokenKind::Word if text == b"defined" => self.defined().map(truth),
            TokenKind::Word if matches!(text, b"__has_include" | b"__has_include_next") => {
                self.pp.has_include(self.token).map(truth)
            }
            // A name that is no macro counts as 0.
            TokenKind::Word => Ok(truth(false)),
            _ => self.expected("a value"),
        }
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
    let is_too_far = rhs.bits >= i64::BITS.into();
    let bits = match op {
        // The machine would cut the count to six bits; here every bit is shifted out.
        BinOp::Shr if is_too_far && !unsigned && lhs.bits < 0 => -1,
        _ if is_shift && is_too_far => 0,
        _ => typed.eval(Width::I64, lhs.bits, rhs.bits).unwrap_or(0),
    };
    Value { bits, unsigned: unsigned && !matches!(op, BinOp::Compare(_)) }
}
