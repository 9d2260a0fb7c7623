//! Executes bytecode. One vector holds every call's slots and, above them, its operands.
//!
//!     2: Load(0)        [2]
//!     3: Load(0)        [2, 2]
//!     4: Mul            [4]
//!
//! The globals and the C library are those of the IR's interpreter.

use super::bytecode::{Chunk, Inst};
use crate::toolbox::machines::process::{MOST_CALLS, Processor, too_deep};
use crate::toolbox::machines::process::{numbers::binary, stop::Result, stop::Site};
use crate::toolbox::machines::run::machine::Machine;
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
        for chunk in all {
            chunks[chunk.global.index()] = Some(chunk);
        }
        Vm { host, chunks, calls: Vec::new(), stack: Vec::new(), pos: Pos(0) }
    }

    pub fn run(&mut self, main: GlobalId, arguments: &[i64], traces: bool) -> Result<i64> {
        self.stack.extend(arguments);
        self.call(main, arguments.len())?;
        while let Some(call) = self.calls.last_mut() {
            let before = *call;
            call.next += 1;
            let (inst, pos) = before.chunk.code[before.next];
            self.pos = pos;
            self.step(inst, before.base)?;
            if traces {
                self.trace(before, inst)?;
            }
        }
        Ok(self.pop())
    }

    /// The running function's slots start at `base`.
    fn step(&mut self, inst: Inst, base: usize) -> Result<()> {
        match inst {
            Inst::Push(value) => self.stack.push(value),
            Inst::PushText(id) => self.stack.push(self.address(id)),
            Inst::Load(slot) => self.stack.push(self.stack[base + slot]),
            Inst::Store(slot) => self.stack[base + slot] = self.pop(),
            Inst::LoadGlobal(id) => {
                let ty = self.host.ast.globals[id.index()].ty;
                let bits = self.host.process.memory.load(self.address(id), ty.width())?;
                self.stack.push(fit(bits as i64, ty));
            }
            Inst::StoreGlobal(id) => {
                let ty = self.host.ast.globals[id.index()].ty;
                let value = self.pop();
                self.host.process.memory.store(self.address(id), ty.width(), value as u128)?;
            }
            Inst::Binary(op, ty) => {
                let rhs = self.pop();
                let lhs = self.top();
                let value = binary(op, ty.width(), *lhs as u128, rhs as u128)? as i64;
                let is_truth = matches!(op, BinOp::Compare(_));
                *lhs = if is_truth { value } else { fit(value, ty) };
            }
            Inst::Unary(op, ty) => {
                let operand = self.top();
                *operand = fit(op.eval(*operand), ty);
            }
            Inst::Convert(ty) => {
                let operand = self.top();
                *operand = fit(*operand, ty);
            }
            Inst::Jump(target) => self.jump(target),
            Inst::JumpIfFalse(target) => {
                if self.pop() == 0 {
                    self.jump(target);
                }
            }
            Inst::Call(id, count) => self.call(id, count)?,
            Inst::Return => {
                let result = self.pop();
                self.stack.truncate(base);
                self.calls.pop();
                self.stack.push(result);
            }
            Inst::Drop => {
                self.pop();
            }
        }
        Ok(())
    }

    fn address(&self, global: GlobalId) -> i64 {
        self.host.addresses[global.index()]
    }

    fn jump(&mut self, target: usize) {
        if let Some(call) = self.calls.last_mut() {
            call.next = target;
        }
    }

    /// The operand on top, for an operator to replace. As in `pop`, a missing one is 0.
    fn top(&mut self) -> &mut i64 {
        if self.stack.is_empty() {
            self.stack.push(0);
        }
        let last = self.stack.len() - 1;
        &mut self.stack[last]
    }

    fn pop(&mut self) -> i64 {
        self.stack.pop().unwrap_or_default()
    }

    /// The arguments stay where they are, and become the first slots.
    fn call(&mut self, callee: GlobalId, count: usize) -> Result<()> {
        let base = self.stack.len().saturating_sub(count);
        let Some(chunk) = self.chunks[callee.index()] else {
            let arguments = self.stack.split_off(base);
            let result = self.host.invoke(callee, &arguments)?;
            self.stack.push(fit(result, self.host.ast.result_of(callee)));
            return Ok(());
        };
        if self.calls.len() == MOST_CALLS || base + chunk.slots > MOST_VALUES {
            return Err(too_deep(self.calls.len()));
        }
        self.stack.truncate(base + chunk.params);
        self.stack.resize(base + chunk.slots, 0);
        self.calls.push(Call { chunk, next: 0, base });
        Ok(())
    }

    /// Shows an instruction that has run, and the operands of the function that is running now.
    fn trace(&mut self, before: Call, inst: Inst) -> Result<()> {
        let ast = self.host.ast;
        let floor = self.calls.last().map_or(0, |call| call.base + call.chunk.slots);
        let function = &ast.globals[before.chunk.global.index()].symbol;
        let step = format!("{function} {}: {}", before.next, inst.spell(ast));
        let operands = self.stack.get(floor..).unwrap_or_default();
        self.host.process.print_line(&format!("{step:31} {operands:?}"))?;
        Ok(())
    }

    /// Each running function and the place that it has reached, the innermost first.
    pub fn calls(&self) -> Vec<(&'a str, Site)> {
        let place = |call: &Call| {
            let name = &self.host.ast.globals[call.chunk.global.index()].symbol;
            let (_, pos) = call.chunk.code[call.next.saturating_sub(1)];
            (name.as_str(), Site { file: 0, pos })
        };
        self.calls.iter().rev().map(place).collect()
    }
}
