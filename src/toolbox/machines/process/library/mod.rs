//! The C library that the interpreter has built in, one family a file.
//!
//! A built-in function finds its arguments where the ABI has put them, and reaches the program's
//! memory through the same checks as the program itself.
//!
//!     ("strlen", |m| Ok(m.string(0)?.len() as i64))

pub mod answer;
mod atomic;
pub mod bounds;
mod calendar;
mod control;
mod ctype;
mod date;
mod descriptor;
mod digits;
mod errno;
mod exact;
mod heap;
mod math;
mod numerals;
mod position;
mod printf;
mod random;
pub mod results;
pub mod scanf;
mod signal;
mod special;
mod stdio;
mod stdlib;
mod stream;
mod strftime;
mod string;
mod time;
mod unix;
mod varargs;
mod zone;

use super::address::count;
use super::object::Kind;
use super::origin::Origin;
use super::stop::Stop;
use super::stop::{Finding, Result};
use crate::abi::{INTEGER_ARGUMENTS, RAX, Register, XMM0};
use crate::arith::Width;
use crate::ast::GlobalId;
use crate::toolbox::machines::process::{self, Process, Processor, too_deep};
use std::cell::Cell;
use std::collections::BTreeMap;

pub use control::exit;

/// These return their result's bits, be they an integer, a pointer or a floating-point number.
type Plain = fn(&mut Process) -> Result<i64>;
type Controlling = fn(&mut dyn Processor) -> Result<i64>;

#[derive(Clone, Copy)]
pub enum Builtin {
    Plain(Plain),
    /// One that may call the program's own functions, or leave them.
    Controlling(Controlling),
}

/// Each function, under all its names.
type Family<F = Plain> = &'static [(&'static str, F)];

const CONTROLLING: &[Family<Controlling>] =
    &[control::CONTROLLING, signal::CONTROLLING, stdlib::CONTROLLING];

/// Where two have the same name, the first counts.
pub const FAMILIES: &[Family] = &[
    control::FUNCTIONS,
    signal::FUNCTIONS,
    time::FUNCTIONS,
    calendar::FUNCTIONS,
    strftime::FUNCTIONS,
    errno::FUNCTIONS,
    heap::FUNCTIONS,
    string::FUNCTIONS,
    stdio::FUNCTIONS,
    position::FUNCTIONS,
    unix::FUNCTIONS,
    printf::FUNCTIONS,
    scanf::FUNCTIONS,
    numerals::FUNCTIONS,
    ctype::FUNCTIONS,
    exact::FUNCTIONS,
    exact::LONG,
    math::PLAIN,
    math::SPECIAL,
    math::FUNCTIONS,
    stdlib::FUNCTIONS,
    random::FUNCTIONS,
    answer::FUNCTIONS,
    atomic::FUNCTIONS,
    bounds::FUNCTIONS,
];

#[derive(Default)]
pub struct Library {
    /// The addresses of the library's own variables.
    statics: BTreeMap<&'static str, i64>,
    zone_names: BTreeMap<Vec<u8>, i64>,
    pub environment: i64,
    /// The address of the running function's stack arguments.
    pub arguments: i64,
    /// How many of the program's calls are running outside it.
    pub depth: usize,
    /// What it has to warn of, once it has returned.
    warning: Option<Finding>,
    /// A register in which it has found an unset argument.
    unset: Cell<Option<(Register, Origin)>>,
    at_exit: Vec<GlobalId>,
    /// Whether the program has come to an orderly end, by `exit` or by leaving `main`.
    pub has_exited: bool,
    signals: signal::Signals,
    fences: Vec<bounds::Fence>,
    slept: std::time::Duration,
    random: Option<random::Random>,
    descriptors: Vec<descriptor::Descriptor>,
    streams: BTreeMap<i64, stream::Stream>,
    stdin: i64,
    stdout: i64,
    stderr: i64,
    /// How many built-in functions are waiting for a function of the program's.
    nesting: usize,
}

/// A function that the library calls back does run on the interpreter's own stack.
const MOST_NESTING: usize = 200;

/// The system's headers rename `scanf` and `strtol` behind the program's back.
pub fn plain_name(symbol: &str) -> &str {
    symbol.trim_start_matches("__isoc99_").trim_start_matches("__isoc23_")
}

pub fn find(symbol: &str) -> Option<Builtin> {
    find_exactly(symbol).or_else(|| find_exactly(plain_name(symbol)))
}

