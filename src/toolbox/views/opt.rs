//! `minic opt`: the IR after the passes.
//!
//!     t.0 = 2 * 3
//!     t.1 = a + t.0           t.0 = a + 6

use super::trace::{Step, Trace, texts, trace};
use crate::toolbox::base::diff::Edit;
use crate::toolbox::ir::program::Program;
use crate::toolbox::opt::Pass;
use crate::toolbox::views::assembly;
use crate::toolbox::views::assembly::Assembly;
use crate::toolbox::views::study::Study;
use crate::toolbox::x86::allocators::Allocator;
use std::collections::HashMap;

/// Runs the passes, and tells what each did to the function that is `wanted`, or else to all.
pub fn traced(
    program: &mut Program,
    passes: &[&'static Pass],
    wanted: Option<&str>,
    allocator: Allocator,
) -> Result<String, String> {
    let shown: Vec<_> = program.shown(wanted)?.iter().map(|f| f.global).collect();
    let mut stories: HashMap<_, Vec<String>> = HashMap::new();
    let names: HashMap<_, _> =
        shown.iter().map(|&id| (id, program.symbol(id).to_owned())).collect();
    let traces = trace(program, passes, &shown, |old, new| {
        let name = &names[&new.f.global];
        let story =
            stories.entry(new.f.global).or_insert_with(|| vec![whole(name, "before", &old)]);
        let changes = changes(&new.edits, &texts(&old.lines), &texts(&new.lines));
        story.push(format!("== {name}: {} ==\n{changes}", new.pass));
    });
    let by_global: HashMap<_, _> = program.functions.iter().map(|f| (f.global, f)).collect();
    let mut parts = Vec::new();
    for Trace { last, naming, .. } in traces {
        let global = last.f.global;
        let name = &names[&global];
        parts.extend(stories.remove(&global).unwrap_or_else(|| vec![whole(name, "before", &last)]));
        let Some(f) = by_global.get(&global) else {
            parts.push(format!(
                "== {name}: after ==\n  # gone, since every call to it was inlined\n"
            ));
            continue;
        };
        parts.push(whole(name, "after", &last));
        // A lab is not about x86.
        if program.lab_of(f).is_none() {
            let study = Study::new(program, f, naming, allocator, passes);
            parts.extend(epilogue(name, &assembly::history(&study, passes)));
        }
    }
    Ok(parts.join("\n"))
}

fn whole(name: &str, title: &str, step: &Step) -> String {
    let lines: String = step.lines.iter().map(|(_, text)| format!("  {text}\n")).collect();
    format!("== {name}: {title} ==\n{lines}")
}

/// What the last passes do, once the function has become assembly.
fn epilogue(name: &str, history: &[(&str, Assembly)]) -> Vec<String> {
    let mut parts = Vec::new();
    for [(_, old), (pass, new)] in history.array_windows() {
        let changes = changes(&old.edits(new), &old.texts(), &new.texts());
        parts.push(format!("== {name}, in assembly: {pass} ==\n{changes}"));
    }
    parts
}

/// The changed lines, and a few around them.
fn changes(edits: &[Edit], old: &[&str], new: &[&str]) -> String {
    const CONTEXT: usize = 2;
    let mut out = String::new();
    for (at, edit) in edits.iter().enumerate() {
        let near = &edits[at.saturating_sub(CONTEXT)..edits.len().min(at + CONTEXT + 1)];
        let is_near_change = near.iter().any(|edit| !matches!(edit, Edit::Kept(..)));
        match *edit {
            Edit::Removed(line) => out += &format!("- {}\n", old[line]),
            Edit::Added(line) => out += &format!("+ {}\n", new[line]),
            Edit::Kept(_, line) if is_near_change => out += &format!("  {}\n", new[line]),
            Edit::Kept(..) if out.ends_with("  ...\n") => {}
            Edit::Kept(..) => out += "  ...\n",
        }
    }
    out
}
