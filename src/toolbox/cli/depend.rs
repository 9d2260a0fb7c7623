//! Tells make which files an object was made from, for `-M`, `-MD` and their kin.
//!
//!     hello.o: hello.c \
//!      hello.h

use crate::toolbox::front::unit::Unit;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Settings {
    /// Whether a rule is wanted at all, and whether instead of any other output.
    pub wanted: bool,
    pub alone: bool,
    pub with_system_headers: bool,
    /// Whether each header gets an empty rule, so that make can bear its removal.
    pub phony: bool,
    pub file: Option<PathBuf>,
    /// As they are to be printed.
    pub targets: Vec<Vec<u8>>,
}

pub fn rule(unit: &Unit, input: Option<&Path>, target: &Path, settings: &Settings) -> Vec<u8> {
    let mut seen = HashSet::new();
    let listed = unit.headers.iter().filter(|(_, system)| settings.with_system_headers || !system);
    let headers: Vec<_> =
        listed.filter(|(path, _)| seen.insert(path)).map(|(path, _)| escape(path)).collect();
    let files: Vec<_> = input.map(escape).into_iter().chain(headers.clone()).collect();
    let targets =
        if settings.targets.is_empty() { escape(target) } else { settings.targets.join(&b' ') };
    let mut rule = [&targets[..], b": ", &files.join(&b" \\\n "[..]), b"\n"].concat();
    for header in headers.iter().filter(|_| settings.phony) {
        rule.extend(header.iter().chain(b":\n"));
    }
    rule
}

/// The path as make needs it spelt.
pub fn escape(path: &Path) -> Vec<u8> {
    let mut text = Vec::new();
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            b' ' | b'\t' | b'#' | b':' => text.push(b'\\'),
            b'$' => text.push(b'$'),
            _ => {}
        }
        text.push(byte);
    }
    text
}
