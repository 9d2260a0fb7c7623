//! The preprocessor: tokens in, tokens out.
//!
//!     #define N 6
//!     N * 7              6 * 7
//!
//! `read` takes tokens from the files and hands each `#` line to `directive`. `expand` replaces
//! the macros among the rest.

mod builtin;
mod conditional;
mod define;
mod digraph;
mod directive;
mod evaluate;
mod expand;
mod gcc_pragma;
mod gnu;
mod include;
mod pragma;
pub mod print;
mod read;
mod shelf;
mod substitute;
mod unread;

use super::ahead::BATCH;
use crate::fault::Fault;
use crate::names::Name;
use crate::source::{Error, Pos, Result, fail};
use crate::tokenize::{Lexer, Token, TokenKind};
use crate::toolbox::base::host::system;
use crate::toolbox::base::prefixes::PrefixMap;
use crate::toolbox::front::unit::Unit;
use define::Macro;
use expand::Expander;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// What the command line says to the preprocessor.
#[derive(Default)]
pub struct Settings {
    /// `-D` and `-U`, each as the directive that it stands for.
    pub directives: Vec<Vec<u8>>,
    /// Where to look for headers, in order: `-iquote`, `-I`, `-isystem` and `-idirafter`.
    pub quote_folders: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    pub system_folders: Vec<PathBuf>,
    pub last_folders: Vec<PathBuf>,
    pub no_system_folders: bool,
    /// Whether to use minic's own headers for the C library, even where glibc's are at hand.
    pub own_headers: bool,
    /// `-include`: headers to read before the input.
    pub first_headers: Vec<PathBuf>,
    /// For `__FILE__`.
    pub prefixes: PrefixMap,
    /// For `#pragma GCC optimize`: whether `-fNAME` leaves a program's meaning alone.
    pub is_about_speed: Option<fn(&str) -> bool>,
    pub shelf: shelf::Shelf,
}

impl Settings {
    /// `CPATH` is searched like a last `-I`, and `C_INCLUDE_PATH` like a last `-isystem`.
    pub fn add_folders_from_environment(&mut self) {
        self.folders.extend(folders_in("CPATH"));
        self.system_folders.extend(folders_in("C_INCLUDE_PATH"));
    }
}

/// Colons part the folders, and an empty one is the current folder.
fn folders_in(variable: &str) -> Vec<PathBuf> {
    let list = system::variable(variable).unwrap_or_default();
    if list.is_empty() {
        return Vec::new();
    }
    let or_current = |folder: PathBuf| if folder == Path::new("") { ".".into() } else { folder };
    system::split_paths(&list).map(or_current).collect()
}

/// Fills `unit` with the tokens of `text`, and returns the index of `text` among the sources.
pub fn preprocess(
    unit: &mut Unit,
    path: &Path,
    text: Vec<u8>,
    settings: &Settings,
) -> Result<usize> {
    let mut pp = Preprocessor {
        unit,
        settings,
        lexer: Lexer { file: 0, at: 0 },
        file: read::OpenFile::default(),
        includes: include::Includes::new(settings),
        macros: Vec::new(),
        pose: Vec::new(),
        expander: Expander::default(),
        digraphs: Vec::new(),
        counter: 0,
        pragmas: pragma::Pragmas::default(),
        clock: None,
    };
    pp.learn_pose()?;
    pp.predefine()?;
    for directive in &settings.directives {
        pp.open(Path::new("<command line>"), directive.clone())?;
        pp.drain()?;
    }
    for name in &settings.first_headers {
        pp.open(Path::new("<command line>"), Vec::new())?;
        let request = include::Request { name: name.clone(), quoted: true, next: false };
        pp.include(&request, pp.here())?;
        pp.drain()?;
    }
    let file = pp.open(path, text)?;
    pp.file.id = shelf::id_of(path, false);
    let end = pp.drain()?;
    pp.unit.tokens.push(end);
    let names = (0..pp.macros.len() as u32).map(Name);
    pp.unit.macros = names.filter(|&name| pp.macro_named(name).is_some()).collect();
    Ok(file)
}

struct Preprocessor<'a> {
    unit: &'a mut Unit,
    settings: &'a Settings,
    lexer: Lexer,
    file: read::OpenFile,
    includes: include::Includes,
    /// Indexed by name, so that asking whether a token is a macro costs one load.
    macros: Vec<Option<Rc<Macro>>>,
    pose: gnu::Pose,
    expander: Expander,
    pragmas: pragma::Pragmas,
    /// The digraphs that have been met, each with what it stands for. Mostly there are none.
    digraphs: Vec<(Name, Name)>,
    /// The next `__COUNTER__`, and the time once it has been asked for.
    counter: u64,
    clock: Option<u64>,
}

impl Preprocessor<'_> {
    /// Moves all the tokens of the open file to the output, and returns its end.
    fn drain(&mut self) -> Result<Token> {
        loop {
            let mut token = if self.expander.is_idle() {
                self.next_plain()?
            } else {
                self.next_expanded()?.token
            };
            if token.kind == TokenKind::End {
                return Ok(token);
            }
            token.name = self.meaning(token);
            self.put_out(token);
        }
    }

    /// With no macro under way, most tokens go straight from the file to the output. This passes
    /// those on, and returns what comes of the first that needs more thought.
    fn next_plain(&mut self) -> Result<Token> {
        loop {
            let token = self.next_in_file()?;
            if let Some(definition) = self.macro_named(token.name) {
                let is_replaced = self.replace(token, definition.clone())?;
                return Ok(if is_replaced { self.next_expanded()?.token } else { token });
            }
            if token.kind == TokenKind::End || !self.digraphs.is_empty() {
                return Ok(token);
            }
            self.put_out(token);
        }
    }

    #[inline(always)]
    fn put_out(&mut self, token: Token) {
        let Unit { tokens, names, ahead, .. } = self.unit;
        tokens.push(Token { pragmas: self.pragmas.in_force, ..token });
        if tokens.len().is_multiple_of(BATCH)
            && let Some(ahead) = ahead
        {
            ahead.feed(tokens, names);
        }
    }

    fn macro_named(&self, name: Name) -> Option<&Rc<Macro>> {
        self.macros.get(name.0 as usize)?.as_ref()
    }

    fn bytes(&self, token: Token) -> &[u8] {
        self.unit.names.bytes(token.name)
    }

    fn text(&self, token: Token) -> String {
        self.unit.names.text(token.name).into_owned()
    }

    /// `name` is gcc's name for the warning, or empty if it has none.
    fn warn(&mut self, name: &'static str, pos: Pos, message: String) {
        self.unit.origins.regions.settle(name, pos);
        self.unit.warnings.push(Error { warning: name, ..*Error::new(pos, message) });
    }
}

/// The error for a directive that has the wrong form.
fn malformed<T>(pos: Pos, words: impl Into<String>) -> Result<T> {
    fail(pos, Fault::Malformed(words.into()))
}
