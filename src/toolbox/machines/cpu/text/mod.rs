//! Reads assembly as the GNU assembler does, a statement at a time.

mod att;
mod directives;
mod intel;
mod registers;
mod sections;
mod sums;
mod words;

use super::instruction::{Kind, Operand};
use super::listing::CANARY;
use super::listing::{Instruction, Item, Listing, Sum, SymbolId};
use super::suffixes;
use crate::source::{Error, File, Result, ensure};
use sections::{Contents, Sections};
use std::collections::HashMap;
use words::{Words, is_name_byte};

const CANARY_OFFSET: i64 = 40;
const NO_DISTANCES: &str =
    "instructions have no length here, so a jump cannot count bytes; put a label where it goes";

struct Reader<'a> {
    words: Words<'a>,
    listing: Listing,
    sections: Sections,
    /// How often each number has been a label.
    numbers: HashMap<&'a [u8], usize>,
    is_att: bool,
    /// Present while an operand in Intel's syntax is being read.
    marks: Option<intel::Marks>,
    /// How many terms of an expression are open.
    nesting: usize,
}

pub fn read(file: &File) -> Result<Listing> {
    let mut reader = Reader {
        words: Words::new(file),
        listing: Listing::default(),
        sections: Sections::default(),
        numbers: HashMap::new(),
        is_att: true,
        marks: None,
        nesting: 0,
    };
    while !reader.words.peek().is_empty() {
        reader.statement()?;
    }
    reader.settle_end_labels();
    Ok(reader.listing)
}

impl<'a> Reader<'a> {
    fn statement(&mut self) -> Result<()> {
        let pos = self.words.pos();
        let mut ahead = self.words;
        match (ahead.take(), ahead.take()) {
            (b"\n" | b";", _) => {}
            (name, b":") => {
                let id = self.new_label(name)?;
                self.words = ahead;
                return self.label(id, pos);
            }
            (_, b"=") => self.equate("=")?,
            ([b'.', ..], _) => self.directive()?,
            _ => self.instruction()?,
        }
        if !self.words.is_at_end() {
            return self.words.expected("the end of the line");
        }
        self.words.take();
        Ok(())
    }

    fn new_label(&mut self, name: &'a [u8]) -> Result<SymbolId> {
        let Some(id) = self.numbered(name, 1) else { return self.symbol() };
        *self.numbers.entry(name).or_default() += 1;
        Ok(id)
    }

    /// A number may be a label many times. `1b` is the last `1:`, and `1f` is one `ahead` of that.
    fn numbered(&mut self, digits: &[u8], ahead: usize) -> Option<SymbolId> {
        if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
            return None;
        }
        let turn = self.numbers.get(digits).unwrap_or(&0) + ahead;
        let name = format!("{} (number {turn})", digits.escape_ascii());
        Some(self.listing.symbol(&name, self.words.pos()))
    }

    /// In the running thread's block, compilers look only for the canary of `-fstack-protector`.
    fn canary(&mut self) -> Result<Option<Sum>> {
        let pos = self.words.pos();
        let mut ahead = self.words;
        if !(ahead.eat("fs") && ahead.eat(":")) {
            return Ok(None);
        }
        let has_bracket = ahead.eat("[");
        ensure(
            ahead.number().ok() == Some(CANARY_OFFSET),
            pos,
            "thread-local storage is not supported",
        )?;
        _ = has_bracket && ahead.eat("]");
        self.words = ahead;
        Ok(Some(Sum::of(self.listing.symbol(CANARY, pos))))
    }

    fn symbol(&mut self) -> Result<SymbolId> {
        let pos = self.words.pos();
        let name = match self.words.peek() {
            b"." => {
                self.words.take();
                return self.here(pos);
            }
            [b'"', name @ .., b'"'] => name,
            name @ [first, ..] if is_name_byte(*first) => name,
            _ => return self.words.expected("a name"),
        };
        let id = self.listing.symbol(&String::from_utf8_lossy(name), pos);
        self.words.take();
        Ok(id)
    }

    /// An instruction's name. Of the prefixes, only `rep` changes what any does.
    fn mnemonic(&mut self) -> Result<String> {
        if self.words.eat("{") {
            self.words.take();
            self.words.expect("}")?;
        }
        self.words.eat("notrack");
        // There is only one thread.
        _ = self.words.eat("lock") && self.words.eat(";");
        let repeats = self.words.eat("rep") || self.words.eat("repz");
        _ = repeats && self.words.eat(";");
        if !self.words.peek().first().is_some_and(u8::is_ascii_alphabetic) {
            return self.words.expected("an instruction");
        }
        let name = String::from_utf8_lossy(self.words.take()).to_lowercase();
        if !repeats || name == "ret" {
            return Ok(name);
        }
        // If its operands are spelt out, they are still rdi and rsi.
        self.words.skip_statement();
        Ok(format!("rep_{name}"))
    }

    /// At most three, with the destination first.
    fn operands(&mut self, is_target: bool) -> Result<Vec<(Operand, Sum)>> {
        let operand = if self.is_att { att::operand } else { intel::operand };
        let mut operands = Vec::new();
        while !self.words.is_at_end() && operands.len() < 3 {
            if !operands.is_empty() {
                self.words.expect(",")?;
            }
            let pos = self.words.pos();
            let (operand, sum) = operand(self, is_target)?;
            let is_direct = is_target && operand.kind == Kind::Immediate;
            ensure(!(is_direct && sum.is_address() && sum.constant != 0), pos, NO_DISTANCES)?;
            operands.push((operand, sum));
        }
        if self.is_att {
            operands.reverse();
        }
        Ok(operands)
    }

    fn instruction(&mut self) -> Result<()> {
        let pos = self.words.pos();
        self.sections.align = 1;
        let text = self.words.statement();
        let name = self.mnemonic()?;
        let message =
            "this instruction lies among data, where it cannot run; put '.text' before it";
        ensure(self.sections.contents == Contents::Code, pos, message)?;
        let is_target = name.starts_with('j') || name.starts_with("call");
        suffixes::check_known(&name).map_err(|why| Error::new(pos, why))?;
        let mut operands = Vec::new();
        let mut sums = [Sum::default(); 3];
        for (side, (operand, sum)) in self.operands(is_target)?.into_iter().enumerate() {
            operands.push(Operand { value: sum.constant, ..operand });
            sums[side] = sum;
        }
        if let Some(id) = sums[0].plus.filter(|_| name.starts_with("call")) {
            self.listing.symbols[id].is_start = true;
        }
        let step = suffixes::decode(&name, &operands, self.is_att);
        let step = step.map_err(|why| Error::new(pos, why))?;
        self.listing
            .items
            .push(Item::Instruction(Instruction { pos, text, name, step, sums }.into()));
        Ok(())
    }
}
