//! Words a message in gcc's form, with the way that the token took to get there.
//!
//!     a.c:1:15: error: expected an expression before ')'
//!         1 | #define F (1 +)
//!           |               ^
//!     a.c:2:1: note: in expansion of macro 'F'

use super::pipeline::Unit;
use crate::source::{Error, Location, Pos};

/// A longer chain of macros is shown by its two ends.
const MOST_NOTES: usize = 8;

pub fn error(unit: &Unit, error: &Error) -> String {
    render(unit, "error", error)
}

/// Prints the warnings gathered so far, and fails if they count as errors.
pub fn warnings(unit: &mut Unit, options: &super::Options) -> Result<(), String> {
    let mut warnings = std::mem::take(&mut unit.warnings);
    warnings.retain(|_| !options.no_warnings);
    let severity = if options.warnings_are_errors { "error" } else { "warning" };
    let shown: Vec<String> = warnings.iter().map(|each| render(unit, severity, each)).collect();
    if options.warnings_are_errors && !shown.is_empty() {
        return Err(shown.join("\n"));
    }
    shown.iter().for_each(|warning| eprintln!("{warning}"));
    Ok(())
}

fn render(unit: &Unit, severity: &str, error: &Error) -> String {
    let origins = &unit.origins;
    let pos = error.pos;
    let mut parts = Vec::new();
    parts.push(excerpt(unit, pos, severity, &error.message));
    let chain: Vec<_> =
        std::iter::successors(origins.expansion(pos), |inner| origins.expansion(inner.site))
            .collect();
    for (i, expansion) in chain.iter().enumerate() {
        if i < MOST_NOTES / 2 || chain.len() - i <= MOST_NOTES / 2 {
            let note = format!("in expansion of macro '{}'", unit.names.text(expansion.name));
            parts.push(excerpt(unit, expansion.site, "note", &note));
        }
    }
    parts.join("\n")
}

/// A heading, the source line, and a caret.
fn excerpt(unit: &Unit, pos: Pos, severity: &str, message: &str) -> String {
    let Location { file, line, column, text } = unit.sources.locate(unit.origins.spelling(pos));
    let before = String::from_utf8_lossy(&text[..text.len().min(column - 1)]);
    let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
    let shown = String::from_utf8_lossy(text);
    format!("{file}:{line}:{column}: {severity}: {message}\n{line:5} | {shown}\n      | {indent}^")
}
