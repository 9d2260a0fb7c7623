//! Prints tokens as text again, for `-E`. Line markers keep each token's place:
//!
//!     # 12 "hello.c"
//!     int x = - -1;

use crate::directives::Pragmas;
use crate::tokenize::{TokenKind, measure, span};
use crate::toolbox::front::unit::Unit;
use std::io::Write;

/// A gap of more lines than this is bridged by a marker.
const MOST_BLANK_LINES: usize = 8;

pub fn print(unit: &Unit, markers: bool) -> Vec<u8> {
    let mut printer = Printer { out: Vec::new(), markers, file: "", line: 0 };
    // Tools that read this output take the first marker for the name of the input.
    printer.go_to(&unit.sources.files[unit.main_file].name, 1);
    let mut previous: &[u8] = b"";
    // A buffer that `would_merge` uses again and again.
    let mut joined = Vec::new();
    let mut pragmas = Pragmas::default();
    for token in unit.tokens.iter().filter(|token| token.kind != TokenKind::End) {
        let text = unit.names.bytes(token.name);
        if token.starts_line || token.pragmas != pragmas {
            printer.change_pragmas(pragmas, token.pragmas);
            pragmas = token.pragmas;
            let place = unit.sources.locate(unit.origins.site(token.pos));
            printer.go_to(place.file, place.line);
            let indent = span(place.text, |byte| byte == b' ' || byte == b'\t');
            printer.out.extend(&place.text[..indent]);
        } else if token.spaced || would_merge(previous, text, &mut joined) {
            printer.out.push(b' ');
        }
        printer.out.extend_from_slice(text);
        previous = text;
    }
    printer.end_line();
    printer.out
}

/// Whether two tokens with nothing between them could be read back as something else.
fn would_merge(left: &[u8], right: &[u8], joined: &mut Vec<u8>) -> bool {
    joined.clear();
    joined.extend(left.iter().chain(right));
    let seam = joined.get(left.len().saturating_sub(1)..=left.len()).unwrap_or_default();
    matches!(seam, b"//" | b"/*" | b".." | b"<:" | b":>" | b"<%" | b"%>" | b"%:")
        || measure(joined).1 > left.len()
}

struct Printer<'a> {
    out: Vec<u8>,
    markers: bool,
    /// The place that a reader would give to the line being printed.
    file: &'a str,
    line: usize,
}

impl<'a> Printer<'a> {
    fn end_line(&mut self) {
        if self.out.last().is_some_and(|&byte| byte != b'\n') {
            self.out.push(b'\n');
            self.line += 1;
        }
    }

    fn go_to(&mut self, file: &'a str, line: usize) {
        self.end_line();
        if !self.markers {
            return;
        }
        if file == self.file && (self.line..=self.line + MOST_BLANK_LINES).contains(&line) {
            self.out.resize(self.out.len() + line - self.line, b'\n');
        } else {
            let _ = writeln!(self.out, "# {line} {}", quote(file));
        }
        self.file = file;
        self.line = line;
    }

    fn change_pragmas(&mut self, old: Pragmas, new: Pragmas) {
        if new.pack() != old.pack() {
            let size = if new.pack() == 0 { String::new() } else { new.pack().to_string() };
            self.pragma(&format!("pack({size})"));
        }
        if new.has_fenv_access() && !old.has_fenv_access() {
            self.pragma("STDC FENV_ACCESS ON");
        }
        if new.visibility() != old.visibility() {
            if old.visibility().is_some() {
                self.pragma("GCC visibility pop");
            }
            if let Some(visibility) = new.visibility() {
                self.pragma(&format!("GCC visibility push({})", visibility.word()));
            }
        }
    }

    fn pragma(&mut self, text: &str) {
        self.end_line();
        let _ = write!(self.out, "#pragma {text}");
    }
}

/// A file name as a C string.
pub fn quote(name: &str) -> String {
    let escaped = name.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\n', "\\n").replace('\r', "\\r"))
}
