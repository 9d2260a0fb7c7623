//! The table of all the passes, and the order in which `-O` runs them.

use super::calls::{inline, library, tail};
use super::control::{choose, jumps, layout, ranges, share, tables, thread};
use super::dead;
use super::loops::{calls, hoist, invert, keep, unroll, versioning, widen};
use super::memory::{promote, webs};
use super::rules::{bytes, common, constants, copies, fold, narrow, rotate, select, strength};
use super::{MachinePass, Pass, Work};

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
        about: "loads, stores or swaps at once what went byte by byte",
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
        name: "unroll",
        about: "writes out each round of a short loop",
        is_plain: false,
        work: Work::Loops(&[unroll::unroll]),
    },
    Pass {
        name: "widen",
        about: "indexes with one 64-bit counter, for an int or for pointers",
        is_plain: false,
        work: Work::Loops(&[widen::widen]),
    },
    Pass {
        name: "licm",
        about: "moves out of a loop what never changes in it",
        is_plain: true,
        work: Work::Loops(&[calls::hoist_calls, hoist::hoist]),
    },
    Pass {
        name: "keep",
        about: "reads from a register what a loop has just stored",
        is_plain: false,
        work: Work::Loops(&[keep::keep]),
    },
    Pass {
        name: "version",
        about: "runs a quicker copy of a loop if tests before it pass",
        is_plain: false,
        work: Work::Loops(&[versioning::version]),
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
        work: Work::Informed(layout::guess_odds),
    },
    Pass {
        name: "webs",
        about: "lets a variable change its home in a crowded block",
        is_plain: false,
        work: Work::Function(webs::split_webs),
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
pub const PIPELINE: &str = "\
    invert copyprop constprop fold isel narrow cse dce thread tail jumps share library \
    inline unroll unroll copyprop constprop fold isel narrow cse dce \
    library promote thread jumps invert jumps unroll unroll widen \
    copyprop constprop fold isel rotate bytes narrow strength cse dce jumps \
    ranges licm cmov jumps licm keep version tables layout webs \
    vectorise fuse tailcall peephole dispatch";
