//! The ways in which a run can break off, and the message that a fault gets.
//!
//!     a.c:1:33: error: division by zero
//!         1 | int ratio(int a, int b) { return a / b; }
//!           |                                    ^
//!       in ratio at a.c:1
//!       in main at a.c:2

use crate::fault::Fault;
use crate::source::{Error, Pos};
use crate::toolbox::ir::program::Program;
use crate::toolbox::report;
use std::fmt::Write;

/// Boxed, so that the `Result` of every step stays small.
pub type Result<T, E = Box<Stop>> = std::result::Result<T, E>;

/// A place in one of the program's files.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Site {
    pub file: u32,
    pub pos: Pos,
}

pub enum Stop {
    Exit(i32),
    Fault(Fault),
    /// A fault that the program has found itself.
    Abort(String),
    /// `longjmp` has changed the frames, and any built-in function that was running is over.
    Jumped,
}

/// A deeper call stack is shown by this many calls at each end.
const CALLS_SHOWN: usize = 8;

impl Stop {
    #[cold]
    pub fn fault(message: impl Into<Fault>) -> Box<Stop> {
        Box::new(Stop::Fault(message.into()))
    }
}

pub fn fault<T>(message: impl Into<Fault>) -> Result<T> {
    Err(Stop::fault(message))
}

/// Why `BinOp::eval` gave no result.
pub fn trap(divisor: i64) -> Box<Stop> {
    Stop::fault(match divisor {
        0 => "division by zero",
        _ => "overflow: the most negative number is divided by -1",
    })
}

/// `calls` has each running function and the place that it has reached, the innermost first.
pub fn describe(programs: &[Program], message: Fault, calls: &[(&str, Site)]) -> String {
    let unit_of = |site: Site| &programs[site.file as usize].unit;
    let Some(&(_, site)) = calls.first() else {
        return crate::toolbox::base::message::complaint(message);
    };
    let mut text = report::error(unit_of(site), &Error::new(site.pos, message));
    let hidden = CALLS_SHOWN..calls.len().saturating_sub(CALLS_SHOWN);
    for (depth, &(function, site)) in calls.iter().enumerate() {
        if hidden.len() < 2 || !hidden.contains(&depth) {
            let unit = unit_of(site);
            let place = unit.sources.locate(unit.origins.site(site.pos));
            _ = write!(text, "\n  in {function} at {}:{}", place.file, place.line);
        } else if depth == hidden.start {
            _ = write!(text, "\n  ... {} more calls ...", hidden.len());
        }
    }
    text
}
