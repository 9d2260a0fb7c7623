//! Does the work of the simplest library functions in place, which is less work than calling them.
//!
//!     call memcpy(p, q, 4)        t.0 = [q]
//!                                 [p] = t.0
//!
//! The standard reserves these names, so a program cannot mean anything else by them, unless it
//! defines them itself, or says `-fno-builtin`.

use crate::abi::{Place, RDI, RDX, RSI, Register, XMM0, result_place};
use crate::arith::{BinOp, Cond, UnOp, Width};
use crate::ast::{Ast, GlobalId};
use crate::globals::State;
use crate::ir::{Address, Base, Callee, Function, Inst, Op, Operand, Reg};
use crate::memory::at;
use crate::toolbox::ir::build::{Append, Builder};
use crate::toolbox::ir::runs::{leading_params, trailing_args};
use crate::toolbox::ir::writers::Writers;

/// The most bytes that are copied or set piece by piece.
const MOST_BYTES: i32 = 32;

pub fn expand(f: &mut Function, ast: &Ast) {
    if !f.insts.iter().any(|inst| library_callee(inst, ast).is_some()) {
        return;
    }
    let writers = Writers::new(f);
    let old = std::mem::take(&mut f.insts);
    f.insts.reserve(old.len());
    let table_of = |name: &str| {
        let symbol = format!("__ctype_{name}_loc");
        ast.global_ids().find(|&id| ast[id].is_const && ast[id].symbol == symbol)
    };
    let mut copied = 0;
    for (at, inst) in old.iter().enumerate() {
        let Some(name) = library_callee(inst, ast) else { continue };
        let start = at - trailing_args(&old[..at]).len();
        f.insts.extend(&old[copied..start]);
        copied = start;

        let results = leading_params(&old[at + 1..]);
        let writer_of = |reg: Reg| Some(old[writers.before(start, reg)?].op);
        let mut writer = Writer {
            out: Append { f, pos: old[start].pos },
            ast,
            writer_of: &writer_of,
            table_of: &table_of,
            call: &old[start..=at],
            result: results.first(),
        };
        if results.len() <= 1 && writer.replace(name).is_some() {
            copied = at + 1 + results.len();
        }
    }
    f.insts.extend(&old[copied..]);
}

/// The name of the function that `inst` calls, if that may be the library's.
fn library_callee<'a>(inst: &Inst, ast: &'a Ast) -> Option<&'a str> {
    let Op::Call { callee: Callee::Direct(id), .. } = inst.op else { return None };
    let global = &ast[id];
    (global.state == State::Declared && !global.is_no_builtin).then_some(&global.symbol)
}

/// Its methods write nothing, and return `None`, for a call that has to stay.
struct Writer<'a> {
    out: Append<'a>,
    ast: &'a Ast,
    /// What gave a register the value that it has at the call.
    writer_of: &'a dyn Fn(Reg) -> Option<Op>,
    /// The function that leads to the table for `tolower` or `toupper`, if that is declared.
    table_of: &'a dyn Fn(&str) -> Option<GlobalId>,
    /// The ARGs and the CALL.
    call: &'a [Inst],
    /// The PARAM after them.
    result: Option<&'a Inst>,
}

