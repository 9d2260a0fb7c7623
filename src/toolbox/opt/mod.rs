//! The optimiser: passes that turn a function's IR into better IR, one file each.
//!
//! Every pass takes any valid IR and leaves valid IR, so they run alone and in any order.

mod body;
mod bounds;
mod bytes;
mod choose;
mod common;
mod constants;
mod copies;
mod counter;
mod ctype;
mod cuts;
mod dead;
mod drafts;
mod early;
mod edits;
mod fold;
mod hoist;
mod inline;
mod invert;
mod jumps;
mod keep;
mod lanes;
mod layout;
mod library;
mod narrow;
mod nest;
mod preview;
pub mod program;
mod promote;
mod ranges;
mod rotate;
pub mod select;
mod share;
mod splice;
mod split;
mod stores;
mod strength;
mod stretch;
mod survey;
pub mod tables;
mod tail;
mod thread;
mod trend;
mod unfold;
mod unroll;
mod versioning;
mod versions;
mod votes;
mod walk;
mod weigh;
mod widen;

use crate::ast::Ast;
use crate::ir::Function;
use crate::toolbox::base::parallel;
use crate::toolbox::ir::verify::verify;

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
    /// Rewrites a function's loops. Neighbours of this kind share one survey.
    Loops(nest::LoopPass),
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

pub const PASSES: &[Pass] = &[
    Pass {
        name: "copyprop",
        about: "reads the original instead of a copy",
        is_plain: true,
        work: Work::Rule(copies::propagate),
    },
    Pass {
        name: "constprop",
        about: "puts a variable's known value in its place",
        is_plain: true,
        work: Work::Rule(constants::propagate),
    },
    Pass {
        name: "fold",
        about: "works out what needs no running",
        is_plain: true,
        work: Work::Rule(fold::fold),
    },
    Pass {
        name: "isel",
        about: "lets one instruction do the work of several",
        is_plain: true,
        work: Work::Rule(select::select),
    },
    Pass {
        name: "rotate",
        about: "turns two shifts into one rotation",
        is_plain: false,
        work: Work::Rule(rotate::rotate),
    },
    Pass {
        name: "bytes",
        about: "loads or swaps at once what came byte by byte",
        is_plain: false,
        work: Work::Rule(bytes::gather),
    },
    Pass {
        name: "narrow",
        about: "drops extensions of values known to be small",
        is_plain: false,
        work: Work::Rule(narrow::narrow),
    },
    Pass {
        name: "strength",
        about: "multiplies and divides by constants cheaply",
        is_plain: false,
        work: Work::Rule(strength::reduce),
    },
    Pass {
        name: "cse",
        about: "reuses what has been computed or loaded",
        is_plain: true,
        work: Work::Rule(common::reuse),
    },
    Pass {
        name: "dce",
        about: "removes what cannot run or is never read",
        is_plain: true,
        work: Work::Sweep(dead::remove),
    },
    Pass {
        name: "tail",
        about: "turns a function's last call of itself into a loop",
        is_plain: false,
        work: Work::Informed(tail::make_loop),
    },
    Pass {
        name: "unfold",
        about: "inlines a small recursive function into itself",
        is_plain: false,
        work: Work::Informed(unfold::unfold),
    },
    Pass {
        name: "inline",
        about: "puts a function's body in place of a call",
        is_plain: false,
        work: Work::Program(inline::inline),
    },
    Pass {
        name: "library",
        about: "does the simplest library calls in place",
        is_plain: false,
        work: Work::Informed(library::expand),
    },
    Pass {
        name: "split",
        about: "copies small structs piece by piece",
        is_plain: false,
        work: Work::Function(split::split),
    },
    Pass {
        name: "promote",
        about: "moves slots to registers if no address is needed",
        is_plain: false,
        work: Work::Informed(promote::promote),
    },
    Pass {
        name: "invert",
        about: "tests loops at the bottom",
        is_plain: true,
        work: Work::Function(invert::invert),
    },
    Pass {
        name: "thread",
        about: "jumps past tests whose answers are known",
        is_plain: true,
        work: Work::Function(thread::thread),
    },
    Pass {
        name: "share",
        about: "computes once what both arms of a branch compute",
        is_plain: true,
        work: Work::Function(share::share),
    },
    Pass {
        name: "jumps",
        about: "shortens chains of jumps and drops needless ones",
        is_plain: true,
        work: Work::Control(jumps::simplify),
    },
    Pass {
        name: "ranges",
        about: "tests both ends of a range with one branch",
        is_plain: false,
        work: Work::Function(ranges::join),
    },
    Pass {
        name: "cmov",
        about: "picks between small values without a jump",
        is_plain: false,
        work: Work::Function(choose::choose),
    },
    Pass {
        name: "ctype",
        about: "asks for the tables of characters before a loop",
        is_plain: false,
        work: Work::Loops(ctype::ask_once),
    },
    Pass {
        name: "unroll",
        about: "writes out each round of a short loop",
        is_plain: false,
        work: Work::Loops(unroll::unroll),
    },
    Pass {
        name: "widen",
        about: "keeps an int counter in 64 bits, to index with it",
        is_plain: false,
        work: Work::Loops(widen::widen),
    },
    Pass {
        name: "licm",
        about: "moves out of a loop what never changes in it",
        is_plain: true,
        work: Work::Loops(hoist::hoist),
    },
    Pass {
        name: "keep",
        about: "reads from a register a cell that a loop updates",
        is_plain: false,
        work: Work::Loops(keep::keep),
    },
    Pass {
        name: "version",
        about: "runs a quicker copy of a loop if tests before it pass",
        is_plain: false,
        work: Work::Loops(versioning::version),
    },
    Pass {
        name: "tables",
        about: "jumps through a table for a dense switch",
        is_plain: false,
        work: Work::Control(tables::choose),
    },
    Pass {
        name: "layout",
        about: "moves the code that seldom runs out of the way",
        is_plain: false,
        work: Work::Informed(layout::lay_out),
    },
    Pass {
        name: "vectorise",
        about: "runs several rounds of a simple loop at once",
        is_plain: false,
        work: Work::Machine(MachinePass::Vectorise),
    },
    Pass {
        name: "fuse",
        about: "lets instructions work on memory directly",
        is_plain: true,
        work: Work::Machine(MachinePass::Fuse),
    },
    Pass {
        name: "tailcall",
        about: "jumps to a function that is called last",
        is_plain: false,
        work: Work::Machine(MachinePass::TailCall),
    },
    Pass {
        name: "peephole",
        about: "tidies neighbouring lines of assembly",
        is_plain: true,
        work: Work::Machine(MachinePass::Peephole),
    },
    Pass {
        name: "dispatch",
        about: "copies a jump through a table into each case",
        is_plain: false,
        work: Work::Machine(MachinePass::Dispatch),
    },
];

