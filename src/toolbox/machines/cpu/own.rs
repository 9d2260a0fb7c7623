//! Makes a listing of minic's own machine code, which is data already and has no text to be read.

use super::instruction::{Kind, NONE, Operand};
use super::listing::{CANARY, Fix, Instruction, Item, Listing, Meaning, Piece, Sum, SymbolId};
use super::suffixes;
use crate::arith::Width;
use crate::asm::{Asm, Section};
use crate::ast::{Ast, GlobalId};
use crate::gen_data::{Variable, variables};
use crate::ir::{Function, Label};
use crate::machine::{self, Code, Loc, Mnemonic};
use crate::source::{Error, Pos, Result};
use crate::toolbox::build::emit::Emitter;

struct Lister<'a> {
    ast: &'a Ast,
    listing: Listing,
    /// Prints each instruction for messages.
    asm: Asm<'a>,
    pos: Pos,
}

pub fn compile(emitter: &Emitter, mut functions: Vec<Function>) -> Result<Listing> {
    let codes: Vec<Code> = functions.iter_mut().map(|f| emitter.machine_code(f).0).collect();
    list(emitter.ast, functions.iter().zip(&codes))
}

pub fn list<'a>(
    ast: &Ast,
    functions: impl Iterator<Item = (&'a Function, &'a Code)>,
) -> Result<Listing> {
    let mut lister =
        Lister { ast, listing: Listing::default(), asm: Asm::new(&ast.globals), pos: Pos(0) };
    for (function, code) in functions {
        lister.function(function, code)?;
    }
    for variable in variables(ast) {
        lister.variable(&variable)?;
    }
    Ok(lister.listing)
}

impl Lister<'_> {
    fn global(&mut self, id: GlobalId) -> SymbolId {
        let global = &self.ast[id];
        let id = self.listing.symbol(&global.symbol, self.pos);
        let symbol = &mut self.listing.symbols[id];
        (symbol.is_global, symbol.is_weak, symbol.is_start) =
            (!global.is_static, global.is_weak, true);
        id
    }

    fn label(&mut self, label: Label) -> SymbolId {
        self.listing.symbol(&format!(".L{}_{}", self.asm.function.0, label.0), self.pos)
    }

    fn function(&mut self, f: &Function, code: &Code) -> Result<()> {
        self.asm.function = f.global;
        self.pos = self.ast[f.global].pos;
        let id = self.global(f.global);
        self.listing.symbols[id].align = self.ast[f.global].code_align;
        self.listing.label(id, self.pos)?;
        for line in &code.lines {
            self.pos = line.origin.map_or(self.pos, |at| f.insts[at as usize].pos);
            match line.item {
                machine::Item::Instruction(instruction) => self.instruction(instruction)?,
                machine::Item::Label(label) => {
                    let id = self.label(label);
                    self.listing.label(id, self.pos)?;
                }
                machine::Item::Table(_) | machine::Item::Frame(_) => {}
            }
        }
        for table in &code.tables {
            let targets = (0..).step_by(8).zip(&table.targets);
            let fixes =
                targets.map(|(at, &label)| pointer(at, Sum::of(self.label(label)))).collect();
            let id = self.label(table.label);
            self.piece(
                id,
                Piece { size: 8 * table.targets.len() as u64, fixes, ..Piece::default() },
            )?;
        }
        Ok(())
    }

    fn variable(&mut self, &Variable { id, section, align, size, data }: &Variable) -> Result<()> {
        self.pos = self.ast[id].pos;
        let mut fixes = Vec::new();
        for (&at, &target) in &data.pointers {
            let constant = i64::from_le_bytes(std::array::from_fn(|byte| data.bytes[at + byte]));
            fixes.push(pointer(at as u64, Sum { constant, ..Sum::of(self.global(target)) }));
        }
        let is_writable = matches!(section, Section::Data | Section::Zeros);
        let bytes = data.bytes.clone();
        let id = self.global(id);
        self.piece(
            id,
            Piece { size: size as u64, align, is_writable, bytes, fixes, ..Piece::default() },
        )
    }

    fn piece(&mut self, id: SymbolId, piece: Piece) -> Result<()> {
        let meaning = Meaning::Data { piece: self.listing.pieces.len(), offset: 0 };
        self.listing.pieces.push(Piece { name: self.listing.symbols[id].name.clone(), ..piece });
        self.listing.define(id, self.pos, meaning)
    }

    fn instruction(&mut self, instruction: machine::Instruction) -> Result<()> {
        let machine::Instruction { mnemonic, operands: locs, widths } = instruction;
        // As in the text, a register of the same width says how much memory is meant.
        let is_size_shown = locs.iter().flatten().any(|loc| loc.is_reg()) && widths[0] == widths[1];
        let mut operands = Vec::new();
        let mut sums = [Sum::default(); 3];
        for (side, &loc) in locs.iter().flatten().enumerate() {
            let size =
                if is_size_shown && loc.is_memory() { 0 } else { widths[side].bytes() as u8 };
            let (operand, sum) = self.operand(loc, size);
            operands.push(Operand { value: sum.constant, ..operand });
            sums[side] = sum;
        }
        let name = match mnemonic {
            Mnemonic::UncheckedJmp | Mnemonic::TailJmp => "jmp".into(),
            Mnemonic::Cmpxchg => "cmpxchg".into(),
            Mnemonic::ImulBy(factor) => {
                operands.push(Operand::constant(factor.into(), 0));
                sums[2] = i64::from(factor).into();
                "imul".into()
            }
            _ => mnemonic.spelling().concat(),
        };
        let step =
            suffixes::check_known(&name).and_then(|()| suffixes::decode(&name, &operands, false));
        let step = step.map_err(|why| Error::new(self.pos, why))?;
        self.asm.instruction(&instruction);
        let text = String::from_utf8_lossy(&std::mem::take(&mut self.asm.out)).trim().into();
        self.listing
            .items
            .push(Item::Instruction(Instruction { pos: self.pos, text, name, step, sums }.into()));
        Ok(())
    }

    fn operand(&mut self, loc: Loc, size: u8) -> (Operand, Sum) {
        let memory =
            Operand { kind: Kind::Memory, size, register: NONE, index: NONE, ..Operand::default() };
        let constant = Operand::constant(0, 0);
        match loc {
            Loc::Reg(register) if loc.is_xmm() => {
                (Operand { kind: Kind::Vector, ..Operand::register(register, 16) }, Sum::default())
            }
            Loc::Reg(register) => (Operand::register(register, size), Sum::default()),
            Loc::Imm(value) => (constant, value.into()),
            Loc::Mem { base, index, offset } => {
                let (index, shift) =
                    index.map_or((NONE, 0), |(index, scale)| (index.0, scale as u8));
                (Operand { register: base.0, index, shift, ..memory }, i64::from(offset).into())
            }
            Loc::Global { id, offset } => {
                (memory, Sum { constant: offset.into(), ..Sum::of(self.global(id)) })
            }
            Loc::Got(id) => (memory, Sum { is_in_table: true, ..Sum::of(self.global(id)) }),
            Loc::ThreadEntry(_) => unreachable!("an interpreter's one thread has plain globals"),
            Loc::Table(label) => (memory, Sum::of(self.label(label))),
            Loc::Thread(_) => (memory, Sum::of(self.listing.symbol(CANARY, self.pos))),
            Loc::Label(label) => (constant, Sum::of(self.label(label))),
            Loc::Function(id) => (constant, Sum::of(self.global(id))),
        }
    }
}

fn pointer(at: u64, sum: Sum) -> Fix {
    Fix { at, width: Width::I64, sum }
}
