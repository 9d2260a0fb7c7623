//! The optimiser: passes that turn a function's IR into better IR, one file each.
//!
//! Every pass takes any valid IR and leaves valid IR, so they run alone and in any order.

mod calls;
mod control;
mod dead;
mod loops;
mod memory;
mod passes;
pub mod program;
pub mod rules;
pub mod survey;

use crate::ast::Ast;
use crate::ir::Function;
use crate::toolbox::base::host::parallel;
use crate::toolbox::ir::alias::FileFacts;
use crate::toolbox::ir::verify::verify;
use loops::{edits, nest};
pub use passes::PASSES;
use passes::PIPELINE;
use rules::walk;

pub struct Pass {
    pub name: &'static str,
    /// What it does, in words that can follow its name.
    pub about: &'static str,
    /// Whether a lab's `x = y op z` and the teaching machine can express all that it makes.
    pub is_plain: bool,
    work: Work,
}

#[derive(Clone, Copy)]
enum Work {
    /// Rewrites all the functions together.
    Program(fn(&mut Vec<Function>, &Ast)),
    /// Rewrites a function as a whole.
    Function(fn(&mut Function)),
    /// Changes only how control gets from one place to the next.
    Control(fn(&mut Function)),
    /// Removes the values that nothing in a function reads.
    Sweep(fn(&mut Function)),
    /// Rewrites a function, knowing what the globals are.
    Informed(fn(&mut Function, &Ast)),
    /// Rewrites one instruction at a time. Neighbours of this kind share one walk.
    Rule(walk::Rule),
    /// Rewrites a function's loops, in so many steps. Neighbours of this kind share one survey.
    Loops(&'static [nest::LoopPass]),
    /// Takes part in choosing the machine instructions, or rewrites them.
    Machine(MachinePass),
}

/// These run after the allocator, so their code is in the layer above.
#[derive(Clone, Copy, PartialEq)]
pub enum MachinePass {
    Vectorise,
    Fuse,
    TailCall,
    Peephole,
    Dispatch,
}

impl Pass {
    pub fn works_on_assembly(&self) -> bool {
        matches!(self.work, Work::Machine(_))
    }

    pub fn is(&self, pass: MachinePass) -> bool {
        matches!(self.work, Work::Machine(own) if own == pass)
    }

    pub fn removes_unread_values(&self) -> bool {
        matches!(self.work, Work::Sweep(_))
    }

    /// The control-flow graph lacks the edge that `longjmp` takes. Beside `setjmp` all variables
    /// are in memory, and these passes trust no memory across a call, and move nothing.
    fn suits_setjmp(&self) -> bool {
        matches!(self.work, Work::Rule(_) | Work::Sweep(_) | Work::Control(_))
    }

    fn shares_work_with(&self, next: &Pass) -> bool {
        matches!(
            (self.work, next.work),
            (Work::Rule(_), Work::Rule(_)) | (Work::Loops(_), Work::Loops(_))
        )
    }

    fn rule(&self) -> Option<walk::Rule> {
        match self.work {
            Work::Rule(rule) => Some(rule),
            _ => None,
        }
    }
}

pub fn named(name: &str) -> Option<&'static Pass> {
    PASSES.iter().find(|pass| pass.name == name)
}

/// The pipeline, without the passes that are switched off. The last switch for a pass counts.
pub fn chosen(by_default: bool, switches: &[(&str, bool)]) -> Vec<&'static Pass> {
    let is_on = |name: &str| match switches.iter().rfind(|&&(switch, _)| switch == name) {
        Some(&(_, is_on)) => is_on,
        None => by_default,
    };
    PIPELINE.split_whitespace().filter(|name| is_on(name)).filter_map(named).collect()
}

/// Is shown a function after each pass, with its name. A rule may take several turns, or none.
pub type Watcher<'a> = &'a mut dyn FnMut(&'static str, &Function);

pub fn optimize(
    functions: &mut Vec<Function>,
    ast: &Ast,
    passes: &[&Pass],
    mut watcher: Option<Watcher>,
) {
    let file = FileFacts::new(ast);
    // Between the passes that need the whole program, each function goes its own way.
    for stretch in passes.split_inclusive(|pass| matches!(pass.work, Work::Program(_))) {
        if watcher.is_some() {
            for f in functions.iter_mut() {
                improve(f, file, stretch, &mut watcher);
            }
        } else {
            let improve_all = |batch: Vec<&mut Function>| {
                for f in batch {
                    improve(f, file, stretch, &mut None);
                }
            };
            parallel::in_batches(functions.iter_mut().collect(), parallel::threads(), improve_all);
        }
        if let Some(last) = stretch.last()
            && let Work::Program(run) = last.work
        {
            run(functions, ast);
            for f in functions.iter() {
                show(last, f, &mut watcher);
            }
        }
    }
}

fn show(pass: &Pass, f: &Function, watcher: &mut Option<Watcher>) {
    debug_assert_eq!(verify(f), Ok(()), "after {}", pass.name);
    if let Some(watch) = watcher {
        watch(pass.name, f);
    }
}

fn improve(f: &mut Function, file: FileFacts, passes: &[&Pass], watcher: &mut Option<Watcher>) {
    for group in passes.chunk_by(|pass, next| pass.shares_work_with(next)) {
        let pass = group[0];
        match pass.work {
            _ if f.calls_setjmp && !pass.suits_setjmp() => {}
            Work::Function(run) | Work::Control(run) | Work::Sweep(run) => {
                run(f);
                show(pass, f, watcher);
            }
            Work::Informed(run) => {
                run(f, file.ast);
                show(pass, f, watcher);
            }
            Work::Rule(_) => apply_rules(f, file, group, watcher),
            Work::Loops(_) => work_on_loops(f, file, group, watcher),
            Work::Program(_) | Work::Machine(_) => {}
        }
    }
}

fn work_on_loops(
    f: &mut Function,
    file: FileFacts,
    passes: &[&Pass],
    watcher: &mut Option<Watcher>,
) {
    // The survey serves each step in turn, until one of them changes the function.
    let mut survey = None;
    for pass in passes {
        let Work::Loops(steps) = pass.work else { continue };
        for step in steps {
            let Some(nest) = survey.get_or_insert_with(|| nest::Nest::of(f, file)) else { break };
            let mut edits = edits::Edits::new(f);
            step(nest, &mut edits);
            if !edits.is_empty() {
                edits.apply(f);
                survey = None;
            }
        }
        show(pass, f, watcher);
    }
}

fn apply_rules(f: &mut Function, file: FileFacts, passes: &[&Pass], watcher: &mut Option<Watcher>) {
    let rules: Vec<walk::Rule> = passes.iter().filter_map(|pass| pass.rule()).collect();
    let keep_drafts = watcher.is_some() || cfg!(debug_assertions);
    for draft in walk::apply(f, file, &rules, keep_drafts) {
        let drafted = Function { insts: draft.insts, ..f.clone() };
        show(passes[draft.rule], &drafted, watcher);
    }
}
