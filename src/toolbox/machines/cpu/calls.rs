//! Calls and returns. The processor only pushes and pops an address. Beside that, a `Frame` notes
//! each call, so that a return can be checked and a report can say how the program came there.

use super::instruction::{Operand, Row, row};
use super::load::{Note, OUTSIDE};
use super::often::often;
use super::state::Cpu;
use super::word::Word;
use crate::abi::{R12, R13, R14, R15, RBP, RBX, RSP, Register};
use crate::arith::Width;
use crate::toolbox::machines::process::misuse::bytes;
use crate::toolbox::machines::process::stop::{Finding, Result, Stop};

const RETURN_HELP: &str =
    "undo each push and each 'sub rsp' before 'ret'; 'leave' does that for a frame";

const SAVED_HELP: &str =
    "rbx, rbp and r12 to r15 are the caller's; push one before using it, and pop it last";

/// Those that a function must leave as it found them, beside rsp.
pub const SAVED: [Register; 6] = [RBX, RBP, R12, R13, R14, R15];

pub const ROWS: &[Row] = &[
    often!(single, "call", "rmi", &[8], |cpu, to, _, _| call(cpu, to)),
    row("ret", " i2", &[8], |cpu, step| cpu.come_back(step.operands[0].value)),
];

pub struct Frame {
    /// The index of the step to which it returns.
    pub back: usize,
    /// Where its return address lies.
    pub entry: i64,
    /// Tells it from every other call.
    pub serial: i64,
    /// What the `SAVED` registers held at the call, and who had written them.
    pub saved: [Word; 6],
    writers: [u32; 6],
}

#[inline(always)]
fn call(cpu: &mut Cpu, to: Operand) -> Result<()> {
    let callee = cpu.target(to)?;
    cpu.enter(callee, cpu.next)
}

impl<'a> Cpu<'a> {
    #[inline(always)]
    pub fn enter(&mut self, callee: usize, back: usize) -> Result<()> {
        let entry = self.push((self.image.start + back as i64).into())?;
        self.mark_link(entry);
        self.calls_made += 1;
        let saved = SAVED.map(|register| self.word(register.0));
        let writers = SAVED.map(|register| self.writers[register.0 as usize]);
        self.frames.push(Frame { back, entry, serial: self.calls_made, saved, writers });
        self.go(callee);
        Ok(())
    }

    /// Ends the innermost call, and drops so many bytes of its arguments.
    pub fn come_back(&mut self, arguments: i64) -> Result<()> {
        let &Frame { back, entry, .. } = self.frames.last().expect("main has been called");
        let rsp = self.rsp()?;
        if rsp != entry {
            return Err(unbalanced(rsp.wrapping_sub(entry)));
        }
        if self.pop()? != (self.image.start + back as i64).into() {
            return Err(Stop::fault("the return address has been overwritten"));
        }
        self.set(RSP.0, 8, (entry + 8).wrapping_add(arguments).into());
        self.check_saved()?;
        self.abandon(entry + 8);
        self.drop_overruns();
        self.frames.pop();
        self.go(back);
        Ok(())
    }

    /// To the caller, it must be as if this call had not touched them.
    #[inline(always)]
    fn check_saved(&mut self) -> Result<()> {
        let Some(frame) = self.frames.last() else { return Ok(()) };
        for (index, register) in SAVED.into_iter().enumerate() {
            if self.word(register.0) != frame.saved[index] {
                return Err(self.lost(register));
            }
            self.writers[register.0 as usize] = frame.writers[index];
        }
        Ok(())
    }

    #[cold]
    fn lost(&self, register: Register) -> Box<Stop> {
        let name = register.name(Width::I64);
        let writer = self.last_writer(register);
        let message = format!(
            "'{}' returns with another value in {name} than it was given",
            self.note().function
        );
        Stop::fault(
            Finding::from(message)
                .help(SAVED_HELP)
                .note(writer.site, format!("{name} was last written here")),
        )
    }

    /// Where each running function has got to, the innermost first.
    pub fn running(&self) -> impl Iterator<Item = Note<'a>> {
        let callers = self.frames.iter().rev().filter(|frame| frame.back != OUTSIDE);
        let mut callers = callers.map(|frame| frame.back - 1).peekable();
        if self.is_outside() {
            callers.next_if_eq(&self.here());
        }
        [self.here()].into_iter().chain(callers).map(|index| self.image.notes[index])
    }
}

#[cold]
fn unbalanced(distance: i64) -> Box<Stop> {
    let side = if distance < 0 { "below" } else { "above" };
    let distance = bytes(distance.wrapping_abs());
    let message =
        format!("'ret' would go to a wrong place: rsp is {distance} {side} the return address");
    Stop::fault(Finding::from(message).help(RETURN_HELP))
}
