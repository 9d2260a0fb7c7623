//! The state of a running program: its globals, its calls, and what is crossing a call.
//!
//! A call pushes a `Frame` and a return pops one, so however deep the program goes, the
//! interpreter itself does not.
//!
//!     frames:     main        fib      fib
//!     registers:  v0 v1 v2    v0 v1    v0 v1

use super::code::Code;
use super::crossing::Stacked;
use super::library::Library;
use super::link::Symbols;
use super::memory::Memory;
use super::object::Kind;
use super::registers::{REGISTER_BYTES, Registers};
use super::stop::{Result, Site, Stop, fault};
use super::tidy::{ZERO, slot_register};
use super::value::Value;
use crate::abi::{INTEGER_ARGUMENTS, RAX};
use crate::arith::Width;
use crate::ast::{Ast, GlobalId};
use crate::names::FastMap;
use crate::toolbox::ir::program::Program;

/// As many of the smallest frames as fit in Linux's usual stack of eight megabytes.
pub const MOST_CALLS: usize = 1 << 19;
const MOST_STACK_BYTES: usize = 1 << 29;

/// The place after the real registers stands for the top of the x87's stack.
pub const X87: usize = 32;

pub type Places = [Value; X87 + 1];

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
    pub programs: &'a [Program],
    /// The first file's tree.
    pub ast: &'a Ast,
    pub symbols: Symbols<'a>,
    pub code: &'a [Option<Code<'a>>],
    pub memory: Memory<'a>,
    /// The address of each global, and of a table in memory that holds the same.
    pub addresses: Vec<i64>,
    pub table: i64,
    pub frames: Vec<Frame<'a>>,
    pub registers: Registers,
    /// The machine registers, which matter only while values cross a call.
    pub places: Places,
    /// A bit for each of them that holds an argument of the latest call.
    pub sent: u64,
    /// The stack arguments of the coming call, each with its offset.
    pub outgoing: Vec<(i32, Stacked)>,
    /// The size of all live slots.
    stack_bytes: usize,
    calls_made: usize,
    /// The places that have had their warning.
    pub warned: FastMap<Site, ()>,
    pub wraps: bool,
    pub library: Library,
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
            programs,
            ast: &programs[0].ast,
            symbols: Symbols::default(),
            code: &[],
            memory: Memory::new(),
            addresses: Vec::new(),
            table: 0,
            frames: Vec::new(),
            registers: Registers::default(),
            places: [Value::default(); _],
            sent: 0,
            outgoing: Vec::new(),
            stack_bytes: 0,
            calls_made: 0,
            warned: FastMap::default(),
            wraps: false,
            library: Library::default(),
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

    /// The function that a pointer points to.
    pub fn function_at(&self, address: i64) -> Result<GlobalId> {
        match self.memory.kind(address) {
            Some(Kind::Function(id)) => Ok(id),
            _ if address == 0 => fault("call through a null pointer"),
            _ => fault("call through a pointer that does not point to a function"),
        }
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
        let Some(builtin) = self.library.builtins[callee.index()] else {
            return fault(format!(
                "the function '{name}' is not defined, and the interpreter lacks it"
            ));
        };
        self.library.arguments = arguments;
        self.call_builtin(name, builtin)?;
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
            return Err(overflow(self.frames.len()));
        }
        self.registers.window(base).set(ZERO.0 as u16, 0);
        if !code.function.slots.is_empty() {
            self.add_slots(code, base, arguments)?;
        }
        self.calls_made += 1;
        let arrays = self.memory.arrays.len();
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
        let names = &self.programs[code.file as usize].unit.names;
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
        if self.stack_bytes > MOST_STACK_BYTES { Err(overflow(self.frames.len())) } else { Ok(()) }
    }

    /// A variable starts unset. What is declared nowhere is a temporary.
    fn add_slot(&mut self, name: &'a [u8], size: u64, declared: Option<Site>) -> Result<i64> {
        self.stack_bytes += size as usize;
        let Some(site) = declared else { return self.memory.allocate(Kind::Local, name, size) };
        self.memory.now = site;
        self.memory.allocate_unset(Kind::Local, name, size)
    }

    fn drop_slot(&mut self, address: i64) {
        if address != 0 {
            self.stack_bytes -= self.memory.release(address);
        }
    }

    /// Ends the innermost call, and with it the life of its locals.
    #[inline]
    pub fn leave(&mut self) {
        let Some(Frame { code, base, arguments, arrays, .. }) = self.frames.pop() else { return };
        if arguments != 0 || !code.function.slots.is_empty() {
            self.drop_slots(code, base, arguments);
        }
        self.memory.arrays.truncate(arrays);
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

    /// Calls a function from outside the program, and runs it to its end.
    pub fn invoke(&mut self, callee: GlobalId, arguments: &[i64]) -> Result<i64> {
        self.sent = 0;
        for (register, &value) in INTEGER_ARGUMENTS.iter().zip(arguments) {
            self.places[register.0 as usize] = value.into();
            self.sent |= 1 << register.0;
        }
        let depth = self.frames.len();
        let rest = arguments.iter().skip(INTEGER_ARGUMENTS.len());
        for (offset, &word) in (0..).step_by(8).zip(rest) {
            self.outgoing.push((offset, Stacked::Scalar(Width::I64, word.into())));
        }
        self.call(callee, 8 * self.outgoing.len())?;
        self.execute(depth)?;
        Ok(self.places[RAX.0 as usize].bits as i64)
    }

    /// Each running function and the place that it has reached, the innermost first.
    pub fn calls(&self) -> Vec<(&'a str, Site)> {
        self.frames.iter().rev().map(|frame| (frame.code.name, frame.site())).collect()
    }

    /// The place that the program has reached.
    pub fn here(&self) -> Site {
        self.frames.last().map(Frame::site).unwrap_or_default()
    }
}

pub fn overflow(depth: usize) -> Box<Stop> {
    Stop::fault(format!("stack overflow at a depth of {depth} calls"))
        .help("a recursion needs a case that ends it, and each call must come nearer to that")
}
