//! `#include`: finds a header and reads it in place of the line.
//!
//! `"a.h"` is looked for beside the file that asks, and then where `<a.h>` is: in the `-I` folders
//! and the system's. A header that is known to give nothing the second time is not read again.

use super::read::{OpenFile, blank_len};
use super::shelf::{FileId, id_of};
use super::{Preprocessor, Settings, malformed};
use crate::fault::Fault;
use crate::names::{FastMap, Name};
use crate::source::{Error, Pos, Result, fail, find};
use crate::tokenize::{Lexer, Token, TokenKind};
use crate::toolbox::base::host::{files, os, system};
use crate::toolbox::base::message::MIB;
use crate::toolbox::base::origins::Inclusion;
use crate::toolbox::front::headers;
use std::path::{Path, PathBuf};

const MOST_NESTING: usize = 200;
/// How many bytes of headers may be read in all. Even a short header counts as `LEAST_BYTES`.
const MOST_BYTES: usize = 512 * MIB;
const LEAST_BYTES: usize = 4096;

const SYSTEM: &[&str] = &["/usr/local/include", "/usr/include/x86_64-linux-gnu", "/usr/include"];
/// A header that glibc has, and no other C library.
const SIGN_OF_GLIBC: &str = "/usr/include/gnu-versions.h";

#[derive(Default)]
pub struct Includes {
    /// The folders to search, each with whether it is the system's.
    folders: Vec<(PathBuf, bool)>,
    /// How many of them are only for names in quotes.
    quote_folders: usize,
    /// The files that are waiting for an `#include` to end.
    pub waiting: Vec<(Lexer, OpenFile)>,
    bytes: usize,
    /// Files that give nothing while this macro is defined; or, with no macro, ever again.
    pub guards: FastMap<FileId, Option<Name>>,
}

/// What an `#include` asks for.
pub struct Request {
    pub name: PathBuf,
    pub quoted: bool,
    /// For `#include_next`, which goes on from the folder where the open file was found.
    pub next: bool,
}

pub struct Found {
    path: PathBuf,
    id: FileId,
    system: bool,
    next_folder: usize,
}

impl Includes {
    pub fn new(settings: &Settings) -> Includes {
        let mut system = settings.system_folders.clone();
        if !settings.no_system_folders {
            system.push(headers::FOLDER.into());
            system.extend(library_folders(settings).iter().map(PathBuf::from));
        }
        system.extend_from_slice(&settings.last_folders);
        // `-I/usr/include` must not change the order of the system's folders.
        let system_ids: Vec<FileId> = system.iter().filter_map(|path| id_of(path, true)).collect();
        let is_own =
            |path: &&PathBuf| id_of(path, true).is_some_and(|id| !system_ids.contains(&id));
        let own = settings.quote_folders.iter().chain(settings.folders.iter().filter(is_own));
        let mut folders: Vec<_> = own.map(|path| (path.clone(), false)).collect();
        folders.extend(system.into_iter().map(|path| (path, true)));
        Includes { folders, quote_folders: settings.quote_folders.len(), ..Includes::default() }
    }
}

/// The headers of another system would describe another library, and another machine.
fn library_folders(settings: &Settings) -> &'static [&'static str] {
    let has_glibc = system::is_target() && files::about(Path::new(SIGN_OF_GLIBC)).is_some();
    if has_glibc && !settings.own_headers { SYSTEM } else { &[headers::LIBRARY_FOLDER] }
}

