//! Reads `#define` into a form that is quick to expand: parameters become numbers, and the
//! operators `#` and `##` become marks on their operands.
//!
//!     #define F(a, b) #a x ## b        quoted Argument(0), Plain(x), pasted Argument(1)

use super::unread::Unread;
use super::{Preprocessor, builtin, malformed};
use crate::names::{COMMA, ELLIPSIS, HASH, HASH_HASH, LPAREN, Name, RPAREN};
use crate::source::{Error, Pos, Result, fail};
use crate::tokenize::{Token, TokenKind};
use std::cell::Cell;
use std::rc::Rc;

const MOST_PARAMETERS: usize = 1024;

#[derive(Default)]
pub struct Macro {
    pub builtin: Option<builtin::Builtin>,
    /// If this is present, the rest is yet to be filled in.
    pub unread: Option<Unread>,
    /// How many parameters it has, if it has a list of them. `...` counts as the last.
    pub params: Option<usize>,
    pub variadic: bool,
    pub body: Vec<Item>,
    /// The definition as text, by which a harmless redefinition is known.
    pub spelling: Vec<u8>,
    /// Where the definition starts, and how many bytes it takes.
    pub pos: Pos,
    pub len: u32,
    /// Whether its expansion is being read, during which its name is not replaced.
    pub active: Cell<bool>,
}

/// One step of a macro's body.
pub struct Item {
    pub token: Token,
    pub role: Role,
    /// Whether `#` stands before it, and whether `##` does.
    pub quoted: bool,
    pub pasted: bool,
}

pub enum Role {
    Plain,
    Argument(usize),
    /// `__VA_OPT__(...)`, which counts only if there are variable arguments.
    Optional(Vec<Item>),
}

