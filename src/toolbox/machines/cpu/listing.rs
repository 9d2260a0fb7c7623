//! One file's labels, instructions and data, before anything has an address.

use super::instruction::Step;
use crate::arith::Width;
use crate::source::{Pos, Result, clash};
use std::collections::HashMap;

/// What a Mac calls the secret word of `-fstack-protector`.
pub const CANARY: &str = "___stack_chk_guard";

/// An index into `Listing::symbols`.
pub type SymbolId = usize;

/// A number that may depend on where symbols lie.
#[derive(Clone, Copy, Default)]
pub struct Sum {
    pub constant: i64,
    pub plus: Option<SymbolId>,
    pub minus: Option<SymbolId>,
    /// For `@GOTPCREL`: whether what is meant is a word that holds the address of `plus`.
    pub is_in_table: bool,
}

#[derive(Clone, Copy, Default)]
pub enum Meaning {
    #[default]
    Unknown,
    /// It is one of the `items`.
    Label,
    Data {
        piece: usize,
        offset: u64,
    },
    Equal(Sum),
}

#[derive(Default)]
pub struct Symbol {
    pub name: String,
    /// Where it is defined, or else first named.
    pub pos: Pos,
    pub meaning: Meaning,
    pub is_global: bool,
    /// Whether another file's definition may replace it, and it may have none.
    pub is_weak: bool,
    /// Whether it is called, or `.type` says that it starts something.
    pub is_start: bool,
    /// For a function: what its address must be a multiple of, or 0.
    pub align: u64,
}

pub struct Instruction {
    pub pos: Pos,
    /// As its author spelt it.
    pub text: String,
    /// Its mnemonic, with any letters for sizes.
    pub name: String,
    pub step: Step,
    /// What each operand's value is to be.
    pub sums: [Sum; 3],
}

pub enum Item {
    Label(SymbolId),
    Instruction(Box<Instruction>),
    /// What comes next is no instruction.
    End,
}

/// Data that is one object: a variable, or some constants.
#[derive(Default)]
pub struct Piece {
    pub name: String,
    pub size: u64,
    pub align: u64,
    pub is_writable: bool,
    /// The rest is zero.
    pub bytes: Vec<u8>,
    pub fixes: Vec<Fix>,
}

/// A number in a piece that only the loader can work out.
pub struct Fix {
    pub at: u64,
    pub width: Width,
    pub sum: Sum,
}

#[derive(Default)]
pub struct Listing {
    pub symbols: Vec<Symbol>,
    by_name: HashMap<String, SymbolId>,
    pub items: Vec<Item>,
    pub pieces: Vec<Piece>,
}

impl Listing {
    pub fn symbol(&mut self, name: &str, pos: Pos) -> SymbolId {
        if let Some(&id) = self.by_name.get(name) {
            return id;
        }
        self.by_name.insert(name.into(), self.symbols.len());
        self.symbols.push(Symbol { name: name.into(), pos, ..Symbol::default() });
        self.symbols.len() - 1
    }

    pub fn define(&mut self, id: SymbolId, pos: Pos, meaning: Meaning) -> Result<()> {
        let symbol = &mut self.symbols[id];
        if !matches!(symbol.meaning, Meaning::Unknown) {
            return clash(pos, symbol.pos, format!("'{}' is already defined", symbol.name));
        }
        symbol.pos = pos;
        symbol.meaning = meaning;
        Ok(())
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.items.iter().filter_map(|item| match item {
            Item::Instruction(instruction) => Some(&**instruction),
            _ => None,
        })
    }

    pub fn label(&mut self, id: SymbolId, pos: Pos) -> Result<()> {
        self.items.push(Item::Label(id));
        self.define(id, pos, Meaning::Label)
    }
}

impl Sum {
    pub fn of(symbol: SymbolId) -> Sum {
        Sum { plus: Some(symbol), ..Sum::default() }
    }

    pub fn number(self) -> Option<i64> {
        self.plus.or(self.minus).is_none().then_some(self.constant)
    }

    pub fn is_address(self) -> bool {
        self.plus.is_some() && self.minus.is_none()
    }

    pub fn add(self, other: Sum) -> Option<Sum> {
        let fits = self.plus.and(other.plus).is_none() && self.minus.and(other.minus).is_none();
        fits.then_some(Sum {
            constant: self.constant.wrapping_add(other.constant),
            plus: self.plus.or(other.plus),
            minus: self.minus.or(other.minus),
            is_in_table: self.is_in_table || other.is_in_table,
        })
    }

    pub fn negated(self) -> Sum {
        Sum { constant: self.constant.wrapping_neg(), plus: self.minus, minus: self.plus, ..self }
    }
}

impl From<i64> for Sum {
    fn from(constant: i64) -> Sum {
        Sum { constant, ..Sum::default() }
    }
}
