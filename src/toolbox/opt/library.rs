//! Does the work of the simplest library functions in place, which is less work than calling them.
//!
//!     call memcpy(p, q, 4)        t.0 = [q]
//!                                 [p] = t.0
//!
//! The standard reserves these names, so a program cannot mean anything else by them, unless it
//! defines them itself, or says `-fno-builtin`.

use crate::{abi::*, arith::*, ast::*, ir::*, types::Type};

/// The most bytes that are copied or set piece by piece.
const MOST_BYTES: i32 = 32;

pub fn expand(f: &mut Function, ast: &Ast) {
    let old = std::mem::take(&mut f.insts);
    f.insts.reserve(old.len());
    let mut insts = old.iter().copied().peekable();
    while let Some(inst) = insts.next() {
        f.insts.push(inst);
        let Op::Call { callee: Callee::Direct(id), .. } = inst.op else { continue };
        let Global { symbol, state: State::Declared, is_no_builtin: false, .. } =
            &ast.globals[id.index()]
        else {
            continue;
        };
        let start = f.insts[..f.insts.len() - 1]
            .iter()
            .rposition(|inst| !matches!(inst.op, Op::Arg { .. }))
            .map_or(0, |before| before + 1);
        let result = insts.next_if(|next| matches!(next.op, Op::Param { .. }));
        let mut call = f.insts.split_off(start);
        call.extend(result);
        if (Writer { f, call: &call }).replace(symbol).is_none() {
            f.insts.extend(call);
        }
    }
}

struct Writer<'a> {
    f: &'a mut Function,
    /// The ARGs, the CALL, and any PARAM.
    call: &'a [Inst],
}

impl Writer<'_> {
    /// Writes nothing, and returns `None`, for a call that has to stay.
    fn replace(&mut self, name: &str) -> Option<()> {
        let result = self.call.last().and_then(|last| Some((last.op.def()?, last.width)));
        let (to, from, size) = (self.arg(RDI), self.arg(RSI), self.arg(RDX));
        match (name, to, from, size, self.arg(XMM0), result) {
            (
                "memcpy" | "memset",
                Some(Operand::Reg(to)),
                Some(from),
                Some(Operand::Imm(size @ 0..=MOST_BYTES)),
                _,
                None | Some((_, Width::I64)),
            ) => {
                self.fill(to, from, size as u64, name == "memcpy")?;
                result
                    .into_iter()
                    .for_each(|(dst, width)| self.push(width, Op::Mov { dst, src: to }));
            }
            (
                "abs" | "labs" | "llabs",
                Some(Operand::Reg(src)),
                ..,
                Some((dst, width @ (Width::I32 | Width::I64))),
            ) => {
                let [then, test] = [Type::LONG, Type::INT].map(|ty| self.f.new_reg(ty));
                self.push(width, Op::Unary { op: UnOp::Neg, dst: then, src });
                self.push(
                    width,
                    Op::Binary {
                        op: BinOp::Compare(Cond::Lt),
                        dst: test,
                        lhs: src,
                        rhs: Operand::Imm(0),
                    },
                );
                self.push(width, Op::Select { dst, test, then, otherwise: src });
            }
            (
                "sqrt" | "sqrtf",
                ..,
                Some(Operand::Reg(src)),
                Some((dst, width @ (Width::F32 | Width::F64))),
            ) if self.call[0].width == width => self.square_root(dst, src, width),
            _ => return None,
        }
        Some(())
    }

    fn arg(&self, register: Register) -> Option<Operand> {
        self.call.iter().find_map(|inst| match inst.op {
            Op::Arg { src, place } if place == Place::Register(register) => Some(src),
            _ => None,
        })
    }

    fn push(&mut self, width: Width, op: Op) {
        self.f.insts.push(Inst { op, width, ..self.call[0] });
    }

    fn fill(&mut self, to: Reg, from: Operand, size: u64, is_copy: bool) -> Option<()> {
        if is_copy == matches!(from, Operand::Imm(_)) || !is_copy && from != Operand::Imm(0) {
            return None;
        }
        for (offset, ty) in pieces(size) {
            let at = |reg: Reg| Address { offset, ..Address::of(Base::Reg(reg)) };
            let src = match from {
                Operand::Reg(from) => {
                    let dst = self.f.new_reg(ty);
                    self.push(
                        ty.width(),
                        Op::Load { dst, addr: at(from), signed: false, volatile: false },
                    );
                    Operand::Reg(dst)
                }
                zero => zero,
            };
            self.push(ty.width(), Op::Store { addr: at(to), src, volatile: false });
        }
        Some(())
    }

    /// A negative operand has to set `errno`, so where the result is not a number, call after all.
    fn square_root(&mut self, dst: Reg, src: Reg, width: Width) {
        let (root, done) = (self.f.new_reg(self.f.regs[dst.index()].ty), self.f.new_label());
        self.push(width, Op::Unary { op: UnOp::Sqrt, dst: root, src });
        self.push(
            width,
            Op::Branch {
                cond: Cond::Eq,
                when: true,
                lhs: root,
                rhs: Operand::Reg(root),
                target: done,
            },
        );
        self.f.insts.extend(&self.call[..self.call.len() - 1]);
        self.push(width, Op::Label(done));
        self.push(width, Op::Mov { dst, src: root });
    }
}
