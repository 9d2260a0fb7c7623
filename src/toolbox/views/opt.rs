//! `minic opt`: the IR after the passes.
//!
//!     t.0 = 2 * 3
//!     t.1 = a + t.0           t.0 = a + 6

use crate::toolbox::opt::{self, Pass};
use crate::toolbox::{commands::*, complaint, options::Options, program::Program, tac};
use crate::toolbox::{diff::Edit, trace::*};

pub const COMMAND: Subcommand = Subcommand {
    name: "opt",
    flags: &["--function=", "--passes=", "--trace"],
    help: "show the optimised IR

  minic opt 'int f(int a) { return a * (2 + 3) + 0; }'

  --function NAME   show only this function
  --passes A,B      run just these passes, in this order
  --trace           show what each pass changed, as a diff
  -fno-NAME         leave one pass out",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let mut program = Program::unoptimized(options)?;
    let passes = passes(&program, options)?;
    if options.value("--trace").is_some() {
        let wanted: Vec<_> = program.shown(options)?.iter().map(|f| f.global).collect();
        let traces = trace(&mut program, &passes, &wanted);
        let story = |trace: &Trace| story(&program, trace);
        return deliver(options, traces.iter().map(story).collect::<Vec<_>>().join("\n"));
    }
    program.optimize(&passes, None);
    deliver(options, tac::text(&program, &program.shown(options)?))
}

fn passes(program: &Program, options: &Options) -> Result<Vec<&'static Pass>, String> {
    let Some(list) = options.value("--passes") else {
        return Ok(program.passes(options, true));
    };
    let unknown = |name| {
        let known: Vec<&str> = opt::PASSES.iter().map(|pass| pass.name).collect();
        complaint(format!("there is no pass '{name}'; the passes are {}", known.join(", ")))
    };
    let names = list.split(',').map(str::trim).filter(|name| !name.is_empty());
    names.map(|name| opt::named(name).ok_or_else(|| unknown(name))).collect()
}

/// A function as it starts, each change to it, and the function as it ends.
fn story(program: &Program, Trace { global, steps, .. }: &Trace) -> String {
    let name = program.symbol(*global);
    let whole = |title: &str, step: &Step| {
        let lines: String = step.lines.iter().map(|(_, text)| format!("  {text}\n")).collect();
        format!("== {name}: {title} ==\n{lines}")
    };
    let mut parts = vec![whole("before", &steps[0])];
    for [old, new] in steps.array_windows() {
        parts.push(format!("== {name}: {} ==\n{}", new.pass, changes(old, new)));
    }
    parts.push(if program.functions.iter().any(|f| f.global == *global) {
        whole("after", &steps[steps.len() - 1])
    } else {
        format!("== {name}: after ==\n  # gone, since every call to it was inlined\n")
    });
    parts.join("\n")
}

/// The changed lines, and a few around them.
fn changes(old: &Step, new: &Step) -> String {
    const CONTEXT: usize = 2;
    let mut out = String::new();
    for (at, edit) in new.edits.iter().enumerate() {
        let near = new.edits[at.saturating_sub(CONTEXT)..=at].iter();
        let mut near = near.chain(new.edits[at..].iter().take(CONTEXT + 1));
        out += &match *edit {
            Edit::Removed(line) => format!("- {}\n", old.lines[line].1),
            Edit::Added(line) => format!("+ {}\n", new.lines[line].1),
            Edit::Kept(_, line) if near.any(|edit| !matches!(edit, Edit::Kept(..))) => {
                format!("  {}\n", new.lines[line].1)
            }
            Edit::Kept(..) if out.ends_with("  ...\n") => continue,
            Edit::Kept(..) => "  ...\n".into(),
        };
    }
    out
}
