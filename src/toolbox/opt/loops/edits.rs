//! Changes to a function that wait until a pass has looked at all of it, so that the indices of
//! the instructions stay valid meanwhile.

use crate::arith::Width;
use crate::ir::{Function, Inst, Label, Op, Reg, RegInfo};
use crate::names::EMPTY;
use crate::source::Pos;
use crate::toolbox::ir::build::Builder;
use crate::toolbox::opt::survey::insert_all;
use crate::types::Type;

pub struct Edits {
    /// Each with the index of the instruction that it goes before.
    inserted: Vec<(usize, Inst)>,
    replaced: Vec<(usize, Inst)>,
    first_new_reg: usize,
    new_regs: Vec<RegInfo>,
    labels: u32,
}

impl Edits {
    pub fn new(f: &Function) -> Edits {
        Edits {
            inserted: Vec::new(),
            replaced: Vec::new(),
            first_new_reg: f.regs.len(),
            new_regs: Vec::new(),
            labels: f.labels,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.inserted.is_empty() && self.replaced.is_empty()
    }

    /// Those that go before the same instruction keep their order.
    pub fn insert(&mut self, before: usize, inst: Inst) {
        self.inserted.push((before, inst));
    }

    /// Writes before the instruction at `at`, as if from the place `pos` in the source.
    pub fn before(&mut self, at: usize, pos: Pos) -> Before<'_> {
        Before { edits: self, at, pos }
    }

    pub fn replace(&mut self, at: usize, inst: Inst) {
        self.replaced.push((at, inst));
    }

    pub fn remove(&mut self, at: usize, old: Inst) {
        self.replace(at, Inst { op: Op::Nop, ..old });
    }

    pub fn new_reg_like(&mut self, info: RegInfo) -> Reg {
        self.new_regs.push(info);
        Reg((self.first_new_reg + self.new_regs.len() - 1) as u32)
    }

    pub fn info_of_new(&self, reg: Reg) -> RegInfo {
        self.new_regs[reg.index() - self.first_new_reg]
    }

    pub fn new_label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    pub fn apply(self, f: &mut Function) {
        f.regs.extend(self.new_regs);
        f.labels = self.labels;
        for (at, inst) in self.replaced {
            f.insts[at] = inst;
        }
        insert_all(&mut f.insts, self.inserted);
        f.insts.retain(|inst| !matches!(inst.op, Op::Nop));
    }
}

pub struct Before<'a> {
    edits: &'a mut Edits,
    at: usize,
    pos: Pos,
}

impl Builder for Before<'_> {
    fn new_reg(&mut self, ty: Type) -> Reg {
        self.edits.new_reg_like(RegInfo { ty, name: EMPTY })
    }

    fn push(&mut self, width: Width, op: Op) {
        self.edits.insert(self.at, Inst { op, width, pos: self.pos });
    }
}
