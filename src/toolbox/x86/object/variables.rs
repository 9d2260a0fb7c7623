//! Variables, on their way into an object. A pointer in one becomes a relocation.

use super::{Object, Place};
use crate::asm::Section;
use crate::gen_data::Variable;
use crate::toolbox::x86::relocation::{Kind, Target};

impl<'a> Object<'a> {
    pub fn add_variable(&mut self, variable: Variable<'a>) {
        let index = self.section_for(variable.section, variable.id);
        let section = &mut self.sections[index];
        let size = variable.size as u64;
        let bytes = if variable.section == Section::Zeros { &[][..] } else { &variable.data.bytes };
        let offset = section.append(bytes, variable.align);
        section.reserve(size - bytes.len() as u64, 1);
        for (&at, &target) in &variable.data.pointers {
            let hole = offset + at as u64;
            let addend = i64::from_le_bytes(std::array::from_fn(|byte| bytes[at + byte]));
            section.patch(hole, &[0; 8]);
            section.relocate(hole, Kind::Address, Target::Global(target), addend);
        }
        self.places[variable.id.index()] = Some(Place { section: index, offset, size });
    }
}
