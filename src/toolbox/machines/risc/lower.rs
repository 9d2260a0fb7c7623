//! Picks the teaching machine's instructions. A variable is loaded for each read and stored at each
//! write. So is a temporary that outlives its block; any other stays a value.
//!
//!     t1 = a + 1          load v0, a;  load v1, 1;  add v2, v0, v1
//!     x = t1              store x, v2

use super::{Code, Value};
use crate::arith::{BinOp, Cond, UnOp, Width};
use crate::flow::Cfg;
use crate::ir::{Function, Inst, Label, Op, Operand, Reg};
use crate::source::{Result, fail};
use crate::toolbox::ir::crossing::Crossing;
use crate::toolbox::ir::program::Program;
use crate::toolbox::ir::tac::naming::Naming;
use crate::toolbox::ir::tac::print::Printer;
use crate::toolbox::reader::lab::is_temporary;
use crate::toolbox::reader::risc::BRANCHES;
use std::collections::HashMap;

pub fn lower(program: &Program, f: &Function, naming: &Naming, own: &str) -> Result<Vec<Code>> {
    let mut in_memory: Vec<bool> =
        f.regs.iter().map(|info| !is_temporary(info, &program.unit.names)).collect();
    for reg in Crossing::new(f, &Cfg::new(f)).regs {
        in_memory[reg.index()] = true;
    }
    for reg in program.lab_of(f).iter().flat_map(|lab| &lab.variables) {
        in_memory[reg.index()] = true;
    }
    let values = HashMap::new();
    let arrays = program.lab_of(f).map_or(&[][..], |lab| &lab.arrays);
    let code = Vec::new();
    let mut lower = Lower { naming, own, arrays, in_memory, values, code, ends_early: false };
    for (at, &inst) in f.insts.iter().enumerate() {
        let is_last = at + 1 == f.insts.len();
        if lower.inst(inst, is_last).is_none() {
            let text = Printer { program, f, naming }.text(at);
            return fail(inst.pos, format!("the risc target has no instruction for '{text}'"));
        }
    }
    if lower.ends_early {
        lower.code.push(Code::Label(format!("{own}end")));
    }
    Ok(lower.code)
}

struct Lower<'a> {
    naming: &'a Naming,
    own: &'a str,
    arrays: &'a [Reg],
    in_memory: Vec<bool>,
    /// What each register that is not in memory holds.
    values: HashMap<Reg, Value>,
    code: Vec<Code>,
    /// Whether a `return` jumps to the end, which then needs a label.
    ends_early: bool,
}

impl Lower<'_> {
    /// `None` for what the machine cannot do.
    fn inst(&mut self, Inst { op, width, .. }: Inst, is_last: bool) -> Option<()> {
        let label = |label: Label| self.naming.label(label).to_string();
        match op {
            // Parameters and a lab's variables are in memory already, under their names.
            Op::Param { dst, .. } if width == Width::I32 => self.in_memory[dst.index()] = true,
            // The machine has no arrays, but the place to say so is where one is used.
            Op::Param { dst, .. } if self.arrays.contains(&dst) => {}
            Op::Nop | Op::Undef(_) | Op::Arg { .. } => {}
            Op::Label(own) => {
                self.values = HashMap::new();
                self.code.push(Code::Label(label(own)))
            }
            Op::Jump(target) => self.code.push(Code::Jump(label(target))),
            Op::Return(result) if result.is_none() || width == Width::I32 => {
                if let Some(result) = result {
                    let value = self.read(result);
                    self.code.push(Code::Store(format!("{}result", self.own), value));
                }
                if !is_last {
                    self.ends_early = true;
                    self.code.push(Code::Jump(format!("{}end", self.own)));
                }
            }
            _ if width != Width::I32 => return None,
            Op::Branch { cond, when, lhs, rhs, target, .. } => {
                let name = branch(if when { cond } else { cond.negated() })?;
                let target = label(target);
                let operands = [self.read(Operand::Reg(lhs)), self.read(rhs)];
                self.code.push(Code::Branch(name, operands, target));
            }
            Op::Imm { dst, .. } if self.naming.constant(dst).is_some() => {}
            _ => {
                let dst = op.def()?;
                let value = self.value(op)?;
                if self.in_memory[dst.index()] {
                    self.code.push(Code::Store(self.naming.reg(dst).into(), value));
                } else {
                    self.values.insert(dst, value);
                }
            }
        }
        Some(())
    }

    fn value(&mut self, op: Op) -> Option<Value> {
        match op {
            Op::Imm { value, .. } => Some(self.read(Operand::Imm(value as i32))),
            Op::Mov { src, .. } => Some(self.read(Operand::Reg(src))),
            Op::Unary { op: UnOp::Neg, src, .. } => {
                self.binary(BinOp::Sub, Operand::Imm(0), Operand::Reg(src))
            }
            // In two's complement, `~x` is `-1 - x`.
            Op::Unary { op: UnOp::Not, src, .. } => {
                self.binary(BinOp::Sub, Operand::Imm(-1), Operand::Reg(src))
            }
            Op::Binary { op, lhs, rhs, .. } => self.binary(op, Operand::Reg(lhs), rhs),
            _ => None,
        }
    }

    fn binary(&mut self, op: BinOp, lhs: Operand, rhs: Operand) -> Option<Value> {
        let a = self.read(lhs);
        let b = self.read(rhs);
        Some(match op {
            BinOp::Add => self.compute("add", [a, b]),
            BinOp::Sub => self.compute("sub", [a, b]),
            BinOp::Mul => self.compute("mul", [a, b]),
            BinOp::Div => self.compute("div", [a, b]),
            BinOp::Rem => {
                let quotient = self.compute("div", [a, b]);
                let whole = self.compute("mul", [quotient, b]);
                self.compute("sub", [a, whole])
            }
            BinOp::Compare(cond) => {
                let name = branch(cond)?;
                self.make(|value| Code::Test(name, value, [a, b]))
            }
            _ => return None,
        })
    }

    fn read(&mut self, operand: Operand) -> Value {
        let source = match operand {
            Operand::Imm(constant) => constant.to_string(),
            Operand::Reg(reg) if let Some(&value) = self.values.get(&reg) => return value,
            Operand::Reg(reg) => match self.naming.constant(reg) {
                Some(constant) => (constant as i32).to_string(),
                None => self.naming.reg(reg).into(),
            },
        };
        self.make(|value| Code::Load(value, source))
    }

    fn compute(&mut self, name: &'static str, operands: [Value; 2]) -> Value {
        self.make(|value| Code::Compute(name, value, operands))
    }

    /// A value is known by the index of the instruction that makes it.
    fn make(&mut self, code: impl FnOnce(Value) -> Code) -> Value {
        let value = self.code.len();
        self.code.push(code(value));
        value
    }
}

fn branch(cond: Cond) -> Option<&'static str> {
    BRANCHES.iter().find(|&&(_, known)| known == cond).map(|&(name, _)| name)
}