fn find_exactly(name: &str) -> Option<Builtin> {
    let plain = find_among(FAMILIES, name).map(Builtin::Plain);
    plain.or_else(|| find_among(CONTROLLING, name).map(Builtin::Controlling))
}

fn find_among<F: Copy>(families: &[Family<F>], name: &str) -> Option<F> {
    let mut all = families.iter().copied().flatten();
    all.find(|(names, _)| names.split(' ').any(|known| known == name)).map(|&(_, found)| found)
}

/// The caller has put the arguments in place, and has said in `memory.now` where it is.
pub fn call_builtin(cpu: &mut dyn Processor, name: &str, builtin: Builtin) -> Result<()> {
    let Library { nesting, depth, .. } = cpu.process().library;
    let site = cpu.process().memory.now;
    let result = match builtin {
        Builtin::Plain(run) => run(cpu.process()),
        Builtin::Controlling(run) => run(cpu),
    };
    if let Some(finding) = cpu.process().library.warning.take() {
        process::warn(cpu, site, finding);
    }
    let m = cpu.process();
    // Whatever else has gone wrong may only follow from this.
    if let Some((register, origin)) = m.library.unset.take() {
        let user = format!("the argument in {}", register.name(Width::I64));
        return Err(Stop::unset(&user, origin).blame(name));
    }
    let result = match result {
        Ok(result) => result,
        // The fault is that of a function which it has called back.
        Err(stop) if m.library.nesting != nesting => return Err(stop),
        Err(stop) => return Err(stop.blame(name)),
    };
    // minic's own functions, whose names have a dot, come between a fence and its call.
    if !m.library.fences.is_empty() && !name.contains('.') {
        while m.library.fences.pop_if(|fence| fence.depth >= depth).is_some() {}
    }
    // The caller knows the result's type, and looks in the right one.
    m.places[RAX.0 as usize] = result.into();
    m.places[XMM0.0 as usize] = result.into();
    Ok(())
}

/// After a fault `nesting` stays raised, which says that the fault was not the library's.
fn call_back(cpu: &mut dyn Processor, function: GlobalId, arguments: &[i64]) -> Result<i64> {
    let library = &mut cpu.process().library;
    if library.nesting == MOST_NESTING {
        return Err(too_deep(library.depth));
    }
    library.nesting += 1;
    let result = cpu.invoke(function, arguments)?;
    cpu.process().library.nesting -= 1;
    Ok(result)
}

impl Process<'_> {
    fn warn(&mut self, finding: Finding) {
        self.library.warning.get_or_insert(finding);
    }

    /// The first value of one of the library's variables, all of which are pointers.
    pub fn library_variable(&self, name: &str) -> Option<i64> {
        match name {
            "environ" | "__environ" => Some(self.library.environment),
            "stdin" => Some(self.stdin()),
            "stdout" => Some(self.stdout()),
            "stderr" => Some(self.stderr()),
            _ => None,
        }
    }

    /// An argument. If it is unset, that is reported when the function is over.
    fn argument(&self, register: Register, width: Width) -> u128 {
        let value = self.places[register.0 as usize].within(width);
        if value.unset != 0 && self.library.unset.get().is_none() {
            self.library.unset.set(Some((register, value.origin)));
        }
        value.bits
    }

    /// The integer or pointer argument with this index.
    fn integer(&self, index: usize, width: Width) -> i64 {
        width.extend(self.argument(INTEGER_ARGUMENTS[index], width) as i64, true)
    }

    fn word(&self, index: usize) -> i64 {
        self.integer(index, Width::I64)
    }

    fn int(&self, index: usize) -> i32 {
        self.integer(index, Width::I32) as i32
    }

    fn size(&self, index: usize) -> usize {
        count(self.word(index) as u64)
    }

    fn string(&self, index: usize) -> Result<&[u8]> {
        self.text(self.word(index), usize::MAX)
    }

    /// The address of something that the library keeps, made when it is first wanted.
    fn keep(
        &mut self,
        name: &'static str,
        first: impl FnOnce(&mut Self) -> Result<Vec<u8>>,
    ) -> Result<i64> {
        if let Some(&address) = self.library.statics.get(name) {
            return Ok(address);
        }
        let bytes = first(self)?;
        let address = self.memory.allocate(Kind::Global, name.as_bytes(), bytes.len() as u64)?;
        self.memory.initialise(address, &bytes);
        self.library.statics.insert(name, address);
        Ok(address)
    }
}
