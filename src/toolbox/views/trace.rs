//! Records what each pass does to each function, as listings in which names stay the same.
//!
//!     gen_ir              fold                dce
//!     t.0 = 2 * 3         t.1 = a + 6         ...
//!     t.1 = a + t.0
//!
//! All the listings of a large program would fill the memory, so only each function's latest is kept.

use crate::toolbox::base::diff::{Edit, diff_between_landmarks};
use crate::toolbox::ir::program::Program;
use crate::toolbox::ir::tac::{naming::Naming, print::Printer};
use crate::toolbox::opt::{self, Pass};
use crate::{ast::GlobalId, ir::Function, source::Pos};
use std::collections::{HashMap, HashSet};

/// How far one function has come.
pub struct Trace {
    /// The first step is `gen_ir`. The others are the passes that changed the listing.
    pub last: Step,
    /// The names in that step.
    pub naming: Naming,
    /// The function as it was last seen. A pass may change it and leave the listing as it is.
    form: Function,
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

/// Optimises `program`, and returns how each of the `wanted` functions ends. On the way, each of
/// their steps but the last goes to `retire`, with the one that follows it.
pub fn trace(
    program: &mut Program,
    passes: &[&Pass],
    wanted: &[GlobalId],
    mut retire: impl FnMut(Step, &Step),
) -> Vec<Trace> {
    let is_wanted: HashSet<&GlobalId> = wanted.iter().collect();
    let mut traces = HashMap::new();
    for f in program.functions.iter().filter(|f| is_wanted.contains(&f.global)) {
        traces.insert(f.global, Trace::new(program, f));
    }
    watch(program, passes, |program, pass, f| {
        if let Some(trace) = traces.get_mut(&f.global)
            && let Some(old) = trace.advance(program, pass, f)
        {
            retire(old, &trace.last);
        }
    });
    wanted.iter().filter_map(|global| traces.remove(global)).collect()
}

/// Runs the passes, and shows each function after each.
fn watch(
    program: &mut Program,
    passes: &[&Pass],
    mut see: impl FnMut(&Program, &'static str, &Function),
) {
    if program.lab.is_none() {
        let mut functions = std::mem::take(&mut program.functions);
        let mut see_now = |pass, f: &Function| see(program, pass, f);
        opt::optimize(&mut functions, &program.ast, passes, Some(&mut see_now));
        program.functions = functions;
        return;
    }
    // A lab's passes borrow the whole program, so nothing can be printed until they are over.
    let mut forms = Vec::new();
    let mut keep = |pass, f: &Function| forms.push((pass, f.clone()));
    opt::program::optimize(program, passes, Some(&mut keep));
    for (pass, f) in forms {
        see(program, pass, &f);
    }
}

impl Trace {
    fn new(program: &Program, f: &Function) -> Trace {
        let naming = Naming::new(program, f);
        let printer = Printer { program, f, naming: &naming };
        let last = Step::new("gen_ir", &printer, printer.listing(), &[]);
        Trace { last, naming, form: f.clone() }
    }

    /// Takes in the function after a pass. If that makes a new step, returns the old one.
    fn advance(&mut self, program: &Program, pass: &'static str, f: &Function) -> Option<Step> {
        if is_same(&self.form, f) {
            return None;
        }
        self.form = f.clone();
        self.naming.update(program, f);
        let printer = Printer { program, f, naming: &self.naming };
        let lines = printer.listing();
        let old = texts(&self.last.lines);
        if old == texts(&lines) {
            return None;
        }
        let step = Step::new(pass, &printer, lines, &old);
        Some(std::mem::replace(&mut self.last, step))
    }
}

impl Step {
    fn new(pass: &'static str, printer: &Printer, lines: Vec<(Pos, String)>, old: &[&str]) -> Step {
        let is_label = |line: &&str| line.ends_with(':');
        let edits = diff_between_landmarks(old, &texts(&lines), is_label);
        let insts = printer.lines().iter().map(|&(at, _)| at).collect();
        Step { pass, lines, f: printer.f.clone(), insts, edits }
    }
}

fn is_same(old: &Function, new: &Function) -> bool {
    let mut switches = old.switches.iter().zip(&new.switches);
    old.insts == new.insts && switches.all(|(a, b)| a.targets == b.targets && a.dense == b.dense)
}

pub fn texts(lines: &[(Pos, String)]) -> Vec<&str> {
    lines.iter().map(|(_, text)| text.as_str()).collect()
}