impl Writer<'_> {
    fn replace(&mut self, name: &str) -> Option<()> {
        match name {
            "memcpy" => self.fill(Some(self.reg_arg(RSI)?)),
            "memset" if self.arg(RSI)? == Operand::Imm(0) => self.fill(None),
            "strlen" => self.length(),
            "tolower" | "toupper" => self.change_case(name),
            "abs" | "labs" | "llabs" => self.absolute(),
            "fabs" | "fabsf" => self.magnitude(),
            "sqrt" | "sqrtf" => self.square_root(),
            _ => None,
        }
    }

    fn arg(&self, register: Register) -> Option<Operand> {
        self.call.iter().find_map(|inst| match inst.op {
            Op::Arg { src, place } if place == Place::Register(register) => Some(src),
            _ => None,
        })
    }

    fn reg_arg(&self, register: Register) -> Option<Reg> {
        match self.arg(register)? {
            Operand::Reg(reg) => Some(reg),
            Operand::Imm(_) => None,
        }
    }

    /// Copies from where `from` points; with no `from`, zeros.
    fn fill(&mut self, from: Option<Reg>) -> Option<()> {
        let to = self.reg_arg(RDI)?;
        let Operand::Imm(size @ 0..=MOST_BYTES) = self.arg(RDX)? else { return None };
        if self.result.is_some_and(|result| result.width != Width::I64) {
            return None;
        }
        self.out.copy_in_pieces(at(to, 0), from.map(|from| at(from, 0)), size as u64);
        if let Some(dst) = self.result.and_then(|result| result.op.def()) {
            self.out.push(Width::I64, Op::Mov { dst, src: to });
        }
        Some(())
    }

    /// The length of a string literal is known.
    fn length(&mut self) -> Option<()> {
        let text = self.reg_arg(RDI)?;
        let dst = self.result?.op.def()?;
        let Op::Lea { addr: Address { base: Base::Global(id), index: None, offset: 0 }, .. } =
            (self.writer_of)(text)?
        else {
            return None;
        };
        let literal = Some(&self.ast[id]).filter(|global| global.is_literal)?;
        let bytes = &literal.data.bytes;
        let length = bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len());
        let width = Some(self.result?.width).filter(|width| !width.is_float())?;
        self.out.push(width, Op::Imm { dst, value: length as i64 });
        Some(())
    }

    /// glibc has a table for each case, with an entry for each `signed char` and `unsigned char`.
    /// A `const` function says where the thread keeps its pointer to it, so a loop asks only once.
    fn change_case(&mut self, name: &str) -> Option<()> {
        let character = self.reg_arg(RDI)?;
        let dst = self.result.filter(|result| result.width == Width::I32)?.op.def()?;
        let callee = Callee::Direct((self.table_of)(name)?);
        self.out.push(Width::I64, Op::Call { callee, stack: 0, floats: None });
        let place = result_place(Width::I64);
        let pointer = self.out.value(Width::I64, |dst| Op::Param { dst, place });
        let index = self.out.extended(character, Width::I32, true);
        self.out.push(Width::I32, Op::Mov { dst, src: index });

        // A number that has no entry stays as it is.
        let done = self.out.f.new_label();
        let entry = self.out.compute(BinOp::Sub, index, Operand::Imm(i8::MIN.into()));
        self.out.jump_if(Width::I64, entry, Cond::UGe, Operand::Imm(128 + 256), done);
        let table = self.out.load(Width::I64, at(pointer, 0), false);
        let addr = Address { index: Some((index, Width::I32)), ..at(table, 0) };
        self.out.push(Width::I32, Op::Load { dst, addr, signed: true, volatile: false });
        self.out.push(Width::I64, Op::Label(done));
        Some(())
    }

    /// `src < 0 ? -src : src`
    fn absolute(&mut self) -> Option<()> {
        let src = self.reg_arg(RDI)?;
        let dst = self.result?.op.def()?;
        let width = self.result?.width;
        if !matches!(width, Width::I32 | Width::I64) {
            return None;
        }
        let negated = self.out.value(width, |dst| Op::Unary { op: UnOp::Neg, dst, src });
        let op = BinOp::Compare(Cond::Lt);
        let test =
            self.out.value(width, |dst| Op::Binary { op, dst, lhs: src, rhs: Operand::Imm(0) });
        self.out.push(width, Op::Select { dst, test, then: negated, otherwise: src });
        Some(())
    }

    /// The result, the operand and their width, for a function from `float` or `double` to the same.
    fn of_one_float(&self) -> Option<(Reg, Reg, Width)> {
        let src = self.reg_arg(XMM0)?;
        let dst = self.result?.op.def()?;
        let width = self.result?.width;
        let fits = matches!(width, Width::F32 | Width::F64) && self.call[0].width == width;
        fits.then_some((dst, src, width))
    }

    /// Clears the sign bit. The mask is a constant like any other, so it can wait outside a loop.
    fn magnitude(&mut self) -> Option<()> {
        let (dst, src, width) = self.of_one_float()?;
        let value = i64::MAX >> (64 - width.bits());
        let mask = self.out.value(width, |dst| Op::Imm { dst, value });
        self.out.push(width, Op::Binary { op: BinOp::And, dst, lhs: src, rhs: Operand::Reg(mask) });
        Some(())
    }

    /// A negative operand has to set `errno`, so where the result is not a number, call after all.
    fn square_root(&mut self) -> Option<()> {
        let (dst, src, width) = self.of_one_float()?;
        let root = self.out.value(width, |dst| Op::Unary { op: UnOp::Sqrt, dst, src });
        // Only a NaN differs from itself.
        let done = self.out.f.new_label();
        self.out.jump_if(width, root, Cond::Eq, Operand::Reg(root), done);
        self.out.f.insts.extend(self.call);
        self.out.push(width, Op::Label(done));
        self.out.push(width, Op::Mov { dst, src: root });
        Some(())
    }
}
