//! Words a message in gcc's form, with the way that the token took to get there.
//!
//!     a.c:1:15: error: expected an expression before ')'
//!         1 | #define F (1 +)
//!           |               ^
//!     a.c:2:1: note: in expansion of macro 'F'
//!
//! An error is first traced to its cause (`CAUSES`), then laid out (`excerpt`, `colour`), and then
//! given a hint (`HINTS`). `suspect` and `slips` find warnings, and `policy` says which are shown.

mod asked;
mod beyond;
mod braces;
pub mod colour;
mod conversions;
mod excerpt;
mod formats;
mod habits;
mod library;
mod nearest;
mod pasted;
mod paths;
mod pieces;
pub mod policy;
pub mod recovery;
mod run_on;
mod scene;
mod slips;
pub mod suspect;
mod unknown;

use crate::source::{Error, Location, Pos};
use crate::toolbox::base::host::system;
use crate::toolbox::base::message::say;
use crate::toolbox::base::regions::Level;
use crate::toolbox::front::unit::Unit;
use excerpt::harmless;
use policy::Policy;
use scene::Scene;
use std::iter::{once, successors};

/// A longer chain of macros or headers is shown by its two ends.
const MOST_NOTES: usize = 8;

/// The parser reports where it got stuck. Each of these looks for a cause that lies elsewhere.
type Diagnosis = fn(&Scene) -> Option<Box<Error>>;
const CAUSES: &[Diagnosis] =
    &[pasted::diagnose, braces::diagnose, run_on::diagnose, beyond::diagnose];
/// Each of these knows one kind of mistake, and the first that knows this one gives the hint.
const HINTS: &[fn(&Scene) -> Option<String>] = &[
    habits::path_as_text,
    pasted::hint,
    library::hint,
    habits::grammar,
    unknown::hint,
    habits::hint,
];

/// Ends a stage: prints its warnings, and words its error. An error outranks those of `-Werror`.
pub fn conclude<T>(
    unit: &mut Unit,
    policy: &Policy,
    outcome: Result<T, Box<Error>>,
) -> Result<T, String> {
    let warned = warnings(unit, policy);
    let value = outcome.map_err(|first| errors(unit, &first))?;
    warned?;
    Ok(value)
}

/// Two errors may be traced to one cause, which is then told once.
fn errors(unit: &Unit, first: &Error) -> String {
    let mut all: Vec<_> = once(first).chain(&unit.later_errors).map(|it| error(unit, it)).collect();
    all.dedup();
    all.join("\n")
}

pub fn error(unit: &Unit, error: &Error) -> String {
    let cause = CAUSES.iter().find_map(|diagnose| diagnose(&Scene::new(unit, error)));
    let error = cause.as_deref().unwrap_or(error);
    let scene = Scene::new(unit, error);
    let mut shown = match scene.end_of_macro_use() {
        Some(pos) => render(unit, "error", &Error::new(pos, error.fault.clone())),
        None => render(unit, "error", error),
    };
    if let Some(hint) = HINTS.iter().find_map(|hint| hint(&scene)) {
        shown += &help(unit, &hint);
    }
    shown
}

/// The line that goes under an excerpt, and shows the way out.
pub fn help(unit: &Unit, hint: &str) -> String {
    let label = colour::paint(unit.colour, colour::GREEN, "help:");
    format!("\n      = {label} {}", harmless(hint))
}

/// Prints the warnings gathered so far, and fails if they count as errors.
fn warnings(unit: &mut Unit, policy: &Policy) -> Result<(), String> {
    let mut shown = Vec::new();
    let mut errors = 0;
    for warning in std::mem::take(&mut unit.warnings) {
        match level(unit, policy, &warning) {
            Level::Hidden => {}
            Level::Warning => shown.push(render(unit, "warning", &marked(warning, "-W"))),
            Level::Error => {
                shown.push(render(unit, "error", &marked(warning, "-Werror=")));
                errors += 1;
                if Some(errors) == policy.most_errors {
                    break;
                }
            }
        }
    }
    if errors > 0 {
        return Err(shown.join("\n"));
    }
    for message in shown {
        say(message);
    }
    Ok(())
}

/// With the option that controls it, as gcc has it.
fn marked(warning: Error, prefix: &str) -> Error {
    match warning.warning {
        "" => warning,
        name => Error { fault: format!("{} [{prefix}{name}]", warning.fault).into(), ..warning },
    }
}