/// What `-O` runs. A pass may come again, to clean up after others.
const PIPELINE: &str = "\
    invert copyprop constprop fold isel narrow cse dce thread tail jumps share unfold library \
    inline copyprop constprop fold isel narrow cse dce library split promote thread jumps ctype unroll unroll widen \
    copyprop constprop fold isel rotate bytes narrow strength cse dce jumps \
    ranges licm cmov jumps keep version tables layout vectorise fuse tailcall peephole dispatch";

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
    // Between the passes that need the whole program, each function goes its own way.
    for stretch in passes.split_inclusive(|pass| matches!(pass.work, Work::Program(_))) {
        if watcher.is_some() {
            for f in functions.iter_mut() {
                improve(f, ast, stretch, &mut watcher);
            }
        } else {
            let improve_all = |batch: Vec<&mut Function>| {
                for f in batch {
                    improve(f, ast, stretch, &mut None);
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

fn improve(f: &mut Function, ast: &Ast, passes: &[&Pass], watcher: &mut Option<Watcher>) {
    for group in passes.chunk_by(|pass, next| pass.shares_work_with(next)) {
        let pass = group[0];
        match pass.work {
            _ if f.calls_setjmp && !pass.suits_setjmp() => {}
            Work::Function(run) | Work::Control(run) | Work::Sweep(run) => {
                run(f);
                show(pass, f, watcher);
            }
            Work::Informed(run) => {
                run(f, ast);
                show(pass, f, watcher);
            }
            Work::Rule(_) => apply_rules(f, group, watcher),
            Work::Loops(_) => work_on_loops(f, ast, group, watcher),
            Work::Program(_) | Work::Machine(_) => {}
        }
    }
}

fn work_on_loops(f: &mut Function, ast: &Ast, passes: &[&Pass], watcher: &mut Option<Watcher>) {
    let mut nest = nest::Nest::of(f, ast);
    for (turn, pass) in (1..).zip(passes) {
        let mut edits = edits::Edits::new(f);
        if let (Work::Loops(run), Some(nest)) = (pass.work, &nest) {
            run(nest, &mut edits);
        }
        if !edits.is_empty() {
            edits.apply(f);
            nest = if turn < passes.len() { nest::Nest::of(f, ast) } else { None };
        }
        show(pass, f, watcher);
    }
}

fn apply_rules(f: &mut Function, passes: &[&Pass], watcher: &mut Option<Watcher>) {
    let rules: Vec<walk::Rule> = passes.iter().filter_map(|pass| pass.rule()).collect();
    let keep_drafts = watcher.is_some() || cfg!(debug_assertions);
    for draft in walk::apply(f, &rules, keep_drafts) {
        let drafted = Function { insts: draft.insts, ..f.clone() };
        show(passes[draft.rule], &drafted, watcher);
    }
}
