//! Appends instructions, and fills in forward jumps once their targets are known.
//!
//!     1: JumpIfFalse(?)        is patched, when its label is placed at 4, to        1: JumpIfFalse(4)

use super::bytecode::Inst;
use super::fold::folded;
use crate::source::Pos;

#[derive(Clone, Copy)]
pub struct Label(pub usize);

#[derive(Clone)]
enum Target {
    /// Not placed yet. These jumps are waiting for it.
    Ahead(Vec<usize>),
    At(usize),
}

pub struct Builder {
    pub code: Vec<(Inst, Pos)>,
    /// The place in the source that new instructions come from.
    pub pos: Pos,
    targets: Vec<Target>,
    is_reachable: bool,
    folds: bool,
    /// Where the last label is. What is pushed above it may not be what a jump brings there.
    last_label: usize,
}

impl Builder {
    /// The first `labels` labels are the source's own.
    pub fn new(labels: usize, pos: Pos, folds: bool) -> Builder {
        Builder {
            code: Vec::new(),
            pos,
            targets: vec![Target::Ahead(Vec::new()); labels],
            is_reachable: true,
            folds,
            last_label: 0,
        }
    }

    /// Appends an instruction, unless nothing can reach it.
    pub fn emit(&mut self, mut inst: Inst) {
        if !self.is_reachable {
            return;
        }
        if self.folds
            && let Some((value, pushes)) = folded(&self.code[self.last_label..], inst)
        {
            self.code.truncate(self.code.len() - pushes);
            inst = Inst::Push(value);
        }
        self.code.push((inst, self.pos));
        self.is_reachable = !matches!(inst, Inst::Jump(_) | Inst::Return);
    }

    pub fn label(&mut self) -> Label {
        self.targets.push(Target::Ahead(Vec::new()));
        Label(self.targets.len() - 1)
    }

    /// `jump` is `Inst::Jump` or `Inst::JumpIfFalse`.
    pub fn jump(&mut self, jump: fn(usize) -> Inst, label: Label) {
        match &mut self.targets[label.0] {
            &mut Target::At(index) => self.emit(jump(index)),
            Target::Ahead(waiting) => {
                if self.is_reachable {
                    waiting.push(self.code.len());
                }
                self.emit(jump(0));
            }
        }
    }

    /// Places a label to which no later instruction will jump.
    pub fn patch(&mut self, label: Label) {
        let here = self.code.len();
        self.last_label = here;
        let before = std::mem::replace(&mut self.targets[label.0], Target::At(here));
        let Target::Ahead(waiting) = before else { return };
        for jump in waiting {
            let (inst, _) = &mut self.code[jump];
            if let Inst::Jump(target) | Inst::JumpIfFalse(target) = inst {
                *target = here;
            }
            self.is_reachable = true;
        }
    }

    /// Places a label that may also be jumped back to.
    pub fn place(&mut self, label: Label) {
        self.patch(label);
        self.is_reachable = true;
    }
}
