//! The state of a running program: its globals, its calls, and what is crossing a call.
//!
//! A call pushes a `Frame` and a return pops one, so however deep the program goes, the
//! interpreter itself does not.
//!
//!     frames:     main        fib      fib
//!     registers:  v0 v1 v2    v0 v1    v0 v1

use super::code::Code;
use super::crossing::Stacked;
use super::link::Symbols;
use super::registers::{REGISTER_BYTES, Registers};
use super::tidy::{ZERO, slot_register};
use crate::abi::{INTEGER_ARGUMENTS, RAX};
use crate::arith::Width;
use crate::ast::{Ast, GlobalId};
use crate::toolbox::ir::program::Program;
use crate::toolbox::machines::process::address::count;
use crate::toolbox::machines::process::library::{Builtin, call_builtin};
use crate::toolbox::machines::process::object::Kind;
use crate::toolbox::machines::process::stop::{Result, Site, fault};
use crate::toolbox::machines::process::{MOST_CALLS, Process, Processor, too_deep};

const MOST_STACK_BYTES: usize = 1 << 29;

pub struct Frame<'a> {
    pub code: &'a Code<'a>,
    /// The index of its next instruction.
    pub next: usize,
    /// Where its registers start in `Machine::registers`.
    pub base: usize,
    /// The address of the arguments that came on the stack.
    pub arguments: i64,
    /// How many variable-length arrays its callers have.
    pub arrays: usize,
    /// Tells it from every other call.
    pub serial: usize,
    /// The innermost of its blocks whose variables are alive.
    pub scope: usize,
}

pub struct Machine<'a> {
    pub process: Process<'a>,
    /// The first file's tree.
    pub ast: &'a Ast,
    pub symbols: Symbols<'a>,
    pub code: &'a [Option<Code<'a>>],
    /// What stands in for each global that the program only declares.
    pub builtins: Vec<Option<Builtin>>,
    /// The address of each global, and of a table in memory that holds the same.
    pub addresses: Vec<i64>,
    pub table: i64,
    pub frames: Vec<Frame<'a>>,
    pub registers: Registers,
    /// The stack arguments of the coming call, each with its offset.
    pub outgoing: Vec<(i32, Stacked)>,
    /// The size of all live slots.
    stack_bytes: usize,
    calls_made: usize,
}

impl Frame<'_> {
    fn site(&self) -> Site {
        Site { file: self.code.file, pos: self.code.insts[self.next.saturating_sub(1)].pos }
    }

    /// Where the registers of the next call start.
    pub fn end(&self) -> usize {
        self.base + self.code.registers
    }
}

impl<'a> Machine<'a> {
    pub fn new(programs: &'a [Program]) -> Machine<'a> {
        Machine {
            process: Process::new(programs),
            ast: &programs[0].ast,
            symbols: Symbols::default(),
            code: &[],
            builtins: Vec::new(),
            addresses: Vec::new(),
            table: 0,
            frames: Vec::new(),
            registers: Registers::default(),
            outgoing: Vec::new(),
            stack_bytes: 0,
            calls_made: 0,
        }
    }

    /// The innermost call.
    #[inline]
    pub fn frame(&self) -> &Frame<'a> {
        self.frames.last().expect("a function is running")
    }

    #[inline]
    pub fn frame_mut(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("a function is running")
    }

    /// Starts a call whose arguments are in place, `stack` bytes of them on the stack.
    pub fn call(&mut self, callee: GlobalId, stack: usize) -> Result<()> {
        let mut arguments = 0;
        if stack > 0 {
            arguments = self.add_slot(b"", stack as u64, None)?;
            self.deliver(arguments)?;
        }
        if let Some(Some(code)) = self.code.get(callee.index()) {
            return self.enter(code, arguments);
        }
        let name = self.symbols.name(callee);
        let Some(builtin) = self.builtins[callee.index()] else {
            return fault(format!(
                "the function '{name}' is not defined, and the interpreter lacks it"
            ));
        };
        self.process.library.arguments = arguments;
        self.process.library.depth = self.frames.len();
        self.process.memory.now = self.here();
        call_builtin(self, name, builtin)?;
        self.drop_slot(arguments);
        Ok(())
    }

    #[inline(always)]
    pub fn enter(&mut self, code: &'a Code<'a>, arguments: i64) -> Result<()> {
        let base = self.frames.last().map_or(0, Frame::end);
        let end = base + code.registers;
        let has_room = self.frames.len() < MOST_CALLS
            && self.stack_bytes + end * REGISTER_BYTES <= MOST_STACK_BYTES
            && self.registers.reserve(end)
            && self.frames.try_reserve(1).is_ok();
        if !has_room {
            return Err(too_deep(self.frames.len()));
        }
        self.registers.window(base).set(ZERO.0 as u16, 0);
        if !code.function.slots.is_empty() {
            self.add_slots(code, base, arguments)?;
        }
        self.calls_made += 1;
        let arrays = self.process.memory.arrays.len();
        let serial = self.calls_made;
        self.frames.push(Frame { code, next: 0, base, arguments, arrays, serial, scope: 0 });
        Ok(())
    }