fn level(unit: &Unit, policy: &Policy, warning: &Error) -> Level {
    let is_system = unit.origins.is_system(&unit.sources, warning.pos);
    if policy.hides_all || is_system && !policy.covers_system_headers() {
        return Level::Hidden;
    }
    let mut names = once(warning.warning).chain(policy::groups_of(warning.warning));
    let by_pragma =
        names.find_map(|name| unit.origins.regions.level(name, warning.pos, &unit.tokens));
    by_pragma.unwrap_or_else(|| policy.level(warning.warning))
}

pub fn render(unit: &Unit, severity: &str, error: &Error) -> String {
    let Unit { origins, sources, .. } = unit;
    // A fault that shows inside one of the system's macros lies with whoever used it.
    let mut pos = error.pos;
    while let Some(expansion) = origins.expansion(pos)
        && origins.is_system(sources, pos)
    {
        pos = expansion.site;
    }
    mark(unit, severity, error);
    let spelt = origins.spelling(pos);
    let mut parts = includers(unit, spelt);
    let after = if pos == error.pos { error.after } else { 0 };
    parts.push(excerpt(unit, Pos(spelt.0 + after), severity, &error.fault.to_string()));
    let uses = successors(origins.expansion(pos), |inner| origins.expansion(inner.site));
    for used in ends(uses) {
        let note = format!("in expansion of macro '{}'", unit.names.text(used.name));
        parts.push(excerpt(unit, used.site, "note", &note));
    }
    if let Some(earlier) = error.earlier {
        parts.push(excerpt(unit, earlier, "note", "the first one is here"));
    }
    parts.join("\n")
}

/// Tells the host the line of the input itself that has led to the fault, whatever `#line` says.
fn mark(unit: &Unit, severity: &str, error: &Error) {
    if !cfg!(target_family = "wasm") {
        return;
    }
    let includer = |pos: &Pos| unit.origins.inclusion(unit.sources.file_at(*pos)).from;
    let Some(pos) = successors(Some(unit.origins.site(error.pos)), includer).last() else { return };
    let file = &unit.sources.files[unit.sources.file_at(pos)];
    let offset = (pos.0 - file.start) as usize;
    let newlines = file.text.iter().take(offset).filter(|&&byte| byte == b'\n').count();
    let joins = file.joins.partition_point(|&join| join as usize <= offset);
    system::mark(newlines + joins, severity, &harmless(&error.fault.to_string()));
}

/// A line for each `#include` on the way to `pos`, the innermost first.
fn includers(unit: &Unit, pos: Pos) -> Vec<String> {
    let includer = |pos: &Pos| unit.origins.inclusion(unit.sources.file_at(*pos)).from;
    let chain = ends(successors(includer(&pos), includer));
    let mut lines = Vec::new();
    for (i, &from) in chain.iter().enumerate() {
        let Location { file, line, .. } = unit.sources.locate(from);
        let lead = if i == 0 { "In file included" } else { "" };
        let end = if i + 1 == chain.len() { ':' } else { ',' };
        lines.push(format!("{lead:16} from {}:{line}{end}", harmless(file)));
    }
    lines
}

/// The chain, without its middle if it is long.
fn ends<T>(chain: impl Iterator<Item = T>) -> Vec<T> {
    let mut chain: Vec<T> = chain.collect();
    if chain.len() > MOST_NOTES {
        chain.drain(MOST_NOTES / 2..chain.len() - MOST_NOTES / 2);
    }
    chain
}

/// A heading, the source line, and a caret.
fn excerpt(unit: &Unit, pos: Pos, severity: &str, message: &str) -> String {
    let Location { file, line, column, text } = unit.sources.locate(unit.origins.spelling(pos));
    let (shown, caret) = excerpt::layout(text, column - 1);
    let file = harmless(file);
    let message = harmless(message);
    let indent = " ".repeat(caret);
    let gutter = " ".repeat(line.to_string().len().max(5));
    let place = colour::paint(unit.colour, colour::BOLD, &format!("{file}:{line}:{column}:"));
    let severity =
        colour::paint(unit.colour, colour::of_severity(severity), &format!("{severity}:"));
    // The first line of a file that is not text would be only noise.
    if column == 1 && text.contains(&0) {
        return format!("{place} {severity} {message}");
    }
    let caret = colour::paint(unit.colour, colour::GREEN, "^");
    format!("{place} {severity} {message}\n{line:5} | {shown}\n{gutter} | {indent}{caret}")
}
