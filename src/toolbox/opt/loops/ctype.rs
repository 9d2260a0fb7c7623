//! Asks the C library once for its tables of characters, and not in each round of a loop.
//!
//!                                         t.1 = call __ctype_b_loc()
//!     L:  t.0 = call __ctype_b_loc()      L:  t.0 = t.1
//!
//! `isdigit(c)` is a macro for `(*__ctype_b_loc())[c] & 0x800`. That function only says where the
//! thread keeps its pointer to the table, so the answer stays right when the locale changes.
//! `tolower` and `toupper` have such tables too.

use super::edits::Edits;
use super::nest::Nest;
use crate::abi::result_place;
use crate::arith::Width::{I32, I64};
use crate::arith::{BinOp, Cond, UnOp, Width};
use crate::ast::{Ast, GlobalId};
use crate::globals::State;
use crate::ir::{Address, Base, Callee, Inst, Odds, Op, Operand, Reg, RegInfo};
use crate::names::EMPTY;
use crate::toolbox::ir::runs::leading_params;
use crate::types::Type;

/// A table has an entry for each `signed char` and each `unsigned char`.
const FIRST: i32 = -128;
const ENTRIES: i32 = 384;

pub fn ask_once(nest: &Nest, edits: &mut Edits) {
    let mut writer = Writer { nest, edits, answers: Vec::new() };
    let in_loops = nest.cfg.blocks().filter(|&block| nest.tree.innermost[block].is_some());
    for at in in_loops.flat_map(|block| nest.cfg.insts(block)) {
        if let Op::Call { callee: Callee::Direct(id), .. } = nest.f.insts[at].op
            && nest.file.ast[id].state == State::Declared
            && !nest.file.ast[id].is_no_builtin
        {
            writer.replace(at, id);
        }
    }
}

/// `<ctype.h>` declares the function for a table a little above those that use it.
fn declared_above(ast: &Ast, user: GlobalId, name: &str) -> Option<GlobalId> {
    (0..user.0).rev().take(32).map(GlobalId).find(|&id| ast[id].symbol == name)
}

struct Writer<'a, 'f> {
    nest: &'a Nest<'f>,
    edits: &'a mut Edits,
    /// The functions that are called on entry by now, and where their answers are.
    answers: Vec<(GlobalId, Reg)>,
}

impl Writer<'_, '_> {
    fn replace(&mut self, at: usize, id: GlobalId) -> Option<()> {
        let insts = &self.nest.f.insts;
        let ast = self.nest.file.ast;
        let result = insts[at + 1];
        let Op::Param { dst, .. } = result.op else { return None };
        let table = match ast[id].symbol.as_str() {
            "__ctype_b_loc" if result.width == I64 => None,
            "tolower" => Some(declared_above(ast, id, "__ctype_tolower_loc")?),
            "toupper" => Some(declared_above(ast, id, "__ctype_toupper_loc")?),
            _ => return None,
        };
        if let Some(table) = table {
            let Op::Arg { src: Operand::Reg(character), .. } = insts[at - 1].op else {
                return None;
            };
            self.look_up(at, table, dst, character);
            self.edits.remove(at - 1, insts[at - 1]);
        } else {
            let src = self.answer(id);
            self.put(at, I64, Op::Mov { dst, src });
        }
        self.edits.remove(at, insts[at]);
        self.edits.remove(at + 1, result);
        Some(())
    }

    /// A number that has no entry stays as it is.
    fn look_up(&mut self, at: usize, table: GlobalId, dst: Reg, character: Reg) {
        let index = self.new_reg();
        let extend = UnOp::Convert { from: I32, signed: true };
        self.put(at, I64, Op::Unary { op: extend, dst: index, src: character });
        self.put(at, I32, Op::Mov { dst, src: index });

        let lhs = self.new_reg();
        let target = self.edits.new_label();
        self.put(
            at,
            I64,
            Op::Binary { op: BinOp::Sub, dst: lhs, lhs: index, rhs: Operand::Imm(FIRST) },
        );
        let rhs = Operand::Imm(ENTRIES);
        self.put(
            at,
            I64,
            Op::Branch { cond: Cond::UGe, when: true, lhs, rhs, target, odds: Odds::Even },
        );

        let start = self.new_reg();
        let addr = Address::of(Base::Reg(self.answer(table)));
        self.put(at, I64, Op::Load { dst: start, addr, signed: false, volatile: false });
        let addr = Address { base: Base::Reg(start), index: Some((index, I32)), offset: 0 };
        self.put(at, I32, Op::Load { dst, addr, signed: true, volatile: false });
        self.put(at, I64, Op::Label(target));
    }

    /// The register that holds what function `id` said on entry.
    fn answer(&mut self, id: GlobalId) -> Reg {
        if let Some(&(_, answer)) = self.answers.iter().find(|(asked, _)| *asked == id) {
            return answer;
        }
        let dst = self.new_reg();
        let entry = leading_params(&self.nest.f.insts).len();
        self.put(entry, I64, Op::Call { callee: Callee::Direct(id), stack: 0, floats: None });
        self.put(entry, I64, Op::Param { dst, place: result_place(I64) });
        self.answers.push((id, dst));
        dst
    }

    fn new_reg(&mut self) -> Reg {
        self.edits.new_reg_like(RegInfo { ty: Type::LONG, name: EMPTY })
    }

    fn put(&mut self, before: usize, width: Width, op: Op) {
        self.edits.insert(before, Inst { op, width, ..self.nest.f.insts[before] });
    }
}
