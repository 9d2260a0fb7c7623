//! Reads assembly as the GNU assembler does, a statement at a time.

mod registers;
mod words;

use super::forms::decode;
use super::instruction::{Kind, Operand};
use super::listing::{Instruction, Item, Listing, Sum, SymbolId};
use crate::source::{Error, File, Result};
use words::{Words, is_name_byte};

struct Reader<'a> {
    words: Words<'a>,
    listing: Listing,
}

pub fn read(file: &File) -> Result<Listing> {
    let mut reader = Reader { words: Words::new(file), listing: Listing::default() };
    while !reader.words.peek().is_empty() {
        reader.statement()?;
    }
    Ok(reader.listing)
}

impl Reader<'_> {
    fn statement(&mut self) -> Result<()> {
        let pos = self.words.pos();
        let mut ahead = self.words;
        match (ahead.take(), ahead.take()) {
            (b"\n" | b";", _) => _ = self.words.take(),
            (_, b":") => {
                let id = self.symbol()?;
                self.words = ahead;
                return self.listing.label(id, pos);
            }
            (b".global" | b".globl", _) => {
                self.words.take();
                let id = self.symbol()?;
                self.listing.symbols[id].is_global = true;
            }
            ([b'.', ..], _) => self.words.skip_statement(),
            _ => self.instruction()?,
        }
        Ok(())
    }

    fn symbol(&mut self) -> Result<SymbolId> {
        let name = match self.words.peek() {
            [b'"', name @ .., b'"'] => name,
            name @ [first, ..] if is_name_byte(*first) => name,
            _ => return self.words.expected("a name"),
        };
        let id = self.listing.symbol(&String::from_utf8_lossy(name), self.words.pos());
        self.words.take();
        Ok(id)
    }

    fn instruction(&mut self) -> Result<()> {
        let pos = self.words.pos();
        let name = String::from_utf8_lossy(self.words.take()).to_lowercase();
        let mut operands = Vec::new();
        let mut sums = [Sum::default(); 3];
        while !self.words.is_at_end() && operands.len() < sums.len() {
            if !operands.is_empty() && !self.words.eat(",") {
                return self.words.expected("','");
            }
            let (operand, sum) = self.operand()?;
            sums[operands.len()] = sum;
            operands.push(operand);
        }
        let step = decode(&name, &operands).map_err(|why| Error::new(pos, why))?;
        self.listing.items.push(Item::Instruction(Instruction { pos, step, sums }.into()));
        Ok(())
    }

    fn operand(&mut self) -> Result<(Operand, Sum)> {
        let constant = Operand { kind: Kind::Immediate, ..Operand::default() };
        let word = self.words.peek();
        let found = match String::from_utf8_lossy(word).parse::<i64>() {
            _ if let Some(register) = registers::register(word) => (register, Sum::default()),
            Ok(number) => (constant, number.into()),
            Err(_) => return Ok((constant, Sum::of(self.symbol()?))),
        };
        self.words.take();
        Ok(found)
    }
}