    /// Makes an object for each slot of a call whose registers start at `base`.
    #[inline(never)]
    fn add_slots(&mut self, code: &'a Code<'a>, base: usize, arguments: i64) -> Result<()> {
        // Such a function has a slot, in which it saves all the registers.
        if code.marks.is_some_and(|marks| marks.is_variadic) {
            self.forget_unsent();
        }
        let names = &self.process.programs[code.file as usize].unit.names;
        for (index, slot) in code.function.slots.iter().enumerate() {
            let name = names.bytes(slot.name);
            let variable = code.marks.and_then(|marks| marks.variables.get(index));
            let address = match (slot.argument, variable) {
                (Some(offset), _) => arguments + i64::from(offset),
                (None, Some(variable)) => {
                    let site = Site { file: code.file, pos: variable.declared };
                    self.add_slot(name, variable.exact_size.unwrap_or(slot.size), Some(site))?
                }
                (None, None) => self.add_slot(name, slot.size, None)?,
            };
            self.registers.set(base + slot_register(index).index(), address.into());
        }
        if self.stack_bytes > MOST_STACK_BYTES { Err(too_deep(self.frames.len())) } else { Ok(()) }
    }

    /// A variable starts unset. What is declared nowhere is a temporary.
    fn add_slot(&mut self, name: &'a [u8], size: u64, declared: Option<Site>) -> Result<i64> {
        self.stack_bytes = self.stack_bytes.saturating_add(count(size));
        let Some(site) = declared else {
            return self.process.memory.allocate(Kind::Local, name, size);
        };
        self.process.memory.now = site;
        self.process.memory.allocate_unset(Kind::Local, name, size)
    }

    fn drop_slot(&mut self, address: i64) {
        if address != 0 {
            self.stack_bytes -= self.process.memory.release(address);
        }
    }

    /// Ends the innermost call, and with it the life of its locals.
    #[inline]
    pub fn leave(&mut self) {
        let Some(Frame { code, base, arguments, arrays, .. }) = self.frames.pop() else { return };
        if arguments != 0 || !code.function.slots.is_empty() {
            self.drop_slots(code, base, arguments);
        }
        self.process.memory.arrays.truncate(arrays);
    }

    #[inline(never)]
    fn drop_slots(&mut self, code: &Code, base: usize, arguments: i64) {
        for (index, slot) in code.function.slots.iter().enumerate() {
            if slot.argument.is_none() {
                self.drop_slot(self.registers.get(base + slot_register(index).index()).bits as i64);
            }
        }
        self.drop_slot(arguments);
    }

    /// The place that the program has reached.
    pub fn here(&self) -> Site {
        self.frames.last().map(Frame::site).unwrap_or_default()
    }
}

impl<'a> Processor<'a> for Machine<'a> {
    fn process(&mut self) -> &mut Process<'a> {
        &mut self.process
    }

    fn invoke(&mut self, callee: GlobalId, arguments: &[i64]) -> Result<i64> {
        self.process.sent = 0;
        for (register, &value) in INTEGER_ARGUMENTS.iter().zip(arguments) {
            self.process.places[register.0 as usize] = value.into();
            self.process.sent |= 1 << register.0;
        }
        let depth = self.frames.len();
        let rest = arguments.iter().skip(INTEGER_ARGUMENTS.len());
        for (offset, &word) in (0..).step_by(8).zip(rest) {
            self.outgoing.push((offset, Stacked::Scalar(Width::I64, word.into())));
        }
        self.call(callee, 8 * self.outgoing.len())?;
        self.execute(depth)?;
        Ok(self.process.places[RAX.0 as usize].bits as i64)
    }

    fn calls(&self) -> Vec<(&'a str, Site)> {
        self.frames.iter().rev().map(|frame| (frame.code.name, frame.site())).collect()
    }

    fn bookmark(&self) -> Vec<i64> {
        let Some(frame) = self.frames.last() else { return Vec::new() };
        [self.frames.len(), frame.serial, frame.next].map(|number| number as i64).into()
    }

    fn resume(&mut self, bookmark: &[i64]) -> Option<()> {
        let &[depth, serial, next] = bookmark else { return None };
        let [depth, serial, next] = [depth, serial, next].map(|word| count(word as u64));
        let frame = self.frames.get(depth.checked_sub(1)?)?;
        if frame.serial != serial || next >= frame.code.insts.len() {
            return None;
        }
        while self.frames.len() > depth {
            self.leave();
        }
        self.frame_mut().next = next;
        Some(())
    }
}
