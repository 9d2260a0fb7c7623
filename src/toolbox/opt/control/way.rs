//! The way that leads to a switch in a loop, from where its arms come together again.

use crate::arith::UnOp;
use crate::flow::Cfg;
use crate::ir::{Function, Inst, Label, Odds, Op, Reg};
use crate::toolbox::ir::loops::LoopTree;
use crate::toolbox::opt::rules::fold::case_for;
use crate::toolbox::opt::survey::rename_temporaries;

/// The most instructions that are copied for each case.
const LONGEST: usize = 24;

pub struct Way {
    /// In the order in which they run. The last ends with the switch.
    pub blocks: Vec<usize>,
    /// What is switched on. Nothing on the way writes it.
    pub state: Reg,
    /// The extension that it goes through first, if any.
    extension: Option<(UnOp, Reg)>,
    table: usize,
}

impl Way {
    pub fn to_switch(block: usize, f: &Function, cfg: &Cfg, loops: &LoopTree) -> Option<Way> {
        let own = &f.insts[cfg.insts(block)];
        let Op::Switch { src, table } = own.last()?.op else { return None };
        let (state, extension) =
            match own.iter().rfind(|it| it.op.def() == Some(src)).map(|it| it.op) {
                Some(Op::Unary { op: op @ UnOp::Convert { from, .. }, src: state, .. })
                    if !from.is_float() =>
                {
                    (state, Some((op, src)))
                }
                _ => (src, None),
            };
        let mut blocks = Vec::new();
        let mut len = 0;
        let mut next = Some(block);
        while let Some(block) = next {
            let insts = &f.insts[cfg.insts(block)];
            len += insts.len();
            if len > LONGEST || insts.iter().any(|inst| inst.op.def() == Some(state)) {
                break;
            }
            blocks.insert(0, block);
            next = only_way_in(block, f, cfg, loops).filter(|pred| !blocks.contains(pred));
        }
        (!blocks.is_empty()).then_some(Way { blocks, state, extension, table: table as usize })
    }

    pub fn case_for(&self, state: i64, f: &Function) -> Label {
        let value = self.extension.map_or(state, |(op, _)| op.eval(state));
        case_for(&f.switches[self.table], value)
    }

    /// Adds to `new` a copy that goes on to the block `case`, and returns its label.
    pub fn copy_before(
        &self,
        case: usize,
        f: &mut Function,
        cfg: &Cfg,
        reads: &[u32],
        new: &mut Vec<(usize, Inst)>,
    ) -> Label {
        let mut copy = self.straightened(f, cfg, new);
        // The switch is gone, and so is what only it read.
        if let Some((_, extended)) = self.extension.filter(|(_, it)| reads[it.index()] == 1) {
            copy.retain(|inst| inst.op.def() != Some(extended));
        }
        rename_temporaries(&mut copy, f, reads);
        let at = cfg.starts[case];
        let [start, end] = [f.new_label(), f.new_label()];
        let mark = |op: Op| Inst { op, ..f.insts[at] };
        // Whatever fell into the case must still get there.
        copy.splice(..0, [mark(Op::Jump(end)), mark(Op::Label(start))]);
        copy.push(mark(Op::Label(end)));
        new.extend(copy.into_iter().map(|inst| (at, inst)));
        start
    }

    /// The way as one run, whose branches all lead off it. Adds to `new` the labels that they need.
    fn straightened(&self, f: &mut Function, cfg: &Cfg, new: &mut Vec<(usize, Inst)>) -> Vec<Inst> {
        let mut run = Vec::new();
        for (index, &block) in self.blocks.iter().enumerate() {
            let next = self.blocks.get(index + 1).copied();
            for at in cfg.insts(block) {
                let mut inst = f.insts[at];
                match &mut inst.op {
                    Op::Label(_) | Op::Jump(_) | Op::Switch { .. } => continue,
                    Op::Branch { when, target, odds, .. }
                        if Some(cfg.block_of_label[target.0 as usize]) == next =>
                    {
                        *when = !*when;
                        *odds = Odds::Even;
                        *target = f.new_label();
                        new.push((at + 1, Inst { op: Op::Label(*target), ..f.insts[at] }));
                    }
                    _ => {}
                }
                run.push(inst);
            }
        }
        run
    }
}

/// The block before this one, once the loop is going round.
fn only_way_in(block: usize, f: &Function, cfg: &Cfg, loops: &LoopTree) -> Option<usize> {
    let inside = &loops.loops[loops.innermost[block]?];
    let ways = if inside.header == block { &inside.latches } else { &cfg.preds[block] };
    let &[pred] = ways else { return None };
    let is_switch = matches!(f.insts[cfg.insts(pred)].last()?.op, Op::Switch { .. });
    (!is_switch).then_some(pred)
}
