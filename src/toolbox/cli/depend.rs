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
    let headers = headers(unit, settings);
    let mut files = Vec::new();
    if let Some(input) = input {
        files.push(escape(input));
    }
    files.extend_from_slice(&headers);
    let mut rule =
        if settings.targets.is_empty() { escape(target) } else { settings.targets.join(&b' ') };
    rule.extend(b": ");
    rule.extend(files.join(" \\\n ".as_bytes()));
    rule.push(b'\n');
    if settings.phony {
        for header in headers {
            rule.extend(header);
            rule.extend(b":\n");
        }
    }
    rule
}

/// The headers to list, each once, as they are to be printed.
fn headers(unit: &Unit, settings: &Settings) -> Vec<Vec<u8>> {
    let mut seen = HashSet::new();
    let mut headers = Vec::new();
    for (path, is_system) in &unit.headers {
        let is_listed = settings.with_system_headers || !is_system;
        if is_listed && seen.insert(path) {
            headers.push(escape(path));
        }
    }
    headers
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

impl Settings {
    pub fn want(&mut self, with_system_headers: bool) {
        self.wanted = true;
        self.with_system_headers = with_system_headers;
    }
}
