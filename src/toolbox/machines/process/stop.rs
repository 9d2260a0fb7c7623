//! The ways in which a run can break off, and the message that a fault gets.
//!
//!     a.c:1:33: error: division by zero
//!         1 | int ratio(int a, int b) { return a / b; }
//!           |                                    ^
//!       in ratio at a.c:1
//!       in main at a.c:2

use super::origin::Origin;
use crate::source::{Error, Pos};
use crate::toolbox::ir::program::Program;
use crate::toolbox::report;
use std::collections::BTreeMap;
use std::fmt::Write;

/// Boxed, so that the `Result` of every step stays small.
pub type Result<T, E = Box<Stop>> = std::result::Result<T, E>;

/// A place in one of the program's files.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub file: u32,
    pub pos: Pos,
}

impl Site {
    /// The file and the line, as the user knows them.
    pub fn line(self, programs: &[Program]) -> String {
        let unit = &programs[self.file as usize].unit;
        let place = unit.sources.locate(unit.origins.site(self.pos));
        format!("{}:{}", place.file, place.line)
    }
}

/// What has gone wrong at the place that the program has reached.
pub struct Finding {
    pub message: String,
    /// The other places that have a part in it.
    notes: Vec<(Site, String)>,
    help: Option<&'static str>,
    /// For an unset value. The message is completed from it.
    origin: Option<Origin>,
    /// For an access outside an object, so that a machine which knows the types can reword it.
    pub outside: Option<Outside>,
    /// What to say of each call's arguments, by its depth from the innermost.
    pub arguments: BTreeMap<usize, String>,
}

pub struct Outside {
    pub verb: String,
    pub name: String,
    pub offset: i64,
    pub size: i64,
}

impl<T: Into<String>> From<T> for Finding {
    fn from(message: T) -> Finding {
        Finding {
            message: message.into(),
            notes: Vec::new(),
            help: None,
            origin: None,
            outside: None,
            arguments: BTreeMap::new(),
        }
    }
}

impl Finding {
    pub fn note(mut self, site: Site, text: impl Into<String>) -> Finding {
        self.notes.push((site, text.into()));
        self
    }

    /// The first hint that it is given stays, as the one from closest to the fault.
    pub fn help(self, text: &'static str) -> Finding {
        Finding { help: self.help.or(Some(text)), ..self }
    }
}

pub enum Stop {
    Exit(i32),
    Fault(Finding),
    /// The program has sent itself a deadly signal, as `abort` does.
    Signal(i32, String),
    /// `longjmp` has changed the frames, and any built-in function that was running is over.
    Jumped,
}

/// A deeper call stack is shown by this many calls at each end.
pub const CALLS_SHOWN: usize = 8;

impl Stop {
    #[cold]
    pub fn fault(finding: impl Into<Finding>) -> Box<Stop> {
        Box::new(Stop::Fault(finding.into()))
    }

    #[cold]
    pub fn unset(user: &str, origin: Origin) -> Box<Stop> {
        let finding = Finding::from(format!("unset value: {user} depends on"));
        Stop::fault(Finding { origin: Some(origin), ..finding })
    }

    pub fn help(self: Box<Stop>, text: &'static str) -> Box<Stop> {
        match *self {
            Stop::Fault(finding) => Stop::fault(finding.help(text)),
            _ => self,
        }
    }

    /// Adds some words to a message, unless its end is still to come.
    pub fn add(mut self: Box<Stop>, words: &str) -> Box<Stop> {
        if let Stop::Fault(Finding { message, origin: None, .. }) = &mut *self {
            *message += words;
        }
        self
    }

    /// Names the built-in function in which a fault arose, unless it is one of minic's own.
    pub fn blame(mut self: Box<Stop>, name: &str) -> Box<Stop> {
        let name = super::library::plain_name(name);
        if let Stop::Fault(finding) = &mut *self
            && !name.contains('.')
        {
            finding.outside = None;
            finding.message.insert_str(0, &format!("{name}: "));
        }
        self
    }
}

pub fn fault<T>(finding: impl Into<Finding>) -> Result<T> {
    Err(Stop::fault(finding))
}

/// Why `BinOp::eval` gave no result.
pub fn trap(divisor: i64) -> Box<Stop> {
    Stop::fault(match divisor {
        0 => "division by zero",
        _ => "overflow: the most negative number is divided by -1",
    })
}

/// `calls` has each running function and the place that it has reached, the innermost first.
pub fn describe(
    programs: &[Program],
    severity: &str,
    mut finding: Finding,
    calls: &[(&str, Site)],
) -> String {
    let Some(&(_, site)) = calls.first() else {
        return crate::toolbox::base::message::complaint(&finding.message);
    };
    if let Some(origin) = finding.origin {
        finding = origin.explain(programs, finding, site);
    }
    let mut text = show(programs, site, severity, &finding.message);
    if let Some(help) = finding.help {
        text += &report::help(&programs[site.file as usize].unit, help);
    }
    text += &call_stack(programs, calls, &finding.arguments);
    for (site, note) in &finding.notes {
        _ = write!(text, "\n{}", show(programs, *site, "note", note));
    }
    text
}

/// A message, and the line that it is about.
pub fn show(programs: &[Program], site: Site, severity: &str, message: &str) -> String {
    let unit = &programs[site.file as usize].unit;
    report::render(unit, severity, &Error::new(site.pos, message))
}

fn call_stack(
    programs: &[Program],
    calls: &[(&str, Site)],
    arguments: &BTreeMap<usize, String>,
) -> String {
    let mut text = String::new();
    let hidden = CALLS_SHOWN..calls.len().saturating_sub(CALLS_SHOWN);
    for (depth, &(function, site)) in calls.iter().enumerate() {
        if hidden.len() < 2 || !hidden.contains(&depth) {
            _ = write!(text, "\n  in {function} at {}", site.line(programs));
            text += arguments.get(&depth).map_or("", String::as_str);
        } else if depth == hidden.start {
            _ = write!(text, "\n  ... {} more calls ...", hidden.len());
        }
    }
    text
}
