//! The code that `bind` puts around a lab's own: it makes the arrays, checks their offsets, and
//! prints the results. Being IR, it is the same for the interpreter and in a compiled program.
//!
//!     x = a[i]            if u32 i < 65536 goto L
//!                         call fprintf(stderr, ...);  return 1
//!                         L: x = [a + i*4]

use super::arrays::CELLS;
use super::symbols::function_type;
use super::values::Values;
use crate::abi::{INTEGER_ARGUMENTS, Place};
use crate::arith::Width::{self, I32, I64};
use crate::arith::{BinOp, Cond, UnOp};
use crate::ast::{Ast, GlobalId};
use crate::globals::{Global, State};
use crate::ir::{Address, Base, Callee, Function, Inst, Label, Odds, Op, Operand, Reg};
use crate::source::Pos;
use crate::toolbox::base::message::complaint;
use crate::toolbox::front::unit::Unit;
use crate::toolbox::ir::tac::lab::{CELL_BYTES, Lab};
use crate::types::{Length, Shape, Type};
use std::collections::HashMap;

pub struct Harness<'a> {
    pub ast: &'a mut Ast,
    pub f: &'a mut Function,
    pub unit: &'a Unit,
    /// The place that new instructions are laid to.
    pub pos: Pos,
    /// The strings made so far, by their text, and the library's globals, by their names.
    pub known: HashMap<String, GlobalId>,
}

