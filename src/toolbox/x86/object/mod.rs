//! An object: a translation unit as sections of bytes, and symbols that name places in them.
//!
//! This is what it holds. How that is laid out in a file is the business of `elf`.

mod functions;
mod section;
mod settle;
#[cfg(test)]
pub mod tests;
mod variables;

pub use functions::Fragment;
pub use section::{Access, Section};

use crate::asm;
use crate::ast::GlobalId;
use crate::globals::{Global, Visibility};
use crate::toolbox::x86::relocation::Target;

pub struct Object<'a> {
    /// There is a symbol for each of these, and a `GlobalId` names both.
    pub globals: &'a [Global],
    /// Where each global lies, if it is defined here.
    pub places: Vec<Option<Place>>,
    pub sections: Vec<Section<'a>>,
    /// For each kind of section, the one that globals share.
    shared: [Option<usize>; 6],
}

#[derive(Clone, Copy)]
pub struct Place {
    pub section: usize,
    pub offset: u64,
    pub size: u64,
}

/// Who can name a symbol. The numbers are ELF's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Local = 0,
    Global = 1,
    /// Another definition may replace it; and if there is none at all, its address is zero.
    Weak = 2,
}

impl<'a> Object<'a> {
    pub fn new(globals: &'a [Global]) -> Self {
        let places = vec![None; globals.len()];
        // Without this section the linker warns and makes the stack executable.
        let sections = vec![Section::new(".note.GNU-stack", Access::Unloaded)];
        Object { globals, places, sections, shared: [None; 6] }
    }

    pub fn add_section(&mut self, section: Section<'a>) -> usize {
        self.sections.push(section);
        self.sections.len() - 1
    }

    /// The section for a global, or for the tables that belong to one.
    fn section_for(&mut self, kind: asm::Section, owner: GlobalId) -> usize {
        let (name, access) = match kind {
            asm::Section::Code => (".text", Access::Code),
            asm::Section::Data => (".data", Access::Writable),
            asm::Section::Zeros => (".bss", Access::Zeros),
            asm::Section::Constants => (".rodata", Access::ReadOnly),
            asm::Section::ConstantPointers => (".data.rel.ro", Access::Relocated),
            asm::Section::Threads => (".tdata", Access::Threads),
        };
        let owner = &self.globals[owner.index()];
        if owner.has_own_section {
            return self.add_section(Section::new(format!("{name}.{}", owner.symbol), access));
        }
        if let Some(index) = self.shared[kind as usize] {
            return index;
        }
        let index = self.add_section(Section::new(name, access));
        self.shared[kind as usize] = Some(index);
        index
    }

    /// The index of the last section of this name.
    pub fn named(&self, name: &str) -> usize {
        let found = self.sections.iter().rposition(|section| section.name == name);
        found.expect("a section is added before it is mentioned")
    }

    pub fn place(&self, id: GlobalId) -> Place {
        self.places[id.index()].expect("a global is added before it is described")
    }

    pub fn ids(&self) -> impl Iterator<Item = GlobalId> + use<> {
        (0..self.globals.len() as u32).map(GlobalId)
    }

    /// For each global, whether a relocation names it.
    pub fn mentioned(&self) -> Vec<bool> {
        let mut is_mentioned = vec![false; self.globals.len()];
        for relocation in self.sections.iter().flat_map(|section| &section.relocations) {
            if let Target::Global(id) = relocation.target {
                is_mentioned[id.index()] = true;
            }
        }
        is_mentioned
    }

    pub fn binding(&self, id: GlobalId) -> Binding {
        let global = &self.globals[id.index()];
        let is_defined = self.places[id.index()].is_some();
        if is_defined && global.is_static {
            return Binding::Local;
        }
        if global.is_weak { Binding::Weak } else { Binding::Global }
    }

    /// How far a global is seen. Where files differ on that, the linker takes the strictest.
    pub fn visibility(&self, id: GlobalId) -> Visibility {
        let global = &self.globals[id.index()];
        global.visibility.filter(|_| !global.is_static).unwrap_or(Visibility::Default)
    }
}
