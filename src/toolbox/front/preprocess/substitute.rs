//! Builds the replacement for one use of a macro, from its body and its arguments.
//!
//! An argument has its own macros replaced first, unless it is an operand of `#` or `##`:
//!
//!     #define N 6
//!     #define F(a) a #a a##7
//!     F(N)                         6 "N" N7

use super::define::{Item, Macro, Role};
use super::expand::Piece;
use super::{Preprocessor, digraph};
use crate::names::{COMMA, EMPTY, LPAREN, RPAREN};
use crate::source::{Pos, Result, fail};
use crate::tokenize::{Token, TokenKind, measure};
use crate::toolbox::base::message::counted;
use std::ops::Range;

/// How deep uses of macros may lie in each other's arguments.
const MOST_NESTING: usize = 1024;
/// Against the limits on work, a long token that a macro makes counts as several.
const BYTES_PER_TOKEN: usize = 4;

/// One use of a macro. The buffers serve one use after another.
#[derive(Default)]
pub struct Call {
    pub replacement: Vec<Piece>,
    /// What to add to the positions in the body.
    pub shift: u32,
    pieces: Vec<Piece>,
    arguments: Vec<Argument>,
    /// Whether the call left out the variable arguments, comma and all.
    omits_rest: bool,
}

/// Where an argument lies in `pieces`: as written and, once needed, with macros replaced.
#[derive(Clone, Default)]
struct Argument {
    written: Range<usize>,
    expanded: Option<Range<usize>>,
}

impl Call {
    /// Ends the argument that began at `start`.
    fn end_argument(&mut self, start: usize) {
        self.arguments.push(Argument { written: start..self.pieces.len(), expanded: None });
    }
}

/// Whether an empty argument stands at each end of a stretch of tokens. C calls it a placemarker:
/// a `##` beside it takes it for its operand, and leaves the nearest token alone.
#[derive(Clone, Copy, Default)]
pub struct Placemarkers {
    first: bool,
    last: bool,
    /// Whether the last has a blank before it, which passes to the next token.
    owes_blank: bool,
}

