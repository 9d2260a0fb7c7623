//! Prints a function as three-address code. Instructions that belong together share a line.
//!
//!     IMM v0, 1
//!     ARG v0, rdi
//!     CALL g                  t.0 = call g(1)
//!     PARAM v1, rax

use super::lab::CELL_BYTES;
use super::naming::Naming;
use super::spelling::{Mark, operator};
use crate::abi::{INTEGER_ARGUMENTS, Place, XMM0};
use crate::arith::Width::{F32, F64, F80, I32, I64};
use crate::arith::{BinOp, UnOp, Width};
use crate::ir::{Address, Base, Callee, Function, Inst, Odds, Op, Operand, Reg, Switch};
use crate::source::Pos;
use crate::toolbox::ir::program::Program;

/// A line of text, and the index of the instruction that it stands for.
pub type Line = (usize, String);

pub struct Printer<'a> {
    pub program: &'a Program,
    pub f: &'a Function,
    pub naming: &'a Naming,
}

impl Printer<'_> {
    /// The heading, the slots and the instructions: each line, with its place in the source.
    pub fn listing(&self) -> Vec<(Pos, String)> {
        let mut listing = self.head();
        for (at, text) in self.lines() {
            listing.push((self.f.insts[at].pos, text));
        }
        listing
    }

    /// The heading and the slots.
    pub fn head(&self) -> Vec<(Pos, String)> {
        let start = self.program.ast.globals[self.f.global.index()].pos;
        let mut listing = Vec::new();
        if !self.is_lab() {
            listing.push((start, self.heading()));
        }
        for (index, slot) in self.f.slots.iter().enumerate() {
            let name = self.naming.slot(index as u32);
            let mut text = format!("slot %{name} size {} align {}", slot.size, slot.align);
            if let Some(offset) = slot.argument {
                text += &format!(" argument {offset}");
            }
            listing.push((start, text));
        }
        listing
    }

    fn is_lab(&self) -> bool {
        self.program.lab_of(self.f).is_some()
    }

    /// `function f(a, ?, i64 c):`, where `?` stands for a parameter that is not taken.
    pub fn heading(&self) -> String {
        let params = self.crossing(self.f.insts.iter(), |op| matches!(op, Op::Param { .. }));
        format!("function {}({}):", self.program.symbol(self.f.global), in_order(params))
    }

    /// The instructions that have a line of their own.
    pub fn lines(&self) -> Vec<Line> {
        let mut is_target = vec![false; self.f.labels as usize];
        for inst in &self.f.insts {
            for label in self.f.targets(&inst.op) {
                is_target[label.0 as usize] = true;
            }
        }
        let given = self.program.labels.get(&self.f.global).map_or(0, Vec::len);
        let is_shown = |at: &usize| match self.f.insts[*at].op {
            Op::Nop | Op::Kill(_) | Op::Arg { .. } | Op::Param { .. } => false,
            Op::Imm { dst, .. } => self.naming.constant(dst).is_none(),
            Op::Label(label) => is_target[label.0 as usize] || (label.0 as usize) < given,
            Op::Return(None) => !self.is_lab() || at + 1 < self.f.insts.len(),
            Op::Undef(reg) => !self.is_initialized(reg, *at),
            _ => true,
        };
        (0..self.f.insts.len()).filter(is_shown).map(|at| (at, self.text(at))).collect()
    }

    /// Whether the variable that is declared at `at` is written straight away.
    fn is_initialized(&self, variable: Reg, at: usize) -> bool {
        // Without a limit, a long run of declarations would take quadratic time.
        const REACH: usize = 200;
        for inst in self.f.insts[at + 1..].iter().take(REACH) {
            let mut is_read = false;
            inst.op.uses(|reg| is_read |= reg == variable);
            if is_read || inst.op.ends_block() || matches!(inst.op, Op::Label(_)) {
                return false;
            } else if inst.op.def() == Some(variable) {
                return true;
            }
        }
        false
    }

    /// The text of any instruction, even one that `lines` leaves out.
    pub fn text(&self, at: usize) -> String {
        let Inst { op, width, .. } = self.f.insts[at];
        let mark = Mark::of(width);
        let wide = Mark::of(I64);
        match op {
            Op::Nop => "nop".into(),
            Op::Kill(reg) => format!("kill {}", self.name(reg)),
            Op::Undef(reg) => format!("undef {}", self.name(reg)),
            Op::Store { addr, src, volatile } => {
                format!("{} = {mark}{}", self.memory(addr, volatile), self.operand(src, mark))
            }
            Op::Copy { dst, src: Some(src), size } => {
                format!("copy {}, {}, {size}", self.reg(dst, wide), self.reg(src, wide))
            }
            Op::Copy { dst, src: None, size } => format!("clear {}, {size}", self.reg(dst, wide)),
            Op::SetStack(src) => format!("setstack {}", self.reg(src, wide)),
            Op::Label(label) => format!("{}:", self.naming.label(label)),
            Op::Jump(label) => format!("goto {}", self.naming.label(label)),
            Op::Branch { cond, when, odds, lhs, rhs, target } => {
                // With a NaN, no comparison is the opposite of `<`.
                let (word, cond) = match when {
                    true => ("if", cond),
                    false if width.is_float() => ("ifnot", cond),
                    false => ("if", cond.negated()),
                };
                let test = self.binary(BinOp::Compare(cond), width, lhs, rhs);
                let odds = match odds {
                    Odds::Hardly => " hardly",
                    Odds::Even => "",
                    Odds::Mostly => " mostly",
                };
                format!("{word} {test} goto {}{odds}", self.naming.label(target))
            }
            Op::Switch { src, table } => self.switch(src, &self.f.switches[table as usize]),
            Op::Arg { src, .. } => format!("arg {mark}{}", self.operand(src, mark)),
            Op::Call { callee, .. } => self.call(callee, at),
            Op::Return(Some(src)) => format!("return {mark}{}", self.operand(src, mark)),
            Op::Return(None) if self.is_lab() => "return".into(),
            Op::Return(None) => format!("return {}", in_order(self.args(at))).trim_end().into(),
            _ => {
                let dst = op.def().expect("what is left has a result");
                format!("{} = {}", self.name(dst), self.value(op, width))
            }
        }
    }

    /// What stands to the right of `=`.
    pub fn value(&self, op: Op, width: Width) -> String {
        let mark = Mark::of(width);
        // A move takes the whole register, so a narrow one needs no mark.
        let whole = Mark::of(width.max(I32));
        match op {
            Op::Imm { value, .. } if width <= I32 && i32::try_from(value).is_err() => {
                format!("{}{value}", Mark::of(I64))
            }
            Op::Imm { value, .. } => format!("{whole}{}", number(value, whole)),
            Op::Mov { src, .. } if let Some(value) = self.naming.constant(src) => {
                self.value(Op::Imm { dst: src, value }, width)
            }
            Op::Mov { src, .. } => format!("{whole}{}", self.reg(src, whole)),
            Op::Unary { op: UnOp::Neg, src, .. } => format!("{mark}-{}", self.reg(src, mark)),
            Op::Unary { op: UnOp::Not, src, .. } => format!("{mark}~{}", self.reg(src, mark)),
            Op::Unary { op: UnOp::Swap, src, .. } => format!("{mark}swap({})", self.reg(src, mark)),
            Op::Unary { op: UnOp::Log, src, .. } => format!("{mark}log({})", self.reg(src, mark)),
            Op::Unary { op: UnOp::Bits, src, .. } => {
                let from = Mark::of(width.other_kind());
                format!("{mark}bits({from}{})", self.reg(src, from))
            }
            Op::Unary { op: UnOp::Sqrt, src, .. } => format!("{mark}sqrt({})", self.reg(src, mark)),
            Op::Unary { op: UnOp::Convert { from, signed }, src, .. } => {
                let from = Mark { width: from, signed };
                format!("{mark}convert({from}{})", self.reg(src, from))
            }
            Op::Binary { op: BinOp::MulHigh, lhs, rhs, .. } => {
                let mark = Mark { width, signed: false };
                format!("{mark}mulhigh({}, {})", self.reg(lhs, mark), self.operand(rhs, mark))
            }
            Op::Binary { op: BinOp::Rotate, lhs, rhs, .. } => {
                format!("{mark}rotate({}, {})", self.reg(lhs, mark), self.operand(rhs, mark))
            }
            Op::Binary { op, lhs, rhs, .. } => self.binary(op, width, lhs, rhs),
            Op::Select { test, then, otherwise, .. } => {
                let is_wide =
                    |reg| self.naming.constant(reg).is_some_and(|n| i32::try_from(n).is_err());
                let mark = if is_wide(then) || is_wide(otherwise) { Mark::of(I64) } else { whole };
                let [then, otherwise] = [then, otherwise].map(|reg| self.reg(reg, mark));
                format!("{mark}{} ? {then} : {otherwise}", self.reg(test, Mark::INT))
            }
            Op::Lea { addr, .. } => format!("&{}", self.memory(addr, false)),
            Op::Load { addr, signed, volatile, .. } => {
                let signed = signed || width >= I64;
                format!("{}{}", Mark { width, signed }, self.memory(addr, volatile))
            }
            Op::GetStack(_) => "getstack()".into(),
            Op::Param { .. } => format!("{mark}param()"),
            _ => unreachable!("{op:?} has no result"),
        }
    }

    fn binary(&self, op: BinOp, width: Width, lhs: Reg, rhs: Operand) -> String {
        let (text, signed) = operator(op);
        let mark = Mark { width, signed: signed || width.is_float() };
        format!("{mark}{} {text} {}", self.reg(lhs, mark), self.operand(rhs, mark))
    }

    fn switch(&self, src: Reg, Switch { ranges, targets, dense }: &Switch) -> String {
        let mut text = format!("switch i64 {}", self.reg(src, Mark::of(I64)));
        for (index, &target) in targets.iter().enumerate() {
            let case = match ranges.get(index) {
                Some((low, high)) if low == high => low.to_string(),
                Some((low, high)) => format!("{low} to {high}"),
                None => "default".into(),
            };
            text += &format!(", {case}: {}", self.naming.label(target));
        }
        if !dense.is_empty() {
            text += &format!(", table {} to {}", ranges[dense.start].0, ranges[dense.end - 1].1);
        }
        text
    }

    fn call(&self, callee: Callee, at: usize) -> String {
        let callee = match callee {
            Callee::Direct(id) => self.program.symbol(id).into(),
            Callee::Indirect(reg) => format!("*{}", self.reg(reg, Mark::of(I64))),
        };
        let call = format!("call {callee}({})", in_order(self.args(at)));
        let mut results = Vec::new();
        for inst in &self.f.insts[at + 1..] {
            match inst.op {
                Op::Param { dst, place } => results.push((dst, carried(inst.width, place))),
                Op::Nop | Op::Kill(_) => {}
                _ => break,
            }
        }
        let Some(&(_, width)) = results.first() else { return call };
        let names: Vec<String> = results.iter().map(|&(reg, _)| self.name(reg)).collect();
        format!("{} = {}{call}", names.join(", "), Mark::of(width))
    }

    /// The arguments of the call or the return at `at`.
    fn args(&self, at: usize) -> Vec<(Place, String)> {
        let before = self.f.insts[..at].iter().rev();
        let mut args = self.crossing(before, |op| matches!(op, Op::Arg { .. }));
        args.reverse();
        args
    }

    /// The values in the run of ARGs or PARAMs with which `insts` starts.
    fn crossing<'i>(
        &self,
        insts: impl Iterator<Item = &'i Inst>,
        belongs: fn(Op) -> bool,
    ) -> Vec<(Place, String)> {
        let real = insts.filter(|inst| !matches!(inst.op, Op::Nop | Op::Kill(_)));
        let shown = |inst: &Inst| {
            let (value, place) = match inst.op {
                Op::Arg { src, place } => (src, place),
                Op::Param { dst, place } => (Operand::Reg(dst), place),
                _ => return None,
            };
            let text = self.operand(value, Mark::of(inst.width));
            Some(match place {
                Place::Block { size, .. } => (place, format!("block({text}, {size})")),
                _ => (place, format!("{}{text}", Mark::of(carried(inst.width, place)))),
            })
        };
        real.take_while(|inst| belongs(inst.op)).filter_map(shown).collect()
    }

    /// `a[i]`, if `addr` is an element of a lab's array.
    fn element(&self, addr: Address) -> Option<String> {
        let array = self.program.lab_of(self.f)?.array_at(addr)?;
        let offset = match addr.index {
            None => (addr.offset / CELL_BYTES).to_string(),
            Some((index, I32)) if addr.offset == 0 => self.reg(index, Mark::INT),
            Some(_) => return None,
        };
        Some(format!("{}[{offset}]", self.name(array)))
    }

    fn memory(&self, addr: Address, volatile: bool) -> String {
        if let Some(element) = self.element(addr) {
            return element;
        }
        let Address { base, index, offset } = addr;
        let wide = Mark::of(I64);
        let mut text = match base {
            Base::Reg(reg) => self.reg(reg, wide),
            Base::Slot(slot) => format!("%{}", self.naming.slot(slot)),
            Base::Global(id) => format!("@{}", self.program.symbol(id)),
            Base::Got(id) => format!("got @{}", self.program.symbol(id)),
        };
        if let Some((reg, scale)) = index {
            text += &format!(" + {}*{}", self.reg(reg, wide), scale.bytes());
        }
        if offset != 0 {
            text += &format!(" {} {}", if offset < 0 { '-' } else { '+' }, offset.unsigned_abs());
        }
        format!("{}[{text}]", if volatile { "volatile " } else { "" })
    }

    /// What to call a register, whatever instruction it is in.
    pub fn name(&self, reg: Reg) -> String {
        self.reg(reg, Mark::of(self.f.regs[reg.index()].ty.width().max(I64)))
    }

    fn reg(&self, reg: Reg, mark: Mark) -> String {
        match self.naming.constant(reg) {
            Some(value) => number(value, mark),
            None => self.naming.reg(reg).into(),
        }
    }

    fn operand(&self, operand: Operand, mark: Mark) -> String {
        match operand {
            Operand::Reg(reg) => self.reg(reg, mark),
            Operand::Imm(value) => number(value.into(), mark),
        }
    }
}

