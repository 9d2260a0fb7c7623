//! Replaces macros, and reads the replacements again.
//!
//! A replacement goes on a stack of pending tokens, which is read before the file is. Until it has
//! all been read its macro is active, and the macro's own name is painted, never to be replaced:
//!
//!     #define x x + 1
//!     x                    x + 1

use super::Preprocessor;
use super::define::Macro;
use super::substitute::Call;
use crate::names::{EMPTY, LPAREN};
use crate::source::{Result, fail};
use crate::tokenize::{Token, TokenKind};
use std::rc::Rc;

/// How many tokens one use of a macro in a file may handle, and how many all of them may.
const MOST_IN_ONE_USE: usize = 1 << 22;
const MOST_IN_ALL: usize = 1 << 25;

/// A token on its way through the preprocessor.
#[derive(Clone, Copy)]
pub struct Piece {
    pub token: Token,
    pub painted: bool,
}

impl From<Token> for Piece {
    fn from(token: Token) -> Piece {
        Piece { token, painted: false }
    }
}

#[derive(Default)]
pub struct Expander {
    /// The next token is the last.
    pub pending: Vec<Piece>,
    /// Each active macro, with the height of `pending` beneath its replacement.
    active: Vec<(Rc<Macro>, usize)>,
    /// The blank and the line break before a macro's name, which pass to the next token.
    owes_space: bool,
    owes_line: bool,
    /// How many tokens have been handled, and how many had been when the outermost use began.
    work: usize,
    work_before: usize,
    /// How many arguments are being expanded, one within another.
    pub nesting: usize,
    spare_calls: Vec<Call>,
}

impl Expander {
    /// Passes on the blank and the line break before a token that is being removed.
    pub fn owe(&mut self, removed: Token) {
        self.owes_space = removed.spaced;
        self.owes_line = removed.starts_line;
    }

    /// Ends the macros whose replacements have been read.
    fn retire(&mut self) {
        while let Some((done, _)) = self.active.pop_if(|(_, floor)| *floor >= self.pending.len()) {
            done.active.set(false);
        }
    }

    /// Whether the next token comes from the file, and is owed nothing.
    pub fn is_idle(&mut self) -> bool {
        self.retire();
        self.pending.is_empty() && !self.owes_space && !self.owes_line
    }
}

impl Preprocessor<'_> {
    /// The next token, be it a macro or not.
    #[inline(always)]
    pub(super) fn next(&mut self) -> Result<Piece> {
        self.expander.retire();
        let Some(mut piece) = self.expander.pending.pop() else {
            return self.piece_in_file();
        };
        if let Some(definition) = self.macro_named(piece.token.name)
            && definition.active.get()
        {
            piece.painted = true;
        }
        Ok(piece)
    }

    #[inline(never)]
    fn piece_in_file(&mut self) -> Result<Piece> {
        self.next_in_file().map(Piece::from)
    }

    /// The next token that is not replaced.
    #[inline(always)]
    pub(super) fn next_expanded(&mut self) -> Result<Piece> {
        loop {
            let mut piece = self.next()?;
            piece.token.spaced |= std::mem::take(&mut self.expander.owes_space);
            piece.token.starts_line |= std::mem::take(&mut self.expander.owes_line);
            let Some(definition) = self.macro_named(piece.token.name) else { return Ok(piece) };
            if piece.painted || !self.replace(piece.token, definition.clone())? {
                return Ok(piece);
            }
        }
    }

    /// Puts the replacement of the macro `name` on the stack. Returns whether it did.
    #[inline(never)]
    pub(super) fn replace(&mut self, name: Token, definition: Rc<Macro>) -> Result<bool> {
        if self.expander.active.is_empty() && self.expander.pending.is_empty() {
            self.expander.work_before = self.expander.work;
        }
        if let Some(builtin) = definition.builtin {
            return self.replace_builtin(name, builtin);
        }
        let definition = self.read_at_last(definition)?;
        if definition.params.is_some() && !self.eat_open_paren()? {
            return Ok(false);
        }
        let mut call = self.expander.spare_calls.pop().unwrap_or_default();
        if definition.params.is_some() {
            self.arguments(name, &definition, &mut call)?;
        }
        let shift = self.unit.origins.expand(name.name, name.pos, definition.pos, definition.len);
        let Some(shift) = shift else { return self.too_much(name) };
        call.shift = shift;
        self.charge(definition.body.len() + 1, name)?;
        self.substitute(&definition.body, &definition, &mut call)?;
        if let Some(first) = call.replacement.first_mut() {
            first.token.spaced = false;
        }
        let floor = self.expander.pending.len();
        self.expander.pending.extend(call.replacement.drain(..).rev());
        self.expander.spare_calls.push(call);
        self.expander.owe(name);
        definition.active.set(true);
        self.expander.active.push((definition, floor));
        Ok(true)
    }

    /// Takes the next token if it is `(`, without which a macro with parameters is a plain name.
    fn eat_open_paren(&mut self) -> Result<bool> {
        self.expander.retire();
        if !self.expander.pending.is_empty() {
            let paren = self.expander.pending.pop_if(|next| next.token.name == LPAREN);
            return Ok(paren.is_some());
        }
        let before = self.lexer.at;
        let found = self.lex()?.name == LPAREN;
        if !found {
            self.lexer.at = before;
        }
        Ok(found)
    }

    /// Counts work against the limits, since forty short macros can ask for a trillion tokens.
    pub(super) fn charge(&mut self, tokens: usize, at: Token) -> Result<()> {
        self.expander.work += tokens;
        let Expander { work, work_before, .. } = self.expander;
        if work - work_before > MOST_IN_ONE_USE || work > MOST_IN_ALL {
            return self.too_much(at);
        }
        Ok(())
    }

    fn too_much<T>(&self, at: Token) -> Result<T> {
        let limits = format!("{MOST_IN_ONE_USE} tokens for one use and {MOST_IN_ALL} in all");
        fail(self.unit.origins.site(at.pos), format!("macros expand past the limits of {limits}"))
    }

    /// Has `pieces` read next, and then an `End` at `at`, which no macro can read past.
    pub(super) fn isolate(&mut self, pieces: impl DoubleEndedIterator<Item = Piece>, at: Token) {
        self.expander.pending.push(Token { kind: TokenKind::End, name: EMPTY, ..at }.into());
        self.expander.pending.extend(pieces.rev());
    }

    /// Replaces the macros in the rest of the directive `word`.
    pub(super) fn expand_line(&mut self, line: &[Token], word: Token) -> Result<Vec<Token>> {
        self.isolate(line.iter().map(|&token| token.into()), word);
        let mut expanded = Vec::new();
        loop {
            let token = self.next_expanded()?.token;
            if token.kind == TokenKind::End {
                return Ok(expanded);
            }
            expanded.push(token);
        }
    }
}
