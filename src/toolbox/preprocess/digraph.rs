//! The spellings for keyboards without brackets, braces or `#`.
//!
//!     %:define A <% a<:0:> %>        #define A { a[0] }

use super::*;

/// The token that the digraph at the front of `text` stands for, and the digraph's length.
pub fn digraph(text: &[u8]) -> Option<(Name, usize)> {
    Some(match text {
        [b'%', b':', b'%', b':', ..] => (HASH_HASH, 4),
        [b'%', b':', ..] => (HASH, 2),
        [b'<', b':', ..] => (LBRACKET, 2),
        [b':', b'>', ..] => (RBRACKET, 2),
        [b'<', b'%', ..] => (LBRACE, 2),
        [b'%', b'>', ..] => (RBRACE, 2),
        _ => return None,
    })
}

impl Preprocessor<'_> {
    /// Widens the `<`, `:` or `%` that has just been read, if a digraph starts with it.
    pub(super) fn widen(&mut self, token: Token) -> Token {
        let text = &self.unit.sources.files[self.lexer.file].text[self.lexer.at - 1..];
        let Some((name, len)) = digraph(text) else { return token };
        self.lexer.at += len - 1;
        Token { name, ..token }
    }

    /// The token as it was written, which only `#` can tell from what it stands for.
    pub(super) fn as_written(&self, token: Token) -> &[u8] {
        let pos = self.unit.origins.spelling(token.pos);
        let file = &self.unit.sources.files[self.unit.sources.file_at(pos)];
        let text = &file.text[(pos.0 - file.start) as usize..];
        match digraph(text) {
            Some((name, len)) if name == token.name => &text[..len],
            _ => self.bytes(token),
        }
    }
}
