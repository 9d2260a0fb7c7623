//! Functions and their jump tables, on their way into an object.

use super::{Object, Place};
use crate::asm::Section;
use crate::ast::GlobalId;
use crate::machine::{Code, Loc};
use crate::toolbox::x86::encode::Encoded;
use crate::toolbox::x86::relocation::{Kind, Target};

/// A function's bytes. Its offsets count from its own start, so any thread can make it.
pub struct Fragment {
    pub global: GlobalId,
    bytes: Vec<u8>,
    references: Vec<Reference>,
    /// Where the entries of its tables lead, one table after another.
    entries: Vec<u32>,
}

/// A relocation, before it is known where the function and its tables lie.
struct Reference {
    offset: u32,
    kind: Kind,
    /// `None` stands for the function's tables.
    global: Option<GlobalId>,
    addend: i64,
}

impl Fragment {
    pub fn new(code: &Code, encoded: Encoded) -> Fragment {
        let mut entries = Vec::new();
        let mut table_offsets = Vec::new();
        for table in &code.tables {
            table_offsets.resize(code.labels as usize, 0);
            table_offsets[table.label.0 as usize] = 8 * entries.len() as i64;
            entries.extend(table.targets.iter().map(|&label| encoded.place_of(label)));
        }
        let mut references = Vec::with_capacity(encoded.holes.len());
        for &(line, hole) in &encoded.holes {
            let (global, within) = match hole.target {
                Loc::Global { id, .. }
                | Loc::Got(id)
                | Loc::ThreadEntry(id)
                | Loc::Function(id) => (Some(id), 0),
                Loc::Table(label) => (None, table_offsets[label.0 as usize]),
                other => unreachable!("{other:?} leaves no hole"),
            };
            let offset = encoded.starts[line + 1] - u32::from(hole.from_end);
            let addend = within + hole.addend();
            references.push(Reference { offset, kind: hole.kind, global, addend });
        }
        Fragment { global: code.global, bytes: encoded.bytes, references, entries }
    }
}

impl Object<'_> {
    pub fn add_function(&mut self, fragment: Fragment) -> Place {
        let id = fragment.global;
        let section = self.section_for(Section::Code, id);
        let size = fragment.bytes.len() as u64;
        let align = self.globals[id.index()].code_align.max(1);
        let offset = self.sections[section].append(fragment.bytes, align);
        let place = Place { section, offset, size };
        self.places[id.index()] = Some(place);

        let tables = self.add_tables(id, place, &fragment.entries);
        for Reference { offset, kind, global, addend } in fragment.references {
            let (target, within) = match (global, tables) {
                (Some(id), _) => (Target::Global(id), 0),
                (None, Some(tables)) => (Target::Section(tables.section), tables.offset as i64),
                (None, None) => unreachable!("a table that is used has entries"),
            };
            let hole = place.offset + u64::from(offset);
            self.sections[section].relocate(hole, kind, target, within + addend);
        }
        place
    }

    /// A table holds addresses, so it is nothing but holes.
    fn add_tables(&mut self, owner: GlobalId, code: Place, entries: &[u32]) -> Option<Place> {
        if entries.is_empty() {
            return None;
        }
        let section = self.section_for(Section::ConstantPointers, owner);
        let size = 8 * entries.len() as u64;
        let offset = self.sections[section].reserve(size, 8);
        for (hole, &entry) in (offset..).step_by(8).zip(entries) {
            let addend = code.offset as i64 + i64::from(entry);
            self.sections[section].relocate(
                hole,
                Kind::Address,
                Target::Section(code.section),
                addend,
            );
        }
        Some(Place { section, offset, size })
    }
}
