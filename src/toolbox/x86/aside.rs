//! Puts the code that seldom runs at the end of its function, so that the rest runs straight through.
//!
//!         jle .L1                 jg .L2
//!         call fail           .L1: ...
//!     .L1: ...                .L2: call fail;  jmp .L1
//!
//! This comes last, so that all before it can take a jump backwards for a loop.

use crate::arith::Width::I64;
use crate::flow::Cfg;
use crate::frequency::odds;
use crate::ir::{Function, Label, Odds, Op};
use crate::machine::Mnemonic::{Jmp, JumpIf, Ret, TailJmp, UncheckedJmp};
use crate::machine::{Code, Flags, Instruction, Item, Line, Loc, Mnemonic};

pub fn move_aside(code: &mut Code, f: &Function) {
    if !f.insts.iter().any(|inst| matches!(inst.op, Op::Branch { odds: Odds::Mostly, .. })) {
        return;
    }
    let is_rare = rare_insts(f);
    // The usual code and the rare, and which of them the last line went to.
    let mut parts = [Vec::with_capacity(code.lines.len()), Vec::new()];
    let mut last = 0;
    for line in std::mem::take(&mut code.lines) {
        let part = line.origin.map_or(0, |at| usize::from(is_rare[at as usize]));
        if part != last && falls_through(&parts[last]) {
            let label = code.new_label();
            let origin = parts[last].last().and_then(|it: &Line| it.origin);
            add(&mut parts[last], Line { item: jump(Jmp, label), origin });
            add(&mut parts[part], Line { item: Item::Label(label), ..line });
        }
        add(&mut parts[part], line);
        last = part;
    }
    code.lines = parts.concat();
}

/// A block is rare if each way down to it is: from a rare block, or past a branch that mostly jumps.
fn rare_insts(f: &Function) -> Vec<bool> {
    let cfg = Cfg::new(f);
    let mut is_rare = Vec::with_capacity(f.insts.len());
    for block in cfg.blocks() {
        let is_rare_way = |&pred: &usize| {
            let is_skipped = pred + 1 == block && odds(f, &cfg, pred) == Odds::Mostly;
            is_skipped || is_rare.get(cfg.starts[pred]) == Some(&true)
        };
        let mut above = cfg.preds[block].iter().filter(|&&pred| pred < block).peekable();
        let is_rare_block = above.peek().is_some() && above.all(is_rare_way);
        is_rare.resize(cfg.insts(block).end, is_rare_block);
    }
    is_rare
}

fn falls_through(lines: &[Line]) -> bool {
    let last =
        lines.iter().rfind(|line| matches!(line.item, Item::Instruction(_) | Item::Label(_)));
    let Some(Line { item: Item::Instruction(instruction), .. }) = last else { return true };
    !matches!(instruction.mnemonic, Jmp | Ret | TailJmp | UncheckedJmp)
}

fn jump(mnemonic: Mnemonic, target: Label) -> Item {
    Item::Instruction(Instruction::new(mnemonic, I64, [Loc::Label(target)]))
}

fn as_jump(line: &Line) -> Option<(Mnemonic, Label)> {
    let Item::Instruction(Instruction { mnemonic, operands, .. }) = line.item else { return None };
    let [Some(Loc::Label(target)), _] = operands else { return None };
    Some((mnemonic, target))
}

/// Appends `line`. If it is a label, the jumps just before it may now be needless.
fn add(lines: &mut Vec<Line>, line: Line) {
    if let Item::Label(label) = line.item {
        let end =
            lines.iter().rposition(|it| !matches!(it.item, Item::Label(_))).map_or(0, |at| at + 1);
        if end > 0 && as_jump(&lines[end - 1]) == Some((Jmp, label)) {
            lines.remove(end - 1);
        } else if let [.., first, second] = &mut lines[..end]
            && let (Some((JumpIf(flags), skip)), Some((Jmp, far))) =
                (as_jump(first), as_jump(second))
            && let Some(opposite) = opposite(flags).filter(|_| skip == label)
        {
            first.item = jump(JumpIf(opposite), far);
            lines.remove(end - 1);
        }
    }
    lines.push(line);
}

fn opposite(flags: Flags) -> Option<Flags> {
    use Flags::*;
    let pairs = [
        [Equal, NotEqual],
        [Less, GreaterOrEqual],
        [Greater, LessOrEqual],
        [Below, AboveOrEqual],
        [Above, BelowOrEqual],
        [Parity, NoParity],
    ];
    let [one, other] = pairs.into_iter().find(|pair| pair.contains(&flags))?;
    Some(if flags == one { other } else { one })
}
