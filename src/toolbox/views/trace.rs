//! Records what each pass does to each function, as listings in which names stay the same.
//!
//!     gen_ir              fold                dce
//!     t.0 = 2 * 3         t.1 = a + 6         ...
//!     t.1 = a + t.0

use crate::toolbox::base::diff::{Edit, diff_between_landmarks};
use crate::toolbox::ir::program::Program;
use crate::toolbox::ir::tac::{naming::Naming, print::Printer};
use crate::toolbox::opt::Pass;
use crate::toolbox::opt::program::optimize;
use crate::{ast::GlobalId, ir::Function, source::Pos};
use std::collections::HashMap;

/// The history of one function.
pub struct Trace {
    pub global: GlobalId,
    /// The first step is `gen_ir`. The others are the passes that changed the listing.
    pub steps: Vec<Step>,
    /// The names in the last step.
    pub naming: Naming,
}

pub struct Step {
    pub pass: &'static str,
    /// The whole listing after the pass, each line with the place that it comes from.
    pub lines: Vec<(Pos, String)>,
    pub f: Function,
    /// The instruction on each line, after the heading and the slots.
    pub insts: Vec<usize>,
    /// How to get there from the step before. In the first step, all lines are added.
    pub edits: Vec<Edit>,
}

/// Optimises `program`, and returns the history of each of the `wanted` functions.
pub fn trace(program: &mut Program, passes: &[&Pass], wanted: &[GlobalId]) -> Vec<Trace> {
    let mut forms: HashMap<GlobalId, Vec<(&'static str, Function)>> =
        wanted.iter().map(|&global| (global, Vec::new())).collect();
    let mut record = |pass: &'static str, f: &Function| {
        if let Some(forms) = forms.get_mut(&f.global)
            && forms.last().is_none_or(|(_, last)| !is_same(last, f))
        {
            forms.push((pass, f.clone()));
        }
    };
    for f in &program.functions {
        record("gen_ir", f);
    }
    optimize(program, passes, Some(&mut record));
    let mut traces = Vec::new();
    for &global in wanted {
        let forms = forms.remove(&global).unwrap_or_default();
        traces.push(history(program, global, forms));
    }
    traces
}

fn is_same(old: &Function, new: &Function) -> bool {
    let mut switches = old.switches.iter().zip(&new.switches);
    old.insts == new.insts && switches.all(|(a, b)| a.targets == b.targets && a.dense == b.dense)
}

fn history(program: &Program, global: GlobalId, forms: Vec<(&'static str, Function)>) -> Trace {
    let mut naming = Naming::default();
    let mut steps: Vec<Step> = Vec::new();
    for (pass, f) in forms {
        naming.update(program, &f);
        let printer = Printer { program, f: &f, naming: &naming };
        let lines = printer.listing();
        let old = steps.last().map(|step| texts(&step.lines)).unwrap_or_default();
        let new = texts(&lines);
        if steps.is_empty() || old != new {
            let is_label = |line: &&str| line.ends_with(':');
            let edits = diff_between_landmarks(&old, &new, is_label);
            let insts = printer.lines().into_iter().map(|(at, _)| at).collect();
            steps.push(Step { pass, lines, f, insts, edits });
        }
    }
    Trace { global, steps, naming }
}

pub fn texts(lines: &[(Pos, String)]) -> Vec<&str> {
    lines.iter().map(|(_, text)| text.as_str()).collect()
}
