//! Where the toolbox meets the compiler: one translation unit goes in, and assembly comes out.

use super::{options::Options, origins::Origins};
use crate::{names::Names, source::*, tokenize::Token};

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
    /// The header files that it asked for, each with whether it is the system's.
    pub headers: Vec<(std::path::PathBuf, bool)>,
    /// For C text, which may be the body of `main`: its first token after any leading headers.
    pub text_from: Option<usize>,
}

pub fn compile(unit: &mut Unit, _options: &Options) -> Result<Vec<u8>> {
    crate::compile(&unit.tokens, &unit.names, unit.text_from)
}
