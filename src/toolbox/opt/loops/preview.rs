//! Writes the code that looks ahead at a counted loop: what its values will be in the first round
//! and in the last, and the tests on those. A test that fails jumps to `doubt`.

use super::edits::Edits;
use super::hopes::Hopes;
use crate::arith::Width::{self, I32, I64};
use crate::arith::{BinOp, Cond, UnOp};
use crate::ir::{Address, Function, Inst, Label, Odds, Op, Operand, Reg, RegInfo};
use crate::names::{EMPTY, FastMap};
use crate::toolbox::ir::alias::Access;
use crate::toolbox::ir::build::Builder;
use crate::toolbox::ir::evolution::Variable;
use crate::types::Type;

/// A loop with fewer rounds would not win back the time for the tests.
pub const FEWEST_ROUNDS: i32 = 12;
const MOST_ROUNDS: i32 = 1 << 30;

/// The `length` bytes from `low` on, which hold all that one store writes in all the rounds.
#[derive(Clone, Copy)]
pub struct Span {
    low: Reg,
    length: Reg,
}

/// For each register of the loop, the one that has its value in a certain round.
type Round = FastMap<Reg, Reg>;

pub struct Preview<'a, 'f> {
    pub code: Vec<Inst>,
    pub edits: &'a mut Edits,
    pub first: Round,
    last: Round,
    f: &'a Function,
    hopes: &'a Hopes<'a, 'f>,
    /// How many rounds follow the first, at most.
    further: Reg,
    pub doubt: Label,
}

impl<'a, 'f> Preview<'a, 'f> {
    pub fn new(hopes: &'a Hopes<'a, 'f>, edits: &'a mut Edits) -> Preview<'a, 'f> {
        Preview {
            code: Vec::new(),
            first: Round::default(),
            last: Round::default(),
            f: hopes.nest.f,
            hopes,
            further: edits.new_reg_like(RegInfo { ty: Type::LONG, name: EMPTY }),
            doubt: edits.new_label(),
            edits,
        }
    }

    /// Works out the result of the instruction at `at`, for the first round and for the last.
    pub fn work_out(&mut self, at: usize, is_fixed: bool) {
        let inst = self.f.insts[at];
        let Some(dst) = inst.op.def() else { return };
        let first = self.repeat(inst, renamed(inst.op, &self.first));
        let last = if is_fixed { first } else { self.repeat(inst, renamed(inst.op, &self.last)) };
        self.first.insert(dst, first);
        self.last.insert(dst, last);
    }

    /// Counts the rounds, and jumps to `few` if the tests would not pay.
    pub fn count_rounds(&mut self, few: Label) {
        let counter = self.hopes.counter;
        let Variable { reg, step, .. } = counter.variable;
        let width = counter.width;
        let bound = self.in_reg(counter.bound);
        let mut bound = *self.first.get(&bound).unwrap_or(&bound);
        // The loop ends, at the latest, when the counter is `bound`. With `<=` it has to go one on.
        if matches!(counter.cond, Cond::Le | Cond::ULe | Cond::Ge | Cond::UGe) {
            let beyond = self.compute(BinOp::Add, bound, Operand::Imm(step as i32));
            self.doubt_if(width, beyond, counter.cond, Operand::Reg(bound));
            bound = beyond;
        }
        let [high, low] = if step > 0 { [bound, reg] } else { [reg, bound] };
        let rounds = self.compute(BinOp::Sub, high, Operand::Reg(low));
        self.jump_if(width, rounds, Cond::ULt, Operand::Imm(FEWEST_ROUNDS), few);
        self.doubt_if(width, rounds, Cond::UGt, Operand::Imm(MOST_ROUNDS));
        let src = self.compute(BinOp::Sub, rounds, Operand::Imm(1));
        let op = UnOp::Convert { from: I32, signed: false };
        self.push(I64, Op::Unary { op, dst: self.further, src });

        for variable in &self.hopes.evolution.variables {
            let travel = self.travel(variable.step);
            let last = self.compute(BinOp::Add, variable.reg, Operand::Reg(travel));
            self.last.insert(variable.reg, last);
        }
    }