impl Harness<'_> {
    pub fn name(&self, reg: Reg) -> String {
        self.unit.names.text(self.f.regs[reg.index()].name).into()
    }

    pub fn names(&self, regs: &[Reg]) -> Vec<String> {
        regs.iter().map(|&reg| self.name(reg)).collect()
    }

    pub fn create_array(&mut self, array: Reg, values: &Values) {
        let length = Length::Fixed(CELLS as u64);
        let ty = self.ast.types.intern(Shape::Array(Type::INT, length));
        let id = self.ast.private_global(".L.array", ty, self.pos);
        self.emit(I64, Op::Lea { dst: array, addr: Address::of(Base::Global(id)) });
        for (offset, value) in values.cells_of(&self.name(array)) {
            let addr = Address { offset: CELL_BYTES * offset, ..Address::of(Base::Reg(array)) };
            self.emit(I32, Op::Store { addr, src: Operand::Imm(value), volatile: false });
        }
    }

    /// Ends the program if `addr` is outside its `array`. Returns an address to use instead.
    pub fn checked(&mut self, array: Reg, addr: Address) -> Result<Address, String> {
        let offset = self.f.new_reg(Type::LONG);
        let fixed = addr.offset / CELL_BYTES;
        match addr.index {
            Some((lhs, _)) => {
                let rhs = Operand::Imm(fixed);
                self.emit(I32, Op::Binary { op: BinOp::Add, dst: offset, lhs, rhs });
            }
            None => self.emit(I32, Op::Imm { dst: offset, value: fixed.into() }),
        }
        let is_inside = self.f.new_label();
        self.branch(Cond::ULt, offset, CELLS, is_inside);
        let place = self.unit.sources.locate(self.pos);
        let heading = format!("{}:{}", place.file.replace('%', "%%"), place.line);
        let fault = format!("{}[%d] is outside the offsets 0 to {}", self.name(array), CELLS - 1);
        self.complain(&format!("{heading}: error: {fault}"), offset)?;
        self.emit(I32, Op::Return(Some(Operand::Imm(1))));
        self.emit(I64, Op::Label(is_inside));
        let index = self.f.new_reg(Type::LONG);
        let op = UnOp::Convert { from: I32, signed: true };
        self.emit(I64, Op::Unary { op, dst: index, src: offset });
        Ok(Address { base: addr.base, index: Some((index, I32)), offset: 0 })
    }

    pub fn print_all(&mut self, lab: &Lab, result: Option<Operand>) -> Result<(), String> {
        for &variable in &lab.results {
            self.print(&format!("{} = %d", self.name(variable)), &[Operand::Reg(variable)])?;
        }
        for &array in &lab.arrays {
            self.print_array(array)?;
        }
        match result {
            Some(result) => self.print("return %d", &[result]),
            None => Ok(()),
        }
    }

    /// A loop over the cells, which prints those that are not 0.
    fn print_array(&mut self, array: Reg) -> Result<(), String> {
        let offset = self.f.new_reg(Type::LONG);
        let cell = self.f.new_reg(Type::INT);
        let top = self.f.new_label();
        let next = self.f.new_label();
        let addr = Address { base: Base::Reg(array), index: Some((offset, I32)), offset: 0 };
        self.emit(I64, Op::Imm { dst: offset, value: 0 });
        self.emit(I64, Op::Label(top));
        self.emit(I32, Op::Load { dst: cell, addr, signed: true, volatile: false });
        self.branch(Cond::Eq, cell, 0, next);
        let format = format!("{}[%d] = %d", self.name(array));
        self.print(&format, &[Operand::Reg(offset), Operand::Reg(cell)])?;
        self.emit(I64, Op::Label(next));
        let rhs = Operand::Imm(1);
        self.emit(I64, Op::Binary { op: BinOp::Add, dst: offset, lhs: offset, rhs });
        self.branch(Cond::Lt, offset, CELLS, top);
        Ok(())
    }

    fn print(&mut self, format: &str, values: &[Operand]) -> Result<(), String> {
        let format = self.line(format);
        self.call("printf", &[format], values)
    }

    fn complain(&mut self, format: &str, value: Reg) -> Result<(), String> {
        let stream = self.f.new_reg(Type::SIZE);
        for base in [Base::Got(self.library("stderr", Type::SIZE)?), Base::Reg(stream)] {
            let addr = Address::of(base);
            self.emit(I64, Op::Load { dst: stream, addr, signed: true, volatile: false });
        }
        let format = self.line(format);
        self.call("fprintf", &[stream, format], &[Operand::Reg(value)])
    }

    /// A register that points to `text` and a line break.
    fn line(&mut self, text: &str) -> Reg {
        let id = *self.known.entry(text.into()).or_insert_with(|| {
            let bytes = format!("{text}\n\0").into_bytes();
            let ty = Shape::Array(Type::CHAR, Length::Fixed(bytes.len() as u64));
            let ty = self.ast.types.intern(ty);
            let id = self.ast.private_global(".L.report", ty, self.pos);
            self.ast.globals[id.index()].data.bytes = bytes;
            id
        });
        let dst = self.f.new_reg(Type::SIZE);
        self.emit(I64, Op::Lea { dst, addr: Address::of(Base::Global(id)) });
        dst
    }

    fn call(&mut self, name: &str, pointers: &[Reg], values: &[Operand]) -> Result<(), String> {
        let ty = function_type(&mut self.ast.types, Vec::new());
        let callee = Callee::Direct(self.library(name, ty)?);
        let pointers = pointers.iter().map(|&reg| (I64, Operand::Reg(reg)));
        let arguments = pointers.chain(values.iter().map(|&value| (I32, value)));
        for ((width, src), register) in arguments.zip(INTEGER_ARGUMENTS) {
            self.emit(width, Op::Arg { src, place: Place::Register(register) });
        }
        self.emit(I64, Op::Call { callee, stack: 0, floats: Some(0) });
        Ok(())
    }

    /// A global of the C library.
    fn library(&mut self, name: &str, ty: Type) -> Result<GlobalId, String> {
        if let Some(&id) = self.known.get(name) {
            return Ok(id);
        }
        let globals = &self.ast.globals;
        let id = match globals.iter().position(|global| global.symbol == name) {
            Some(index) if globals[index].state == State::Declared => GlobalId(index as u32),
            Some(_) => return Err(complaint(format!("'{name}' cannot be defined beside a lab"))),
            None => self.ast.new_global(Global { symbol: name.into(), ty, ..Global::default() }),
        };
        self.known.insert(name.into(), id);
        Ok(id)
    }

    fn branch(&mut self, cond: Cond, lhs: Reg, limit: i32, target: Label) {
        self.emit(
            I32,
            Op::Branch {
                cond,
                when: true,
                lhs,
                rhs: Operand::Imm(limit),
                target,
                odds: Odds::Even,
            },
        );
    }

    fn emit(&mut self, width: Width, op: Op) {
        self.f.insts.push(Inst { op, width, pos: self.pos });
    }
}