impl Preprocessor<'_> {
    pub(super) fn define(&mut self, word: Token) -> Result<()> {
        let name = self.macro_name(word)?;
        if self.put_off(name) {
            return Ok(());
        }
        let new = self.definition(name)?;
        if !self.is_ignored(name, &new.body) {
            self.warn_if_changed(name, &new)?;
            self.set_macro(name.name, Some(Rc::new(new)));
        }
        Ok(())
    }

    /// Reads the line after the macro's name.
    pub(super) fn definition(&mut self, name: Token) -> Result<Macro> {
        let mut line = self.rest_of_line()?;
        let last = line.last().unwrap_or(&name);
        let len = last.pos.0 - name.pos.0 + 1;
        let mut new = Macro { pos: name.pos, len, ..Macro::default() };
        let mut params = Vec::new();
        let mut body = &line[..];
        if let [Token { name: LPAREN, spaced: false, .. }, ..] = body {
            (params, new.variadic) = self.parameters(&mut body)?;
            new.params = Some(params.len());
        }
        new.body = self.items(body, &params, &new)?;
        // Blanks count only within the body.
        let body_start = line.len() - body.len();
        for (i, token) in line.iter_mut().enumerate().take(body_start + 1) {
            token.spaced = i == body_start;
        }
        line.insert(0, name);
        new.spelling = self.spell(&line);
        Ok(new)
    }

    /// Whether this is one of the definitions that headers make for any compiler but gcc, and that
    /// would do harm here.
    pub(super) fn is_ignored(&self, name: Token, body: &[Item]) -> bool {
        match self.bytes(name) {
            // Erasing attributes would unpack packed structs.
            b"__attribute__" | b"__attribute" if body.is_empty() => true,
            // Under this, glibc swaps `readdir` for `readdir64` in a way that only GNU C has. On
            // x86-64 files are large anyway, and each such pair is one function.
            b"__USE_FILE_OFFSET64" => true,
            // glibc erases GNU's spellings of keywords, or makes them the standard ones.
            _ => {
                let is_gnu_keyword = name.name.standard() != name.name;
                is_gnu_keyword && self.unit.origins.is_system(&self.unit.sources, name.pos)
            }
        }
    }

    fn warn_if_changed(&mut self, name: Token, new: &Macro) -> Result<()> {
        let Some(old) = self.macro_named(name.name) else { return Ok(()) };
        let old = self.read_at_last(old.clone())?;
        if old.spelling == new.spelling {
            return Ok(());
        }
        let sources = &self.unit.sources;
        // To gcc, `__inline__` and its kin are keywords, so programs define them for the rest of us.
        if old.builtin.is_none() && sources.files[sources.file_at(old.pos)].name == "<built-in>" {
            return Ok(());
        }
        let mut warning = Error::new(name.pos, format!("'{}' is redefined", self.text(name)));
        warning.earlier = Some(old.pos);
        self.unit.warnings.push(*warning);
        Ok(())
    }

    /// parameters = "(" (name ",")* (name | name? "...")? ")"
    ///
    /// Takes them off the front of `line`. Returns their names, and whether the last is variadic.
    fn parameters(&mut self, line: &mut &[Token]) -> Result<(Vec<Name>, bool)> {
        let open = line[0];
        let Some(close) = line.iter().position(|token| token.name == RPAREN) else {
            return fail(open.pos, "this list of parameters is never closed");
        };
        let list = &line[1..close];
        *line = &line[close + 1..];
        let mut names = Vec::new();
        let mut variadic = false;
        if list.is_empty() {
            return Ok((names, variadic));
        }
        for param in list.split(|token| token.name == COMMA) {
            let name = match param {
                _ if variadic => return fail(open.pos, "'...' must be the last parameter"),
                [Token { name: ELLIPSIS, .. }] => self.unit.names.intern(b"__VA_ARGS__"),
                [word] | [word, Token { name: ELLIPSIS, .. }] if word.kind == TokenKind::Word => {
                    word.name
                }
                _ => {
                    let pos = param.first().unwrap_or(&open).pos;
                    return malformed(pos, "expected a parameter name");
                }
            };
            if names.len() == MOST_PARAMETERS {
                let message = format!("a macro takes at most {MOST_PARAMETERS} parameters");
                return fail(open.pos, message);
            }
            if names.contains(&name) {
                return fail(param[0].pos, "two parameters have this name");
            }
            names.push(name);
            variadic = param[param.len() - 1].name == ELLIPSIS;
        }
        Ok((names, variadic))
    }

    fn items(&self, mut body: &[Token], params: &[Name], of: &Macro) -> Result<Vec<Item>> {
        let mut items = Vec::with_capacity(body.len());
        while let Some(&first) = body.first() {
            let pastes = body.iter().take_while(|&&token| self.meaning(token) == HASH_HASH).count();
            let pasted = pastes > 0;
            if pasted && (items.is_empty() || pastes == body.len()) {
                return malformed(first.pos, "'##' needs a token on each side");
            }
            body = &body[pastes..];
            let quoted = of.params.is_some() && self.meaning(body[0]) == HASH;
            if quoted && body.len() > 1 {
                body = &body[1..];
            }
            let token = body[0];
            body = &body[1..];
            let role = match params.iter().position(|&param| param == token.name) {
                Some(index) => Role::Argument(index),
                None if of.variadic && self.bytes(token) == b"__VA_OPT__" => {
                    let inside = optional(token, &mut body)?;
                    Role::Optional(self.items(inside, params, of)?)
                }
                None if quoted => return fail(first.pos, "'#' must be followed by a parameter"),
                None => Role::Plain,
            };
            let token = Token { spaced: first.spaced && !pasted, ..token };
            items.push(Item { token, role, quoted, pasted });
        }
        Ok(items)
    }

    pub(super) fn set_macro(&mut self, name: Name, definition: Option<Rc<Macro>>) {
        let index = name.0 as usize;
        if index >= self.macros.len() {
            self.macros.resize(index + 1, None);
        }
        self.macros[index] = definition;
    }
}

/// Takes the parentheses after `__VA_OPT__` off the front of `body`, and returns what they hold.
fn optional<'a>(word: Token, body: &mut &'a [Token]) -> Result<&'a [Token]> {
    let mut depth = 0;
    for (i, token) in body.iter().enumerate() {
        match token.name {
            LPAREN => depth += 1,
            RPAREN => depth -= 1,
            _ => {}
        }
        if token.name == word.name || i == 0 && depth != 1 {
            break;
        }
        if depth == 0 {
            let inside = &body[1..i];
            *body = &body[i + 1..];
            return Ok(inside);
        }
    }
    malformed(word.pos, "'__VA_OPT__' needs parentheses, with no other '__VA_OPT__' inside")
}
