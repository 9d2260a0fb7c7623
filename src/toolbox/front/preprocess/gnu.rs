//! Poses as gcc to the distribution's headers.
//!
//! They describe libraries that gcc built, and many give another compiler another layout:
//!
//!     #ifdef __GNUC__
//!     #define XCB_PACKED __attribute__((packed))
//!
//! So `__GNUC__` is defined while a file under `/usr/include` is read. But where an `#if` offers
//! gcc something that minic lacks, such as inline assembly, minic takes the header's other way.

use super::Preprocessor;
use super::conditional::chain_len;
use super::define::Macro;
use crate::names::Name;
use crate::source::{Result, find};
use crate::tokenize::{Lexer, Token};
use crate::unusable::is_lacking;
use std::path::Path;
use std::rc::Rc;

const DISTRIBUTION: &str = "/usr/include/";

/// The attributes that headers offer to gcc alone, and that minic does not have.
const LACKED_ATTRIBUTES: &[&str] =
    &["transparent_union", "constructor", "destructor", "cleanup", "weakref", "returns_twice"];
/// A wrong layout is worse than an error, so a chain of groups with one of these is read as gcc's.
const LAYOUT_ATTRIBUTES: &[&str] = &["packed", "aligned", "pack"];

/// gcc's own macros.
pub type Pose = Vec<(Name, Rc<Macro>)>;

pub fn is_distributed(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().starts_with(DISTRIBUTION.as_bytes())
}

impl Preprocessor<'_> {
    /// Reads gcc's macros, and sets them aside. This must come before any other is defined.
    pub(super) fn learn_pose(&mut self) -> Result<()> {
        self.open(Path::new("<built-in>"), include_bytes!("gnu.h").into())?;
        self.drain()?;
        for (index, definition) in self.macros.iter_mut().enumerate() {
            if let Some(definition) = definition.take() {
                self.pose.push((Name(index as u32), definition));
            }
        }
        Ok(())
    }

    /// Defines gcc's macros, or takes them away. A program's own definition of one stays.
    pub(super) fn pose_as_gcc(&mut self, is_posing: bool) {
        for (name, gccs) in &self.pose {
            let definition = &mut self.macros[name.0 as usize];
            if definition.as_ref().is_none_or(|it| Rc::ptr_eq(it, gccs)) {
                *definition = is_posing.then(|| gccs.clone());
            }
        }
    }

    /// Whether the condition that is next asks for gcc, and would lead to what minic lacks.
    pub(super) fn asks_too_much(&mut self) -> Result<bool> {
        if !self.file.is_distributed || !mentions_gcc(self.rest()) {
            return Ok(false);
        }
        let Some(id) = self.file.id else { return self.leads_to_lack() };
        let shelf = &self.settings.shelf;
        shelf.answer((id, self.lexer.at), || self.leads_to_lack())
    }

    fn leads_to_lack(&mut self) -> Result<bool> {
        let mut lacks = false;
        for &[word, next] in self.rest_of_chain()?.array_windows() {
            let text = self.unit.names.text(word.name);
            let attribute = text.trim_matches('_');
            if LAYOUT_ATTRIBUTES.contains(&attribute) || text == "__mode__" {
                return Ok(false);
            }
            lacks |= is_lacking(word, next, &self.unit.names);
            lacks |= LACKED_ATTRIBUTES.contains(&attribute);
        }
        Ok(lacks)
    }

    /// The tokens from here to the `#endif`, without reading on.
    fn rest_of_chain(&mut self) -> Result<Vec<Token>> {
        let end = self.lexer.at + chain_len(self.rest());
        let mut ahead = Lexer { file: self.lexer.file, at: self.lexer.at };
        let mut tokens = Vec::new();
        while ahead.at < end {
            tokens.push(ahead.next(&self.unit.sources, &mut self.unit.names)?);
        }
        Ok(tokens)
    }
}

/// Whether the line at the front of `text` has a name such as `__GNUC__` or `GCC_AT_LEAST`.
fn mentions_gcc(text: &[u8]) -> bool {
    let mut rest = text;
    loop {
        rest = &rest[find(rest, |byte| (byte == b'\n') | (byte == b'G'))..];
        match rest {
            [] | [b'\n', ..] => return false,
            [b'G', b'N', b'U', b'C', ..] | [b'G', b'C', b'C', b'_', ..] => return true,
            _ => rest = &rest[1..],
        }
    }
}
