//! A translation unit: what the preprocessor makes, and what messages need to find their places.

use super::ahead::Ahead;
use crate::names::{Name, Names};
use crate::source::{Error, Sources};
use crate::tokenize::Token;
use crate::toolbox::base::origins::Origins;
use std::path::PathBuf;

/// One C input, as tokens.
#[derive(Default)]
pub struct Unit {
    pub tokens: Vec<Token>,
    pub names: Names,
    pub sources: Sources,
    /// The index of the input itself among the sources.
    pub main_file: usize,
    /// Turns the position of a token that a macro made into one that `sources` can locate.
    pub origins: Origins,
    pub warnings: Vec<Error>,
    /// If the parser has failed: the separate mistakes after the one at which it did.
    pub later_errors: Vec<Error>,
    /// The macros that are defined at its end.
    pub macros: Vec<Name>,
    /// Whether messages about it are coloured.
    pub colour: bool,
    /// The header files that it asked for, each with whether it is the system's.
    pub headers: Vec<(PathBuf, bool)>,
    /// For C text, which may be the body of `main`: its first token after any leading headers.
    pub text_from: Option<usize>,
    /// Present if the tokens are to be parsed as they come.
    pub ahead: Option<Ahead>,
}

impl Unit {
    /// What messages call the input itself.
    pub fn name(&self) -> &str {
        &self.sources.files[self.main_file].name
    }
}
