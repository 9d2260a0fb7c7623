//! The work of the linker and the loader: joins the files, and gives each global an address.
//!
//! The globals of all files are numbered in one series, and a declaration means its definition:
//!
//!     a.c:  0 main     1 twice, declared, which means 2
//!     b.c:  2 twice

use super::machine::Machine;
use crate::ast::{self, GlobalId};
use crate::globals::{Global, State};
use crate::ir::{Callee, Op};
use crate::toolbox::ir::program::Program;
use crate::toolbox::machines::process::library;
use crate::toolbox::machines::process::object::Kind;
use crate::toolbox::machines::process::stop::{Result, fault};
use crate::types::Type;
use std::collections::HashMap;

#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    pub file: usize,
    pub global: &'a Global,
    /// The one that stands for all of its name.
    meaning: GlobalId,
}

#[derive(Default)]
pub struct Symbols<'a> {
    pub all: Vec<Symbol<'a>>,
    /// The number of each file's first global.
    firsts: Vec<usize>,
}

/// Of the globals that share a name, the strongest stands for all.
#[derive(PartialEq, PartialOrd)]
enum Strength {
    Declared,
    Replaceable,
    Defined,
}

fn strength(global: &Global) -> Strength {
    match global.state {
        State::Declared => Strength::Declared,
        _ if global.is_weak => Strength::Replaceable,
        _ => Strength::Defined,
    }
}

impl<'a> Symbols<'a> {
    fn join(programs: &'a [Program]) -> Result<Symbols<'a>> {
        let mut symbols = Symbols::default();
        for (file, program) in programs.iter().enumerate() {
            symbols.firsts.push(symbols.all.len());
            for global in &program.ast.globals {
                let meaning = GlobalId(symbols.all.len() as u32);
                symbols.all.push(Symbol { file, global, meaning });
            }
        }
        let mut strongest: HashMap<&str, Symbol> = HashMap::new();
        for &symbol in symbols.all.iter().filter(|symbol| !symbol.global.is_static) {
            let name = &symbol.global.symbol;
            let best = strongest.entry(name).or_insert(symbol);
            let new = strength(symbol.global);
            if new > strength(best.global) {
                *best = symbol;
            } else if new == Strength::Defined && best.file != symbol.file {
                let first = programs[best.file].unit.name();
                let second = programs[symbol.file].unit.name();
                return fault(format!("'{name}' is defined in both {first} and {second}"));
            }
        }
        for symbol in symbols.all.iter_mut().filter(|symbol| !symbol.global.is_static) {
            symbol.meaning = strongest[symbol.global.symbol.as_str()].meaning;
        }
        Ok(symbols)
    }

    /// The number that a file's own global has in the series.
    pub fn number(&self, file: usize, id: GlobalId) -> usize {
        self.firsts[file] + id.index()
    }

    /// What a file means by one of its globals.
    pub fn meaning(&self, file: usize, id: GlobalId) -> GlobalId {
        self.all[self.number(file, id)].meaning
    }

    pub fn name(&self, id: GlobalId) -> &'a str {
        &self.all[id.index()].global.symbol
    }
}

impl Machine<'_> {
    /// Gives each global an address, and then its value.
    pub fn link(&mut self) -> Result<()> {
        self.symbols = Symbols::join(self.process.programs)?;
        for (index, is_mentioned) in self.mentioned().into_iter().enumerate() {
            let Symbol { global, meaning, .. } = self.symbols.all[index];
            let is_wanted = global.state == State::Declared && is_mentioned;
            let builtin = if is_wanted { library::find(&global.symbol) } else { None };
            self.builtins.push(builtin);
            let address = if meaning.index() == index { self.house(meaning)? } else { 0 };
            self.addresses.push(address);
        }
        for (index, symbol) in self.symbols.all.iter().enumerate() {
            self.addresses[index] = self.addresses[symbol.meaning.index()];
        }
        for (index, symbol) in self.symbols.all.iter().enumerate() {
            if symbol.meaning.index() == index && !symbol.global.data.bytes.is_empty() {
                let bytes = self.first_value(symbol);
                self.process.memory.initialise(self.addresses[index], &bytes);
            }
        }
        let table: Vec<u8> = self.addresses.iter().flat_map(|word| word.to_le_bytes()).collect();
        self.table = self.process.memory.allocate_string(Kind::Constant, &table)?;
        Ok(())
    }

    /// Headers declare thousands of functions, and only those in use are worth looking for.
    fn mentioned(&self) -> Vec<bool> {
        // Three-address code has no tree, and declares only what it uses.
        let mut mentioned = vec![self.ast.nodes.is_empty(); self.symbols.all.len()];
        for (file, program) in self.process.programs.iter().enumerate() {
            for node in &program.ast.nodes {
                if let ast::Kind::Global(id) = node.kind {
                    mentioned[self.symbols.meaning(file, id).index()] = true;
                }
            }
            // A pass may call what the program itself does not.
            for inst in program.functions.iter().flat_map(|function| &function.insts) {
                if let Op::Call { callee: Callee::Direct(id), .. } = inst.op {
                    mentioned[self.symbols.meaning(file, id).index()] = true;
                }
            }
        }
        mentioned
    }

    /// Finds room for a global, and returns its address.
    fn house(&mut self, id: GlobalId) -> Result<i64> {
        let Symbol { file, global, .. } = self.symbols.all[id.index()];
        let types = &self.process.programs[file].ast.types;
        let kind = match global.state {
            State::Declared if let Some(value) = self.process.library_variable(&global.symbol) => {
                return self.process.memory.allocate_string(Kind::Global, &value.to_le_bytes());
            }
            State::Declared if global.is_weak && self.builtins[id.index()].is_none() => {
                return Ok(0);
            }
            _ if types.signature(global.ty).is_some() => Kind::Function(id),
            State::Declared => Kind::Missing,
            _ if global.is_literal => Kind::Literal,
            _ if types.innermost(global.ty).qualifiers() == Type::CONST => Kind::Constant,
            _ => Kind::Global,
        };
        let size = types.size(global.ty).filter(|_| kind != Kind::Missing).unwrap_or(0);
        // The symbol of a static local is its name, a dot and a number.
        let name = global.symbol.split('.').next().unwrap_or_default();
        self.process.memory.allocate(
            kind,
            name.as_bytes(),
            size.max(global.data.bytes.len() as u64),
        )
    }

    /// A global's bytes, with the addresses in them filled in.
    fn first_value(&self, symbol: &Symbol) -> Vec<u8> {
        let mut bytes = symbol.global.data.bytes.clone();
        for (&at, &target) in &symbol.global.data.pointers {
            let offset = i64::from_le_bytes(std::array::from_fn(|byte| bytes[at + byte]));
            let address = self.addresses[self.symbols.number(symbol.file, target)];
            bytes[at..at + 8].copy_from_slice(&address.wrapping_add(offset).to_le_bytes());
        }
        bytes
    }
}
