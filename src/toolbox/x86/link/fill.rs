//! A linker's third job: to fill the holes.
//!
//! Where a library lies is not known until the program starts. So a call to `puts` goes to a stub,
//! which jumps through a word, and the loader is asked to fill in that word.

use super::Refusal;
use super::image::Image;
use super::layout::Layout;
use super::resolve::{Meaning, Name};
use crate::toolbox::x86::elf::records::Rela;
use crate::toolbox::x86::object::Object;
use crate::toolbox::x86::relocation::{Kind, Relocation, Target};

/// `jmp [rip+...]`, up to its distance.
const JUMP_THROUGH: [u8; 2] = [0xff, 0x25];

pub struct Filler<'a> {
    pub objects: &'a [Object<'a>],
    pub layout: &'a Layout,
    /// Sorted by name. The words and the stubs are in this order too.
    pub meanings: &'a [(Name, Meaning)],
    pub image: &'a mut Image,
    /// The relocations that are left to the loader.
    pub for_loader: Vec<u8>,
}

impl Filler<'_> {
    pub fn fill_all(&mut self) -> Result<(), Refusal> {
        for (index, &(_, meaning)) in self.meanings.iter().enumerate() {
            let word = self.layout.words + 8 * index as u64;
            let stub = self.layout.stubs + 8 * index as u64;
            self.put_address(word, meaning, 0);
            self.image.patch(stub, &JUMP_THROUGH);
            self.put_distance(stub + 2, word, -4)?;
        }
        for (index, object) in self.objects.iter().enumerate() {
            for (section, &start) in object.sections.iter().zip(&self.layout.sections[index]) {
                let Some(start) = start else { continue };
                for relocation in &section.relocations {
                    self.fill(index, start + relocation.offset, relocation)?;
                }
            }
        }
        Ok(())
    }

    pub fn address_of(&self, definition: Name) -> u64 {
        let place = self.objects[definition.object].place(definition.id);
        self.start_of(definition.object, place.section) + place.offset
    }

    fn start_of(&self, object: usize, section: usize) -> u64 {
        self.layout.sections[object][section].expect("what is loaded mentions only what is loaded")
    }

    fn fill(&mut self, object: usize, hole: u64, relocation: &Relocation) -> Result<(), Refusal> {
        let Relocation { kind, target, addend, .. } = *relocation;
        let address = match target {
            Target::Section(section) => self.start_of(object, section),
            Target::Global(id) => {
                let is_before = |(name, _): &(Name, _)| (name.object, name.id.0) < (object, id.0);
                let index = self.meanings.partition_point(is_before);
                match (kind, self.meanings[index].1) {
                    (Kind::Address, meaning) => {
                        self.put_address(hole, meaning, addend);
                        return Ok(());
                    }
                    (Kind::Call | Kind::Distance, Meaning::Defined(name)) => self.address_of(name),
                    (Kind::Call, _) => self.layout.stubs + 8 * index as u64,
                    (Kind::Distance | Kind::Offset, _) => {
                        unreachable!("only what is defined is near")
                    }
                    _ => self.layout.words + 8 * index as u64,
                }
            }
        };
        if kind == Kind::Address {
            self.image.patch(hole, &address.wrapping_add_signed(addend).to_le_bytes());
            return Ok(());
        }
        self.put_distance(hole, address, addend)
    }

    fn put_address(&mut self, hole: u64, meaning: Meaning, addend: i64) {
        let address = match meaning {
            Meaning::Defined(name) if name.is_thread_local(self.objects) => {
                self.address_of(name).wrapping_sub(self.layout.threads_end)
            }
            Meaning::Defined(name) => self.address_of(name),
            Meaning::Null => 0,
            Meaning::Imported(index) => {
                let symbol = 1 + index as u32;
                let rela = Rela { offset: hole, kind: Kind::Address as u32, symbol, addend };
                return rela.write(&mut self.for_loader);
            }
        };
        self.image.patch(hole, &address.wrapping_add_signed(addend).to_le_bytes());
    }

    fn put_distance(&mut self, hole: u64, address: u64, addend: i64) -> Result<(), Refusal> {
        let distance = address as i64 + addend - hole as i64;
        let distance = i32::try_from(distance).map_err(|_| Refusal::too_large())?;
        self.image.patch(hole, &distance.to_le_bytes());
        Ok(())
    }
}
