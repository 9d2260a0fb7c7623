//! Picks the teaching machine's instructions. A variable is loaded for each read and stored at each
//! write. So is a temporary that outlives its block; any other stays a value.
//!
//!     t1 = a + 1          load v0, a;  load v1, 1;  add v2, v0, v1
//!     x = t1              store x, v2

use super::{Code, Value};
use crate::toolbox::ir::crossing::Crossing;
use crate::toolbox::ir::program::Program;
use crate::toolbox::ir::tac::{lab::is_temporary, naming::Naming, print::Printer};
use crate::{arith::*, flow::Cfg, ir::*, source::*};
use std::collections::HashMap;

pub fn lower(program: &Program, f: &Function, naming: &Naming, own: &str) -> Result<Vec<Code>> {
    let mut in_memory: Vec<bool> =
        f.regs.iter().map(|info| !is_temporary(info, &program.unit.names)).collect();
    for reg in Crossing::new(f, &Cfg::new(f)).regs {
        in_memory[reg.index()] = true;
    }
    let values = HashMap::new();
    let mut lower = Lower { naming, own, in_memory, values, code: Vec::new(), ends_early: false };
    for at in 0..f.insts.len() {
        if lower.inst(f.insts[at], at + 1 == f.insts.len()).is_none() {
            let text = Printer { program, f, naming }.text(at);
            return fail(
                f.insts[at].pos,
                format!("the risc target has no instruction for '{text}'"),
            );
        }
    }
    lower.code.extend(lower.ends_early.then(|| Code::Label(format!("{own}end"))));
    Ok(lower.code)
}

struct Lower<'a> {
    naming: &'a Naming,
    own: &'a str,
    in_memory: Vec<bool>,
    /// What each register that is not in memory holds.
    values: HashMap<Reg, Value>,
    code: Vec<Code>,
    ends_early: bool,
}

impl Lower<'_> {
    /// `None` for what the machine cannot do.
    fn inst(&mut self, Inst { op, width, .. }: Inst, is_last: bool) -> Option<()> {
        let label = |label: Label| self.naming.label(label).to_string();
        match op {
            // Parameters and a lab's variables are in memory already, under their names.
            Op::Param { dst, .. } if width == Width::I32 => self.in_memory[dst.index()] = true,
            Op::Nop | Op::Undef(_) | Op::Arg { .. } => {}
            Op::Label(own) => {
                self.values = HashMap::new();
                self.code.push(Code::Label(label(own)))
            }
            Op::Jump(target) => self.code.push(Code::Jump(label(target))),
            Op::Return(result) if result.is_none() || width == Width::I32 => {
                if let Some(result) = result.map(|result| self.read(result)) {
                    self.code.push(Code::Store(format!("{}result", self.own), result));
                }
                self.ends_early |= !is_last;
                self.code.extend((!is_last).then(|| Code::Jump(format!("{}end", self.own))));
            }
            _ if width != Width::I32 => return None,
            Op::Branch { cond, when, lhs, rhs, target } => {
                let (name, target) =
                    (branch(if when { cond } else { cond.negated() })?, label(target));
                let operands = [self.read(Operand::Reg(lhs)), self.read(rhs)];
                self.code.push(Code::Branch(name, operands, target));
            }
            Op::Imm { dst, .. } if self.naming.constant(dst).is_some() => {}
            _ => {
                let (dst, value) = (op.def()?, self.value(op)?);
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
        let (op, lhs, rhs) = match op {
            Op::Imm { value, .. } => return Some(self.read(Operand::Imm(value as i32))),
            Op::Mov { src, .. } => return Some(self.read(Operand::Reg(src))),
            Op::Unary { op: UnOp::Neg, src, .. } => {
                (BinOp::Sub, Operand::Imm(0), Operand::Reg(src))
            }
            Op::Unary { op: UnOp::Not, src, .. } => {
                (BinOp::Sub, Operand::Imm(-1), Operand::Reg(src))
            }
            Op::Binary { op, lhs, rhs, .. } => (op, Operand::Reg(lhs), rhs),
            _ => return None,
        };
        let [a, b] = [self.read(lhs), self.read(rhs)];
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
        self.code.push(code(self.code.len()));
        self.code.len() - 1
    }
}

fn branch(cond: Cond) -> Option<&'static str> {
    (!cond.is_unsigned()).then(|| ["beq", "bne", "blt", "ble", "bgt", "bge"][cond as usize])
}
