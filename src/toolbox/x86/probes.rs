//! `-fstack-clash-protection`: touches each page by which the stack grows.
//!
//! Below the stack lies a page that faults. A big frame could step over it, into other memory.
//!
//!     sub rsp, 9000           lea rax, [rsp-9000], and a loop that walks rsp down to rax

use crate::abi::{RAX, RSP};
use crate::arith::Width::I64;
use crate::gen_x86::{AX, SP};
use crate::machine::Mnemonic::{Add, Cmp, Jmp, JumpIf, Lea, Mov, Sub, Test};
use crate::machine::{Code, Flags, Instruction, Item, Line, Loc, Mnemonic};

const PAGE: i32 = 4096;
/// Two steps of this size, with no touch between them, cannot pass a page.
const SAFE_STEP: i64 = 2048;

/// Rewrites each instruction that may move rsp far.
pub fn add_probes(code: &mut Code) {
    for line in std::mem::take(&mut code.lines) {
        let Some(aim) = aim(line.item) else {
            code.lines.push(line);
            continue;
        };
        code.lines.push(Line { item: aim, ..line });
        let walk = walk(code);
        code.lines.extend(walk.map(|item| Line { item, ..line }));
    }
}

/// If `item` may move rsp far: an instruction that puts the new value in rax instead.
fn aim(item: Item) -> Option<Item> {
    let Item::Instruction(Instruction { mnemonic, operands, .. }) = item else { return None };
    match (mnemonic, operands) {
        (Mov, [Some(SP), Some(target)]) => Some(ins(Mov, [AX, target])),
        (Sub, [Some(SP), Some(Loc::Imm(bytes @ SAFE_STEP..))]) => {
            Some(ins(Lea, [AX, Loc::at(RSP, -bytes as i32)]))
        }
        _ => None,
    }
}

/// Moves rsp to rax, a page at a time if that is down.
fn walk(code: &mut Code) -> [Item; 10] {
    let again = code.new_label();
    let done = code.new_label();
    let touch = ins(Test, [Loc::at(RSP, 0), AX]);
    [
        ins(Add, [AX, Loc::Imm(PAGE.into())]),
        Item::Label(again),
        touch,
        ins(Cmp, [SP, AX]),
        ins(JumpIf(Flags::BelowOrEqual), [Loc::Label(done)]),
        ins(Sub, [SP, Loc::Imm(PAGE.into())]),
        ins(Jmp, [Loc::Label(again)]),
        Item::Label(done),
        ins(Lea, [SP, Loc::at(RAX, -PAGE)]),
        touch,
    ]
}

fn ins<const N: usize>(mnemonic: Mnemonic, operands: [Loc; N]) -> Item {
    Item::Instruction(Instruction::new(mnemonic, I64, operands))
}