    /// Where the access at `at` is in the first round. If it may wrap, tests that it does not.
    pub fn start_of(&mut self, at: usize, addr: Address) -> Option<Reg> {
        let value = self.hopes.evolution.of_address(addr, at)?;
        let first = self.address_in(addr, false);
        if value.may_wrap {
            let last = self.address_in(addr, true);
            let travel = self.travel(value.stride);
            let expected = self.compute(BinOp::Add, first, Operand::Reg(travel));
            self.doubt_if(I64, last, Cond::Ne, Operand::Reg(expected));
        }
        Some(first)
    }

    /// The span of a store that begins at `start`.
    pub fn span(&mut self, start: Reg, stride: i64, size: u64) -> Span {
        let travel = self.travel(stride.abs());
        let length = self.compute(BinOp::Add, travel, Operand::Imm(size as i32));
        let low =
            if stride < 0 { self.compute(BinOp::Sub, start, Operand::Reg(travel)) } else { start };
        Span { low, length }
    }

    /// Tests that no byte of a fixed `cell` is in `span`. Unsigned, one comparison serves both ends.
    pub fn test_apart(&mut self, cell: Access, span: Span) {
        let rest = Operand::Imm(cell.size as i32 - 1);
        let addr = Address { offset: cell.addr.offset + cell.size as i32 - 1, ..cell.addr };
        let last_byte = self.address_in(addr, false);
        let distance = self.compute(BinOp::Sub, last_byte, Operand::Reg(span.low));
        let reach = self.compute(BinOp::Add, span.length, rest);
        self.doubt_if(I64, distance, Cond::ULt, Operand::Reg(reach));
    }

    fn doubt_if(&mut self, width: Width, lhs: Reg, cond: Cond, rhs: Operand) {
        let target = self.doubt;
        self.push(width, Op::Branch { cond, when: true, odds: Odds::Hardly, lhs, rhs, target });
    }

    /// How far something with this stride moves from the first round to the last.
    fn travel(&mut self, stride: i64) -> Reg {
        match stride {
            1 => self.further,
            _ => self.compute(BinOp::Mul, self.further, Operand::Imm(stride as i32)),
        }
    }

    /// `src` must be a new register.
    pub fn copy(&mut self, src: Reg) -> Reg {
        let info = self.edits.info_of_new(src);
        let dst = self.edits.new_reg_like(info);
        self.push(info.ty.width(), Op::Mov { dst, src });
        dst
    }

    /// What `addr` comes to in the first round, or in the last.
    fn address_in(&mut self, addr: Address, is_last: bool) -> Reg {
        let dst = self.new_reg(Type::LONG);
        let round = if is_last { &self.last } else { &self.first };
        self.push(I64, renamed(Op::Lea { dst, addr }, round));
        dst
    }

    /// `op` in the place of `inst`, with a new register for its result.
    fn repeat(&mut self, inst: Inst, mut op: Op) -> Reg {
        let dst = op.def_mut().expect("only results are worked out");
        *dst = self.edits.new_reg_like(RegInfo { name: EMPTY, ..self.f.regs[dst.index()] });
        let result = *dst;
        self.code.push(Inst { op, ..inst });
        result
    }
}

impl Builder for Preview<'_, '_> {
    fn new_reg(&mut self, ty: Type) -> Reg {
        self.edits.new_reg_like(RegInfo { ty, name: EMPTY })
    }

    fn push(&mut self, width: Width, op: Op) {
        self.code.push(Inst { op, width, ..self.f.insts[self.hopes.counter.test_at] });
    }
}

pub fn renamed(mut op: Op, round: &Round) -> Op {
    op.uses_mut(|reg| *reg = *round.get(reg).unwrap_or(reg));
    op
}
