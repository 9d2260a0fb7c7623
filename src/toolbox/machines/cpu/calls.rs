//! Calls and returns. The processor only pushes and pops an address. Beside that, a `Frame` notes
//! each call, so that a return can be checked and a report can say how the program came there.

use super::instruction::{Operand, Row, row};
use super::load::{Note, OUTSIDE};
use super::state::Cpu;
use crate::abi::RSP;
use crate::toolbox::machines::process::misuse::bytes;
use crate::toolbox::machines::process::stop::{Finding, Result, Stop};

const RETURN_HELP: &str =
    "undo each push and each 'sub rsp' before 'ret'; 'leave' does that for a frame";

pub const ROWS: &[Row] = &[
    row("call", "rmi", &[8], |cpu, step| call(cpu, step.operands[0])),
    row("ret", " i2", &[8], |cpu, step| cpu.come_back(step.operands[0].value)),
];

pub struct Frame {
    /// The index of the step to which it returns.
    pub back: usize,
    /// Where its return address lies.
    pub entry: i64,
    /// Tells it from every other call.
    pub serial: i64,
}

#[inline(always)]
fn call(cpu: &mut Cpu, to: Operand) -> Result<()> {
    let callee = cpu.target(to)?;
    cpu.enter(callee, cpu.next)
}

impl<'a> Cpu<'a> {
    #[inline(always)]
    pub fn enter(&mut self, callee: usize, back: usize) -> Result<()> {
        self.push((self.image.start + back as i64).into())?;
        let entry = self.rsp()?;
        self.calls_made += 1;
        self.frames.push(Frame { back, entry, serial: self.calls_made });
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
        self.frames.pop();
        self.go(back);
        Ok(())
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