/// A constant, as an instruction with this mark sees it.
fn number(bits: i64, mark: Mark) -> String {
    match mark.width {
        // There are many NaNs, and one of them is a mask.
        F32 if f32::from_bits(bits as u32).is_nan() => format!("{:#x}", bits as u32),
        F64 if f64::from_bits(bits as u64).is_nan() => format!("{bits:#x}"),
        F32 => format!("{:?}", f32::from_bits(bits as u32)),
        F64 | F80 => format!("{:?}", f64::from_bits(bits as u64)),
        I64 if !mark.signed => (bits as u64).to_string(),
        width => width.extend(bits, mark.signed).to_string(),
    }
}

/// Part of a struct is moved as an integer even if it travels in an xmm register.
fn carried(width: Width, place: Place) -> Width {
    match place {
        Place::Register(register) if register.0 >= XMM0.0 && !width.is_float() => F64,
        _ => width,
    }
}

/// Lists values that cross a call. Integers go by their places, with `?` for a place left out.
fn in_order(values: Vec<(Place, String)>) -> String {
    let position = |(place, _): &(Place, String)| match *place {
        Place::Register(register) => INTEGER_ARGUMENTS.iter().position(|&each| each == register),
        Place::Stack(offset) => Some(INTEGER_ARGUMENTS.len() + offset as usize / 8),
        _ => None,
    };
    let positions: Option<Vec<usize>> = values.iter().map(position).collect();
    let positions = positions.unwrap_or_else(|| (0..values.len()).collect());
    let mut texts = vec!["?"; positions.iter().max().map_or(0, |last| last + 1)];
    for (&position, (_, text)) in positions.iter().zip(&values) {
        texts[position] = text;
    }
    texts.join(", ")
}
