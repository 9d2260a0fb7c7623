//! Calls between the program and the C library, in both directions.
//!
//! Each function of the library's has one step, which is called like any other and returns. It does
//! the worst that the ABI allows: each register that it need not keep is unset afterwards.

use super::calls::SAVED;
use super::instruction::{Operand, Step};
use super::load::{Import, OUTSIDE};
use super::state::Cpu;
use super::word::Word;
use super::word::mask;
use crate::abi::{FLOAT_ARGUMENTS, INTEGER_ARGUMENTS, RAX, RDX, RSP, Register, XMM0, xmm};
use crate::ast::GlobalId;
use crate::toolbox::machines::process::library::call_builtin;
use crate::toolbox::machines::process::library::results::Returned;
use crate::toolbox::machines::process::misuse::bytes;
use crate::toolbox::machines::process::origin::AL_HELP;
use crate::toolbox::machines::process::origin::Cause;
use crate::toolbox::machines::process::origin::Origin;
use crate::toolbox::machines::process::stop::{Finding, fault};
use crate::toolbox::machines::process::stop::{Result, Site, Stop};
use crate::toolbox::machines::process::value::Value;
use crate::toolbox::machines::process::{Process, Processor};

const ALIGN_HELP: &str =
    "rsp must be a multiple of 16 at a call; if an odd number of words waits, 'sub rsp, 8' first";

/// The step of the function whose number is its operand.
pub fn call_out(cpu: &mut Cpu, step: &Step) -> Result<()> {
    let Import { name, builtin, returned, is_variadic } =
        cpu.image.builtins[step.operands[0].value as usize];
    let site = cpu.site();
    cpu.send_arguments(is_variadic).map_err(|stop| stop.blame(name))?;
    let outcome = call_builtin(cpu, name, builtin);
    if outcome.as_ref().is_err_and(|stop| !matches!(**stop, Stop::Jumped)) {
        return outcome;
    }
    // A `longjmp` out of a function that was called back ends in `setjmp`'s result.
    cpu.receive_results(if outcome.is_ok() { returned } else { Returned::Int }, site);
    // After `longjmp` there is no call left to return from.
    outcome?;
    cpu.come_back(0)
}

impl Cpu<'_> {
    fn value(&self, register: Register) -> Value {
        let Word { bits, unset } = self.word(register.0);
        Value { bits: bits.into(), unset, origin: self.origins[register.0 as usize] }
    }

    fn send_arguments(&mut self, is_variadic: bool) -> Result<()> {
        let on_stack = self.rsp()?.wrapping_add(8);
        if on_stack % 16 != 0 {
            let message = format!("the stack is misaligned by {}", bytes(on_stack.rem_euclid(16)));
            return fault(Finding::from(message).help(ALIGN_HELP));
        }
        self.process.sent = 0;
        for register in INTEGER_ARGUMENTS.into_iter().chain((0..FLOAT_ARGUMENTS as u8).map(xmm)) {
            self.process.places[register.0 as usize] = self.value(register);
            self.process.sent |= 1 << register.0;
        }
        if is_variadic {
            self.count_floats().map_err(|stop| stop.help(AL_HELP))?;
        }
        self.process.library.arguments = on_stack;
        self.process.library.depth = self.frames.len();
        self.process.memory.now = self.site();
        Ok(())
    }

    /// A variadic function may look at no more xmm registers than al says.
    fn count_floats(&mut self) -> Result<()> {
        let count = self.read_set(Operand::register(RAX, 1), "the count in al")? as u8;
        if usize::from(count) > FLOAT_ARGUMENTS {
            return fault(format!("al is {count}, which is no count of xmm registers"));
        }
        for register in (count..FLOAT_ARGUMENTS as u8).map(xmm) {
            let origin = Origin::new(Cause::Uncounted(register), Site::default());
            self.process.places[register.0 as usize] = Value::unset(origin);
        }
        Ok(())
    }

    fn receive_results(&mut self, returned: Returned, site: Site) {
        self.spoil_scratch(|register| Origin::new(Cause::Destroyed(register), site));
        let (registers, unset): (&[Register], u64) = match returned {
            Returned::Nothing => (&[], 0),
            Returned::Int => (&[RAX], !mask(4)),
            Returned::Word => (&[RAX], 0),
            Returned::Pair => (&[RAX, RDX], 0),
            Returned::Real => (&[XMM0], 0),
        };
        self.blame = Origin::new(Cause::UpperHalf, site);
        for register in registers {
            let bits = self.process.places[register.0 as usize].bits as u64;
            self.set(register.0, 8, Word { bits, unset });
        }
    }
}

impl<'a> Processor<'a> for Cpu<'a> {
    fn process(&mut self) -> &mut Process<'a> {
        &mut self.process
    }

    fn invoke(&mut self, callee: GlobalId, arguments: &[i64]) -> Result<i64> {
        let next = self.next;
        let came_from = self.came_from;
        let rsp = self.rsp()?;
        let depth = self.frames.len();
        self.spoil_scratch(|register| Origin::new(Cause::Register(register), Site::default()));
        for (register, &argument) in INTEGER_ARGUMENTS.iter().zip(arguments) {
            self.set(register.0, 8, argument.into());
        }
        self.set(RSP.0, 8, (rsp & -16).into());
        self.enter(callee.index(), OUTSIDE)?;
        loop {
            let stop = self.run();
            match *stop {
                Stop::Jumped if self.next == OUTSIDE + 1 => break,
                Stop::Jumped if self.frames.len() > depth => {}
                _ => return Err(stop),
            }
        }
        self.set(RSP.0, 8, rsp.into());
        self.process.places[RAX.0 as usize] = self.value(RAX);
        // With nothing to go back to, a report had better name the `ret`.
        if depth > 0 {
            (self.next, self.came_from) = (next, came_from);
        }
        Ok(self.get(RAX.0, 8).bits as i64)
    }

    fn calls(&self) -> Vec<(&'a str, Site)> {
        self.running().map(|note| (note.function, note.site)).collect()
    }

    /// The innermost frame is that of `setjmp` itself.
    fn bookmark(&self) -> Vec<i64> {
        let [.., caller, own] = &self.frames[..] else { return Vec::new() };
        let mut words =
            vec![self.frames.len() as i64 - 1, caller.serial, own.back as i64, own.entry + 8];
        words.extend(own.saved.iter().flat_map(|word| [word.bits as i64, word.unset as i64]));
        words
    }

    fn resume(&mut self, bookmark: &[i64]) -> Option<()> {
        let &[depth, serial, back, rsp, ref saved @ ..] = bookmark else { return None };
        let depth = usize::try_from(depth).ok()?;
        self.frames.get(depth.checked_sub(1)?).filter(|frame| frame.serial == serial)?;
        let back =
            usize::try_from(back).ok().filter(|back| (1..self.image.steps.len()).contains(back))?;
        self.frames.truncate(depth);
        self.abandon(rsp);
        self.set(RSP.0, 8, rsp.into());
        self.blame = Origin::default();
        for (register, &[bits, unset]) in SAVED.iter().zip(saved.as_chunks().0) {
            self.set(register.0, 8, Word { bits: bits as u64, unset: unset as u64 });
        }
        self.go(back);
        Some(())
    }
}
