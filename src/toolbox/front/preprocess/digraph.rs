//! The spellings for keyboards without brackets, braces or `#`.
//!
//!     %:define A <% a<:0:> %>        #define A { a[0] }
//!
//! `#` and `##` work on spellings, so a digraph keeps its own until it leaves the preprocessor.

use super::Preprocessor;
use crate::names::{HASH, HASH_HASH, LBRACE, LBRACKET, Name, RBRACE, RBRACKET};
use crate::tokenize::Token;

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
        let Some((meaning, len)) = digraph(text) else { return token };
        let spelling = text[..len].to_vec();
        self.lexer.at += len - 1;
        Token { name: self.name_digraph(&spelling, meaning), ..token }
    }

    pub(super) fn name_digraph(&mut self, spelling: &[u8], meaning: Name) -> Name {
        let name = self.unit.names.intern(spelling);
        if !self.digraphs.contains(&(name, meaning)) {
            self.digraphs.push((name, meaning));
        }
        name
    }

    /// What `token` stands for: itself, unless it is a digraph.
    pub(super) fn meaning(&self, token: Token) -> Name {
        match self.digraphs.iter().find(|(name, _)| *name == token.name) {
            Some(&(_, meaning)) => meaning,
            None => token.name,
        }
    }
}
