//! Executes bytecode. One vector holds every call's slots and, above them, its operands.
//!
//!     2: Load(0)        [2]
//!     3: Load(0)        [2, 2]
//!     4: Mul            [4]
//!
//! The globals and the C library are those of the IR's interpreter.

use super::bytecode::*;
use crate::toolbox::machines::run::{machine::*, numbers::binary, stop::*};
use crate::{arith::BinOp, ast::GlobalId, source::Pos, types::Type};

/// Half a gigabyte of slots and operands.
const MOST_VALUES: usize = 1 << 26;

#[derive(Clone, Copy)]
struct Call<'a> {
    chunk: &'a Chunk,
    next: usize,
    /// Where its slots start.
    base: usize,
}

pub struct Vm<'a> {
    pub host: Machine<'a>,
    /// The code of each global that is a function with a body.
    chunks: Vec<Option<&'a Chunk>>,
    calls: Vec<Call<'a>>,
    stack: Vec<i64>,
    /// The place of the last instruction that was run.
    pub pos: Pos,
}

/// `value` as one of type `ty`.
fn fit(value: i64, ty: Type) -> i64 {
    ty.width().extend(value, ty.is_signed())
}

impl<'a> Vm<'a> {
    pub fn new(host: Machine<'a>, all: &'a [Chunk]) -> Vm<'a> {
        let mut chunks = vec![None; host.ast.globals.len()];
        all.iter().for_each(|chunk| chunks[chunk.global.index()] = Some(chunk));
        Vm { host, chunks, calls: Vec::new(), stack: Vec::new(), pos: Pos(0) }
    }

    pub fn run(&mut self, main: GlobalId, arguments: &[i64], traces: bool) -> Result<i64> {
        self.stack.extend(arguments);
        self.call(main, arguments.len())?;
        while let Some(call) = self.calls.last_mut() {
            let before = *call;
            call.next += 1;
            let inst;
            (inst, self.pos) = before.chunk.code[before.next];
            self.step(inst, before.base)?;
            if traces {
                self.trace(before, inst)?;
            }
        }
        Ok(self.pop())
    }

    fn step(&mut self, inst: Inst, base: usize) -> Result<()> {
        let ast = self.host.ast;
        let global =
            |host: &Machine, id: GlobalId| (host.addresses[id.index()], ast.globals[id.index()].ty);
        let result = match inst {
            Inst::Push(value) => value,
            Inst::PushText(id) => self.host.addresses[id.index()],
            Inst::Load(slot) => self.stack[base + slot],
            Inst::Store(slot) => {
                self.stack[base + slot] = self.pop();
                return Ok(());
            }
            Inst::LoadGlobal(id) => {
                let (address, ty) = global(&self.host, id);
                fit(self.host.memory.load(address, ty.width())? as i64, ty)
            }
            Inst::StoreGlobal(id) => {
                let ((address, ty), value) = (global(&self.host, id), self.pop());
                return self.host.memory.store(address, ty.width(), value as u128);
            }
            Inst::Binary(op, ty) => {
                let (rhs, lhs) = (self.pop(), self.pop());
                let value = binary(op, ty.width(), lhs as u128, rhs as u128)? as i64;
                if let BinOp::Compare(_) = op { value } else { fit(value, ty) }
            }
            Inst::Unary(op, ty) => fit(op.eval(self.pop()), ty),
            Inst::Convert(ty) => fit(self.pop(), ty),
            Inst::Jump(target) | Inst::JumpIfFalse(target) => {
                if (matches!(inst, Inst::Jump(_)) || self.pop() == 0)
                    && let Some(call) = self.calls.last_mut()
                {
                    call.next = target;
                }
                return Ok(());
            }
            Inst::Call(id, count) => return self.call(id, count),
            Inst::Return => {
                let result = self.pop();
                self.stack.truncate(base);
                self.calls.pop();
                result
            }
            Inst::Drop => {
                self.pop();
                return Ok(());
            }
        };
        self.stack.push(result);
        Ok(())
    }

    fn pop(&mut self) -> i64 {
        self.stack.pop().unwrap_or_default()
    }

    /// The arguments stay where they are, and become the first slots.
    fn call(&mut self, callee: GlobalId, count: usize) -> Result<()> {
        let base = self.stack.len().saturating_sub(count);
        let Some(chunk) = self.chunks[callee.index()] else {
            let result = self.host.invoke(callee, &self.stack.split_off(base))?;
            self.stack.push(fit(result, self.host.ast.result_of(callee)));
            return Ok(());
        };
        if self.calls.len() == MOST_CALLS || base + chunk.slots > MOST_VALUES {
            return Err(overflow(self.calls.len()));
        }
        self.stack.truncate(base + chunk.params);
        self.stack.resize(base + chunk.slots, 0);
        self.calls.push(Call { chunk, next: 0, base });
        Ok(())
    }

    /// Shows an instruction that has run, and the operands of the function that is running now.
    fn trace(&mut self, Call { chunk, next, .. }: Call, inst: Inst) -> Result<()> {
        let ast = self.host.ast;
        let floor = self.calls.last().map_or(0, |call| call.base + call.chunk.slots);
        let step =
            format!("{} {next}: {}", ast.globals[chunk.global.index()].symbol, inst.spell(ast));
        let operands = self.stack.get(floor..).unwrap_or_default();
        self.host.print_line(&format!("{step:31} {operands:?}")).map(drop)
    }

    /// Each running function and the place that it has reached, the innermost first.
    pub fn calls(&self) -> Vec<(&'a str, Pos)> {
        let place = |Call { chunk, next, .. }: &Call| {
            let name = &self.host.ast.globals[chunk.global.index()].symbol;
            (name.as_str(), chunk.code[next.saturating_sub(1)].1)
        };
        self.calls.iter().rev().map(place).collect()
    }
}