impl Preprocessor<'_> {
    pub(super) fn include_directive(&mut self, word: Token) -> Result<()> {
        self.lexer.at += blank_len(self.rest());
        let (rest, pos) = (self.rest(), self.here());
        // A name that is written out is no token: `//` and `\` in it are plain characters.
        let line = &rest[..find(rest, |byte| byte == b'\n')];
        let mut request = match header_name(line) {
            Some((request, len)) => {
                self.lexer.at += len;
                self.end_line(word)?;
                request
            }
            None => {
                let line = self.rest_of_line()?;
                self.computed_name(&line, word)?
            }
        };
        request.next = self.bytes(word) == b"include_next";
        self.include(&request, pos)
    }

    /// has-include = ("__has_include" | "__has_include_next") "(" header ")"
    pub(super) fn has_include(&mut self, word: Token) -> Result<bool> {
        let operand = self.operand(word)?;
        let next = self.bytes(word).ends_with(b"next");
        let request = Request { next, ..self.computed_name(&operand, word)? };
        Ok(self.search(&request).is_some())
    }

    /// Reads `"name"` or `<name>` from tokens, or from what their macros give.
    fn computed_name(&mut self, tokens: &[Token], word: Token) -> Result<Request> {
        let tokens = match tokens.first() {
            Some(first) if first.kind == TokenKind::Word => &self.expand_line(tokens, word)?,
            _ => tokens,
        };
        let text = self.spell(tokens);
        match header_name(&text) {
            Some((request, len)) if len == text.len() => Ok(request),
            _ => malformed(word.pos, format!("'{}' needs \"FILE\" or <FILE>", self.text(word))),
        }
    }

    pub(super) fn include(&mut self, request: &Request, pos: Pos) -> Result<()> {
        let Some(found) = self.search(request) else {
            let name = request.name.display();
            return match headers::refused(&request.name) {
                Some(feature) => {
                    fail(pos, format!("<{name}> needs {feature}, which is not supported"))
                }
                None => fail(pos, Fault::HeaderNotFound(name.to_string())),
            };
        };
        if self.is_guarded(found.id) {
            return Ok(());
        }
        if headers::find(&found.path).is_none() {
            self.unit.headers.push((found.path.clone(), found.system));
        }
        if self.includes.waiting.len() == MOST_NESTING {
            return fail(pos, format!("#include nests more than {MOST_NESTING} deep"));
        }
        let text = self.settings.shelf.read(&found.path, found.id, MOST_BYTES as u64 + 1);
        let text =
            text.map_err(|error| Error::new(pos, format!("{}: {error}", found.path.display())))?;
        self.includes.bytes += text.len().max(LEAST_BYTES);
        if self.includes.bytes > MOST_BYTES {
            return fail(pos, format!("the headers come to more than {} MiB", MOST_BYTES / MIB));
        }
        let lexer = Lexer { file: self.lexer.file, at: self.lexer.at };
        let includer = std::mem::take(&mut self.file);
        self.includes.waiting.push((lexer, includer));
        let file = self.open(&found.path, text)?;
        self.file.id = Some(found.id);
        self.file.next_folder = found.next_folder;
        *self.unit.origins.inclusion_mut(file) =
            Inclusion { from: Some(pos), system: found.system };
        Ok(())
    }

    /// Whether the file is known to give nothing if it is read now.
    fn is_guarded(&self, id: FileId) -> bool {
        match self.includes.guards.get(&id) {
            Some(Some(guard)) => self.macro_named(*guard).is_some(),
            // It has said `#pragma once`.
            Some(None) => true,
            None => false,
        }
    }

    fn search(&self, request: &Request) -> Option<Found> {
        if request.quoted && !request.next {
            let system = self.unit.origins.inclusion(self.lexer.file).system;
            if let Some(found) = self.look_in(request, &self.file.folder, system, 0) {
                return Some(found);
            }
        }
        let mut first = if request.next { self.file.next_folder } else { 0 };
        if !request.quoted {
            first = first.max(self.includes.quote_folders);
        }
        let mut folders = self.includes.folders.iter().enumerate().skip(first);
        folders
            .find_map(|(index, (folder, system))| self.look_in(request, folder, *system, index + 1))
    }

    fn look_in(
        &self,
        request: &Request,
        folder: &Path,
        system: bool,
        next_folder: usize,
    ) -> Option<Found> {
        if system && headers::refused(&request.name).is_some() {
            return None;
        }
        let path = folder.join(&request.name);
        let id = self.settings.shelf.find(&path)?;
        Some(Found { path, id, system, next_folder })
    }
}

/// The `"name"` or `<name>` at the front of `text`, and its length.
fn header_name(text: &[u8]) -> Option<(Request, usize)> {
    let (close, rest) = match text {
        [b'"', rest @ ..] => (b'"', rest),
        [b'<', rest @ ..] => (b'>', rest),
        _ => return None,
    };
    let len = rest.iter().position(|&byte| byte == close)?;
    let name = os::name(&rest[..len]).into();
    Some((Request { name, quoted: close == b'"', next: false }, len + 2))
}
