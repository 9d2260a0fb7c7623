//! Reads `#define` into a form that is quick to expand: parameters become numbers, and the
//! operators `#` and `##` become marks on their operands.
//!
//!     #define F(a, b) #a x ## b        quoted Argument(0), Plain(x), pasted Argument(1)

use super::*;
use std::cell::Cell;

const MOST_PARAMETERS: usize = 1024;

#[derive(Default)]
pub struct Macro {
    pub builtin: Option<builtin::Builtin>,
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
        let mut line = self.rest_of_line()?;
        let len = line.last().unwrap_or(&name).pos.0 - name.pos.0 + 1;
        let mut new = Macro { pos: name.pos, len, ..Macro::default() };
        let (mut params, mut body) = (Vec::new(), &line[..]);
        if let [Token { name: LPAREN, spaced: false, .. }, ..] = body {
            (params, new.variadic) = self.parameters(&mut body)?;
            new.params = Some(params.len());
        }
        new.body = self.items(body, &params, &new)?;
        // Headers erase attributes for any compiler but gcc, which would unpack packed structs.
        if body.is_empty() && matches!(self.bytes(name), b"__attribute__" | b"__attribute") {
            return Ok(());
        }
        // Under this, glibc swaps `readdir` for `readdir64` in a way that only GNU C has. On x86-64
        // files are large anyway, and each such pair is one function.
        if self.bytes(name) == b"__USE_FILE_OFFSET64" {
            return Ok(());
        }
        // glibc does the same to GNU's spellings of keywords, or makes them the standard ones.
        let is_gnu_keyword = name.name.standard() != name.name;
        if is_gnu_keyword && self.unit.origins.is_system(&self.unit.sources, name.pos) {
            return Ok(());
        }
        // Blanks count only within the body.
        let head = line.len() - body.len();
        for (i, token) in line.iter_mut().enumerate().take(head + 1) {
            token.spaced = i == head;
        }
        line.insert(0, name);
        new.spelling = self.spell(&line);
        // To gcc, `__inline__` and its kin are keywords, so programs define them for the rest of us.
        let is_ours = |old: &Macro| {
            old.builtin.is_none() && self.unit.sources.locate(old.pos).file == "<built-in>"
        };
        if let Some(old) = self.macro_named(name.name)
            && old.spelling != new.spelling
            && !is_ours(old)
        {
            let warning = Error::new(name.pos, format!("'{}' is redefined", self.text(name)));
            self.unit.warnings.push(Error { earlier: Some(old.pos), ..*warning });
        }
        self.set_macro(name.name, Some(Rc::new(new)));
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
        let (list, mut names, mut variadic) = (&line[1..close], Vec::new(), false);
        for param in list.split(|token| token.name == COMMA).filter(|_| !list.is_empty()) {
            let name = match param {
                _ if variadic => return fail(open.pos, "'...' must be the last parameter"),
                [Token { name: ELLIPSIS, .. }] => self.unit.names.intern(b"__VA_ARGS__"),
                [word] | [word, Token { name: ELLIPSIS, .. }] if word.kind == TokenKind::Word => {
                    word.name
                }
                _ => {
                    return malformed(
                        param.first().unwrap_or(&open).pos,
                        "expected a parameter name",
                    );
                }
            };
            if names.len() == MOST_PARAMETERS {
                return fail(
                    open.pos,
                    format!("a macro takes at most {MOST_PARAMETERS} parameters"),
                );
            } else if names.contains(&name) {
                return fail(param[0].pos, "two parameters have this name");
            }
            names.push(name);
            variadic = param[param.len() - 1].name == ELLIPSIS;
        }
        *line = &line[close + 1..];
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
            let token = body[usize::from(quoted && body.len() > 1)];
            body = &body[body.len().min(1 + usize::from(quoted))..];
            let role = match params.iter().position(|&param| param == token.name) {
                Some(index) => Role::Argument(index),
                None if of.variadic && self.bytes(token) == b"__VA_OPT__" => {
                    Role::Optional(self.items(optional(token, &mut body)?, params, of)?)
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
        self.macros.resize(self.macros.len().max(index + 1), None);
        self.macros[index] = definition;
    }
}

/// Takes the parentheses after `__VA_OPT__` off the front of `body`, and returns what they hold.
fn optional<'a>(word: Token, body: &mut &'a [Token]) -> Result<&'a [Token]> {
    let mut depth = 0;
    for (i, token) in body.iter().enumerate() {
        depth += i32::from(token.name == LPAREN) - i32::from(token.name == RPAREN);
        if token.name == word.name || i == 0 && depth != 1 {
            break;
        } else if depth == 0 {
            let inside = &body[1..i];
            *body = &body[i + 1..];
            return Ok(inside);
        }
    }
    malformed(word.pos, "'__VA_OPT__' needs parentheses, with no other '__VA_OPT__' inside")
}
