//! `minic opt`: the IR after the passes.
//!
//!     t.0 = 2 * 3
//!     t.1 = a + t.0           t.0 = a + 6

use super::trace::*;
use crate::toolbox::base::diff::*;
use crate::toolbox::base::message::complaint;
use crate::toolbox::cli::commands::*;
use crate::toolbox::cli::options::Options;
use crate::toolbox::ir::program::Program;
use crate::toolbox::ir::tac;
use crate::toolbox::opt::{self, Pass};
use crate::toolbox::views::assembly;
use crate::toolbox::views::assembly::Assembly;
use crate::toolbox::views::study::Study;
use std::collections::HashMap;

pub const COMMAND: Subcommand = Subcommand {
    name: "opt",
    flags: &["--function=", "--passes=", "--trace"],
    help: "show the optimised IR

  minic opt 'int f(int a) { return a * (2 + 3) + 0; }'

  --function NAME   show only this function
  --passes A,B      run just these passes, in this order
  --trace           show what each pass changed, as a diff
  -fno-NAME         leave one pass out

An unknown name after --passes lists all the passes.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let mut program = crate::toolbox::cli::load::unoptimized(options)?;
    let passes = passes(&program, options)?;
    if options.value("--trace").is_some() {
        let wanted: Vec<_> =
            program.shown(options.value("--function"))?.iter().map(|f| f.global).collect();
        let traces = trace(&mut program, &passes, &wanted);
        let by_global: HashMap<_, _> = program.functions.iter().map(|f| (f.global, f)).collect();
        let story = |trace: Trace| {
            let (name, f) = (program.symbol(trace.global), by_global.get(&trace.global));
            let mut parts = story(name, &trace.steps, f.is_some());
            // A lab is not about x86.
            if let Some(f) = f.filter(|f| program.lab_of(f).is_none()) {
                let study = Study::new(&program, f, trace.naming, options.registers());
                parts.extend(epilogue(name, &assembly::history(&study, &passes)));
            }
            parts
        };
        return deliver(
            options,
            &program.unit,
            traces.into_iter().flat_map(story).collect::<Vec<_>>().join("\n"),
        );
    }
    opt::program::optimize(&mut program, &passes, None);
    deliver(
        options,
        &program.unit,
        tac::text(&program, &program.shown(options.value("--function"))?),
    )
}

fn passes(program: &Program, options: &Options) -> Result<Vec<&'static Pass>, String> {
    let Some(list) = options.value("--passes") else {
        return Ok(crate::toolbox::cli::load::passes(program, options, true));
    };
    let unknown = |name| {
        let line = |pass: &Pass| format!("\n  {:10} {}", pass.name, pass.about);
        let known: String = opt::PASSES.iter().map(line).collect();
        complaint(format!("there is no pass '{name}'; the passes are:{known}"))
    };
    let names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
    names.map(|name| opt::named(name).ok_or_else(|| unknown(name))).collect()
}

/// A function as it starts, each change to it, and the function as it ends.
fn story(name: &str, steps: &[Step], is_kept: bool) -> Vec<String> {
    let whole = |title: &str, step: &Step| {
        let lines: String = step.lines.iter().map(|(_, text)| format!("  {text}\n")).collect();
        format!("== {name}: {title} ==\n{lines}")
    };
    let mut parts = vec![whole("before", &steps[0])];
    for [old, new] in steps.array_windows() {
        let changes = changes(&new.edits, &texts(&old.lines), &texts(&new.lines));
        parts.push(format!("== {name}: {} ==\n{changes}", new.pass));
    }
    parts.push(if is_kept {
        whole("after", &steps[steps.len() - 1])
    } else {
        format!("== {name}: after ==\n  # gone, since every call to it was inlined\n")
    });
    parts
}

/// What the last passes do, once the function has become assembly.
fn epilogue(name: &str, history: &[(&str, Assembly)]) -> Vec<String> {
    let part = |[(_, old), (pass, new)]: &[(&str, Assembly); 2]| {
        let changes = changes(&old.edits(new), &old.texts(), &new.texts());
        format!("== {name}, in assembly: {pass} ==\n{changes}")
    };
    history.array_windows().map(part).collect()
}

/// The changed lines, and a few around them.
fn changes(edits: &[Edit], old: &[&str], new: &[&str]) -> String {
    const CONTEXT: usize = 2;
    let mut out = String::new();
    for (at, edit) in edits.iter().enumerate() {
        let near = edits[at.saturating_sub(CONTEXT)..=at].iter();
        let mut near = near.chain(edits[at..].iter().take(CONTEXT + 1));
        out += &match *edit {
            Edit::Removed(line) => format!("- {}\n", old[line]),
            Edit::Added(line) => format!("+ {}\n", new[line]),
            Edit::Kept(_, line) if near.any(|edit| !matches!(edit, Edit::Kept(..))) => {
                format!("  {}\n", new[line])
            }
            Edit::Kept(..) if out.ends_with("  ...\n") => continue,
            Edit::Kept(..) => "  ...\n".into(),
        };
    }
    out
}
