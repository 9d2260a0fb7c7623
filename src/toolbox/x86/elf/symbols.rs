//! The symbol table of an object file: the names by which files find each other's globals.
//!
//! ELF wants the local symbols first. Of these, each section has one that stands for its start.

use super::records::{self, Strings, Symbol};
use crate::ast::GlobalId;
use crate::globals::Visibility;
use crate::toolbox::x86::object::{Access, Binding, Object};
use crate::toolbox::x86::put::Put;
use crate::toolbox::x86::relocation::Target;

pub struct Symbols {
    pub table: Vec<u8>,
    pub names: Strings,
    /// The number of each symbol's section, if some are too large for `table`.
    pub long_numbers: Option<Vec<u8>>,
    pub locals: u32,
    count: u32,
    /// The index of each global's symbol.
    indices: Vec<u32>,
}

impl Symbols {
    pub fn of(object: &Object) -> Symbols {
        let has_many = object.sections.len() >= records::SHN_LORESERVE as usize;
        let mut symbols = Symbols {
            table: Vec::new(),
            names: Strings::new(),
            long_numbers: has_many.then(Vec::new),
            locals: 0,
            count: 0,
            indices: vec![0; object.globals.len()],
        };
        symbols.add(Symbol::default());
        for section in 0..object.sections.len() {
            let section = records::section_number(section);
            symbols.add(Symbol { kind: records::STT_SECTION, section, ..Symbol::default() });
        }
        let is_local = |&id: &GlobalId| object.binding(id) == Binding::Local;
        let (locals, others): (Vec<_>, Vec<_>) = named(object).into_iter().partition(is_local);
        for id in locals {
            symbols.add_global(object, id);
        }
        symbols.locals = symbols.count;
        for id in others {
            symbols.add_global(object, id);
        }
        symbols
    }

    pub fn index(&self, target: Target) -> u32 {
        match target {
            Target::Global(id) => self.indices[id.index()],
            Target::Section(section) => records::section_number(section),
        }
    }

    fn add_global(&mut self, object: &Object, id: GlobalId) {
        let mut symbol = Symbol {
            name: self.names.add(&object.globals[id.index()].symbol),
            binding: object.binding(id) as u8,
            visibility: match object.visibility(id) {
                Visibility::Default => records::STV_DEFAULT,
                Visibility::Hidden => records::STV_HIDDEN,
                Visibility::Protected => records::STV_PROTECTED,
            },
            ..Symbol::default()
        };
        if let Some(place) = object.places[id.index()] {
            let is_code = object.sections[place.section].access == Access::Code;
            symbol.kind = if is_code { records::STT_FUNC } else { records::STT_OBJECT };
            symbol.section = records::section_number(place.section);
            symbol.value = place.offset;
            symbol.size = place.size;
        }
        if object.globals[id.index()].finder.is_some() {
            symbol.kind = records::STT_TLS;
        }
        self.indices[id.index()] = self.count;
        self.add(symbol);
    }

    fn add(&mut self, symbol: Symbol) {
        symbol.write(&mut self.table);
        if let Some(numbers) = &mut self.long_numbers {
            let is_long = symbol.section >= records::SHN_LORESERVE;
            numbers.put_u32(if is_long { symbol.section } else { 0 });
        }
        self.count += 1;
    }
}

/// The globals that need a symbol: those that a relocation names, and those that are defined,
/// but for literals, whose names start with `.L`.
fn named(object: &Object) -> Vec<GlobalId> {
    let is_mentioned = object.mentioned();
    let is_named = |id: &GlobalId| {
        let is_defined = object.places[id.index()].is_some();
        let is_literal = || object.globals[id.index()].symbol.starts_with(".L");
        is_mentioned[id.index()] || (is_defined && !is_literal())
    };
    object.ids().filter(is_named).collect()
}
