//! The signals that a program sends to itself. One from outside acts on minic, and calls no handler.
//!
//!     signal(SIGINT, on_stop); raise(SIGINT)        calls on_stop(2)

use super::{Controlling, Family, call_back, errno::EINVAL};
use crate::toolbox::machines::process::stop::{Result, Stop, fault};
use crate::toolbox::machines::process::{Process, Processor};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// What a shell reports for a native program whose reader has gone.
const BROKEN_PIPE: i32 = 141;

const SIG_ERR: i64 = -1;
const SIG_DFL: i64 = 0;
const SIG_IGN: i64 = 1;

// Linux's numbers, which the program's headers have.
const SIGABRT: i32 = 6;
const SIGKILL: i32 = 9;
const SIGPIPE: i32 = 13;
const SIGSTOP: i32 = 19;
/// SIGCHLD, SIGCONT, SIGURG and SIGWINCH.
const HARMLESS: [i32; 4] = [17, 18, 23, 28];
/// SIGSTOP, and the three by which a terminal stops a job.
const SUSPENDING: RangeInclusive<i32> = SIGSTOP..=22;

pub const FUNCTIONS: Family = &[
    ("signal", |m| signal(m, false)),
    // Under a strict standard, glibc's header gives `signal` this name and its older meaning.
    ("__sysv_signal", |m| signal(m, true)),
];

pub const CONTROLLING: Family<Controlling> = &[("raise", raise)];

#[derive(Clone, Copy, Default)]
struct Action {
    /// `SIG_DFL`, `SIG_IGN` or a function's address.
    handler: i64,
    is_for_once: bool,
}

#[derive(Default)]
pub struct Signals {
    actions: BTreeMap<i32, Action>,
    /// A bit for each signal whose handler is running. If it comes again, it has to wait.
    pub blocked: u64,
    waiting: u64,
}

impl Signals {
    fn action(&self, number: i32) -> Action {
        self.actions.get(&number).copied().unwrap_or_default()
    }
}

/// glibc keeps 32 and 33 for its threads.
fn is_signal(number: i32) -> bool {
    matches!(number, 1..=31 | 34..=64)
}

fn signal(m: &mut Process, is_for_once: bool) -> Result<i64> {
    let number = m.int(0);
    let handler = m.word(1);
    if !is_signal(number) || matches!(number, SIGKILL | SIGSTOP) || handler == SIG_ERR {
        return m.fail(EINVAL, SIG_ERR);
    }
    if !matches!(handler, SIG_DFL | SIG_IGN) {
        m.function_at(handler)?;
    }
    let old = m.library.signals.actions.insert(number, Action { handler, is_for_once });
    Ok(old.unwrap_or_default().handler)
}

fn raise(cpu: &mut dyn Processor) -> Result<i64> {
    match cpu.process().int(0) {
        0 => {}
        number if is_signal(number) => send(cpu, number)?,
        _ => return cpu.process().fail(EINVAL, -1),
    }
    Ok(0)
}

fn send(cpu: &mut dyn Processor, number: i32) -> Result<()> {
    let bit = 1 << (number - 1);
    cpu.process().library.signals.waiting |= bit;
    loop {
        let signals = &mut cpu.process().library.signals;
        if signals.waiting & !signals.blocked & bit == 0 {
            return Ok(());
        }
        signals.waiting &= !bit;
        act(cpu, number, bit)?;
    }
}

fn act(cpu: &mut dyn Processor, number: i32, bit: u64) -> Result<()> {
    let signals = &mut cpu.process().library.signals;
    let action = signals.action(number);
    match action.handler {
        SIG_IGN => return Ok(()),
        SIG_DFL => return act_by_default(number),
        _ if action.is_for_once => _ = signals.actions.remove(&number),
        _ => signals.blocked |= bit,
    }
    let handler = cpu.process().function_at(action.handler)?;
    call_back(cpu, handler, &[number.into()])?;
    cpu.process().library.signals.blocked &= !bit;
    Ok(())
}

fn act_by_default(number: i32) -> Result<()> {
    if HARMLESS.contains(&number) {
        return Ok(());
    }
    if SUSPENDING.contains(&number) {
        return fault(format!("suspending the program by signal {number} is not supported"));
    }
    Err(Stop::Signal(number, format!("the program was ended by signal {number}")).into())
}

/// A handler gets its turn, but the program ends even if that returns.
pub fn abort(cpu: &mut dyn Processor, message: String) -> Result<i64> {
    if cpu.process().library.signals.action(SIGABRT).handler != SIG_DFL {
        send(cpu, SIGABRT)?;
    }
    Err(Stop::Signal(SIGABRT, message).into())
}

/// A write has found its reader gone. Returns only if the program wants to be told by `errno`.
pub fn broken_pipe(m: &Process) -> Result<()> {
    match m.library.signals.action(SIGPIPE).handler {
        SIG_DFL => Err(Stop::Exit(BROKEN_PIPE).into()),
        SIG_IGN => Ok(()),
        _ => fault("the pipe is broken, and calling a handler for SIGPIPE is not supported"),
    }
}