impl Preprocessor<'_> {
    /// Reads the arguments of the macro `name`, whose `(` has been read.
    pub(super) fn arguments(&mut self, name: Token, of: &Macro, call: &mut Call) -> Result<()> {
        call.pieces.clear();
        call.arguments.clear();
        let wanted = of.params.unwrap_or(0);
        let mut depth = 0;
        let mut start = 0;
        loop {
            let mut piece = self.next()?;
            let in_rest = of.variadic && call.arguments.len() + 1 == wanted;
            match piece.token.name {
                EMPTY => {
                    let message =
                        format!("the arguments of '{}' are never closed", self.text(name));
                    return fail(name.pos, message);
                }
                RPAREN if depth == 0 => break,
                COMMA if depth == 0 && !in_rest => {
                    call.end_argument(start);
                    start = call.pieces.len();
                    continue;
                }
                LPAREN => depth += 1,
                RPAREN => depth -= 1,
                _ => {}
            }
            piece.token.starts_line = false;
            call.pieces.push(piece);
        }
        // `F()` has one empty argument, unless `F` takes none.
        if wanted > 0 || !call.pieces.is_empty() || !call.arguments.is_empty() {
            call.end_argument(start);
        }
        let given = call.arguments.len();
        call.omits_rest =
            of.variadic && (given + 1 == wanted || wanted == 1 && call.pieces.is_empty());
        if given != wanted && !call.omits_rest {
            return self.wrong_count(name, of, given);
        }
        call.arguments.resize(wanted, Argument::default());
        self.charge(call.pieces.len(), name)
    }

    fn wrong_count(&self, name: Token, of: &Macro, given: usize) -> Result<()> {
        let mut needed = of.params.unwrap_or(0);
        let mut least = "";
        if of.variadic {
            needed -= 1;
            least = "at least ";
        }
        let takes = format!("{least}{}", counted(needed, "argument"));
        fail(name.pos, format!("macro '{}' takes {takes}, not {given}", self.text(name)))
    }

    /// Appends what `items` stand for to the replacement.
    pub(super) fn substitute(
        &mut self,
        items: &[Item],
        of: &Macro,
        call: &mut Call,
    ) -> Result<Placemarkers> {
        // Whether there is a token for a `##` to paste to. An empty argument leaves none.
        let mut has_left = false;
        // Whether the next token gets a blank before it. An empty argument passes its own on.
        let mut spaced = false;
        let beginning = call.replacement.len();
        let mut starts_empty = false;
        for (i, item) in items.iter().enumerate() {
            let token = Token { pos: Pos(item.token.pos.0 + call.shift), ..item.token };
            let start = call.replacement.len();
            let mut pasted = item.pasted && has_left;
            let mut inside = Placemarkers::default();
            match item.role {
                Role::Plain => call.replacement.push(token.into()),
                Role::Argument(index) => {
                    let is_operand = item.quoted
                        || item.pasted
                        || items.get(i + 1).is_some_and(|next| next.pasted);
                    let range = if is_operand {
                        call.arguments[index].written.clone()
                    } else {
                        self.expand_argument(index, token, call)?
                    };
                    self.charge(range.len(), token)?;
                    call.replacement.extend_from_slice(&call.pieces[range]);
                    // GNU C's `, ## __VA_ARGS__` pastes nothing, but drops a needless comma.
                    let is_rest = of.variadic && index + 1 == call.arguments.len();
                    if pasted && is_rest && !item.quoted && items[i - 1].token.name == COMMA {
                        if call.omits_rest {
                            call.replacement.pop();
                        }
                        spaced =
                            call.replacement.get(start).is_some_and(|first| first.token.spaced);
                        pasted = false;
                        has_left = false;
                    }
                }
                Role::Optional(ref inner) => {
                    let rest = self.expand_argument(call.arguments.len() - 1, token, call)?;
                    if !rest.is_empty() {
                        self.charge(inner.len(), token)?;
                        inside = self.substitute(inner, of, call)?;
                    }
                }
            }
            if item.quoted {
                let string = self.stringize(&call.replacement[start..], token)?;
                call.replacement.truncate(start);
                call.replacement.push(string.into());
                inside = Placemarkers::default();
            }
            // An item that is not pasted ends the first operand, which may have given nothing.
            if i > 0 && !item.pasted && start == beginning {
                starts_empty = true;
            }
            let is_empty = call.replacement.len() <= start;
            spaced |= token.spaced;
            if !is_empty && pasted && !inside.first {
                let right = call.replacement.remove(start).token;
                let left = call.replacement[start - 1].token;
                call.replacement[start - 1] = self.paste(left, right)?.into();
            } else if !is_empty {
                let first = &mut call.replacement[start].token;
                first.spaced = spaced || inside.first && first.spaced;
            }
            spaced = spaced && is_empty || inside.owes_blank;
            // Two placemarkers with no `##` between them keep their neighbours apart.
            let passes_through = item.pasted && has_left && !inside.first;
            has_left = if is_empty { passes_through } else { !inside.last };
        }
        Ok(Placemarkers { first: starts_empty, last: !has_left, owes_blank: spaced })
    }

    /// Replaces the macros in an argument, as if it were all the rest of the file.
    fn expand_argument(
        &mut self,
        index: usize,
        at: Token,
        call: &mut Call,
    ) -> Result<Range<usize>> {
        let Argument { written, expanded } = call.arguments[index].clone();
        if let Some(expanded) = expanded {
            return Ok(expanded);
        }
        let pieces = &call.pieces[written.clone()];
        if pieces.iter().all(|piece| self.macro_named(piece.token.name).is_none()) {
            return Ok(written);
        }
        if self.expander.nesting == MOST_NESTING {
            let message = format!("macro arguments nest more than {MOST_NESTING} deep");
            return fail(self.unit.origins.site(at.pos), message);
        }
        self.isolate(pieces.iter().copied(), at);
        self.expander.nesting += 1;
        let start = call.pieces.len();
        loop {
            let piece = self.next_expanded()?;
            if piece.token.kind == TokenKind::End {
                break;
            }
            call.pieces.push(piece);
        }
        self.expander.nesting -= 1;
        let expanded = start..call.pieces.len();
        call.arguments[index].expanded = Some(expanded.clone());
        Ok(expanded)
    }

    fn stringize(&mut self, pieces: &[Piece], at: Token) -> Result<Token> {
        let mut text = vec![b'"'];
        for &Piece { token, .. } in pieces {
            if token.spaced && text.len() > 1 {
                text.push(b' ');
            }
            let is_literal = matches!(token.kind, TokenKind::Str | TokenKind::Char);
            for &byte in self.bytes(token) {
                if byte == b'"' || byte == b'\\' && is_literal {
                    text.push(b'\\');
                }
                text.push(byte);
            }
        }
        text.push(b'"');
        self.make_token(&text, at)
    }

    fn paste(&mut self, left: Token, right: Token) -> Result<Token> {
        self.make_token(&[self.bytes(left), self.bytes(right)].concat(), left)
    }

    /// The token that `text` spells, in the place of `at`.
    pub(super) fn make_token(&mut self, text: &[u8], at: Token) -> Result<Token> {
        self.charge(text.len() / BYTES_PER_TOKEN, at)?;
        if let Some((meaning, len)) = digraph::digraph(text)
            && len == text.len()
        {
            return Ok(Token { name: self.name_digraph(text, meaning), ..at });
        }
        let (kind, len) = measure(text);
        if len != text.len() {
            let text = String::from_utf8_lossy(text);
            return fail(at.pos, format!("the macro makes '{text}', which is not one token"));
        }
        Ok(Token { kind, name: self.unit.names.intern(text), ..at })
    }
}
