//! Values as they cross a call, in the places that the ABI gives them.
//!
//!     ARG rdi, v1        places[rdi] = v1
//!     CALL f
//!     PARAM v2, rax      v2 = places[rax]
//!
//! Handing an unset value to one of the program's own functions only copies it. The library uses
//! all that it is given.

use super::machine::Machine;
use super::step::pointer;
use crate::abi::{Place, RAX, RDX, XMM0, result_place, xmm};
use crate::arith::Width;
use crate::ast::GlobalId;
use crate::classes::result_route;
use crate::ir::{Callee, Op, Operand};
use crate::toolbox::machines::process::X87;
use crate::toolbox::machines::process::address::count;
use crate::toolbox::machines::process::library::scanf;
use crate::toolbox::machines::process::origin::{Cause, Origin};
use crate::toolbox::machines::process::stop::{Result, Stop};
use crate::toolbox::machines::process::value::Value;

/// An argument that is to go on the stack.
pub enum Stacked {
    Scalar(Width, Value),
    /// A struct: where the original is, and its size.
    Block(i64, usize),
}

/// The index in `Places` of a place that is not on the stack.
pub fn place_index(place: Place) -> usize {
    if let Place::Register(register) = place { register.0 as usize } else { X87 }
}

impl Machine<'_> {
    pub fn send(&mut self, place: Place, width: Width, value: Value) -> Result<()> {
        let value = value.within(width);
        match place {
            Place::Register(_) | Place::X87 => self.process.places[place_index(place)] = value,
            Place::Stack(offset) => {
                let whole = if width == Width::F80 { width } else { Width::I64 };
                self.outgoing.push((offset, Stacked::Scalar(whole, value)));
            }
            Place::Block { offset, size } => {
                self.outgoing.push((offset, Stacked::Block(pointer(value)?, size as usize)));
            }
        }
        Ok(())
    }

    /// Puts the stack arguments of a call into the object at `arguments`.
    pub fn deliver(&mut self, arguments: i64) -> Result<()> {
        while let Some((offset, argument)) = self.outgoing.pop() {
            let to = arguments + i64::from(offset);
            match argument {
                Stacked::Scalar(width, value) => self.process.memory.deposit(to, width, value)?,
                Stacked::Block(from, size) => self.process.memory.copy(to, from, size)?,
            }
        }
        Ok(())
    }

    pub fn receive(&self, place: Place, width: Width) -> Result<Value> {
        let Place::Stack(offset) = place else {
            return Ok(self.process.places[place_index(place)]);
        };
        self.process.memory.fetch(self.frame().arguments + i64::from(offset), width)
    }

    pub fn call_from_here(&mut self, callee: Callee, stack: usize) -> Result<()> {
        let callee = match callee {
            Callee::Direct(id) => id,
            Callee::Indirect(src) => self.process.function_at(pointer(self.get(src))?)?,
        };
        if self.builtins[callee.index()].is_some() {
            self.inspect_arguments(callee)?;
        }
        self.call(callee, stack)
    }

    /// Notes which registers a built-in function is sent, and sees that all are set.
    fn inspect_arguments(&mut self, callee: GlobalId) -> Result<()> {
        self.process.sent = 0;
        let frame = self.frame();
        for (number, inst) in (1..).zip(frame.code.arguments(frame.next - 1)) {
            let Op::Arg { src, place } = inst.op else { continue };
            if let Place::Register(register) = place {
                self.process.sent |= 1 << register.0;
            }
            let value = self.operand(src).within(inst.width);
            if value.unset != 0 {
                return Err(self.unset_argument(callee, number, value.origin));
            }
        }
        Ok(())
    }

    /// Makes the registers that the running call has not filled unset, for `va_arg` to find them so.
    pub fn forget_unsent(&mut self) {
        let Some(caller) = self.frames.last() else { return };
        let mut places = [Value::unset(Origin::new(Cause::NoArgument, self.here())); _];
        for inst in caller.code.arguments(caller.next - 1) {
            if let Op::Arg { place: place @ Place::Register(_), .. } = inst.op {
                places[place_index(place)] = self.process.places[place_index(place)];
            }
        }
        self.process.places = places;
    }

    fn unset_argument(&self, callee: GlobalId, number: usize, origin: Origin) -> Box<Stop> {
        let name = self.symbols.name(callee);
        if name.contains('.') {
            return Stop::unset("this expression", origin);
        }
        let stop = Stop::unset(&format!("argument {number}"), origin).blame(name);
        if name.ends_with("scanf") { stop.help(scanf::ADDRESS_HELP) } else { stop }
    }

    pub fn return_from_here(&mut self, src: Option<Operand>, width: Width) -> Result<()> {
        let frame = self.frame();
        if frame.code.falls_off(frame.next - 1) {
            let nothing = Value::unset(Origin::new(Cause::NoReturn, self.here()));
            for register in [RAX, RDX, XMM0, xmm(1)] {
                self.process.places[register.0 as usize] = nothing;
            }
            self.process.places[X87] = nothing;
            self.forget_big_result(nothing.origin)?;
        } else if let Some(src) = src {
            let result = self.operand(src).within(width);
            if self.frames.len() == 1 && frame.code.name == "main" {
                result.require("the exit status")?;
            }
            self.send(result_place(width), width, result)?;
        }
        self.leave();
        Ok(())
    }

    /// A big struct would have gone where the first parameter, a hidden one, points.
    fn forget_big_result(&mut self, origin: Origin) -> Result<()> {
        let code = self.frame().code;
        let ast = &self.process.programs[code.file as usize].ast;
        let ty = ast.result_of(code.function.global);
        if result_route(&ast.types, ty).is_none()
            && let Op::Param { dst, .. } = code.insts[0].op
        {
            let room = pointer(self.get(dst))?;
            let size = count(ast.types.size(ty).unwrap_or(0));
            self.process.memory.allow_write(room, size)?;
            self.process.memory.note_known(room, &vec![0; size], |_, _| origin);
        }
        Ok(())
    }
}
