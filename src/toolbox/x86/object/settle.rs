//! Spares the linker what can be worked out here.
//!
//! No other file can replace a static function, so a call to one in the same section is just a
//! distance. Any other mention of a static thing becomes its section and an offset, so that
//! literals need no symbols.

use super::{Binding, Object};
use crate::toolbox::x86::relocation::{Kind, Relocation, Target};

impl Object<'_> {
    pub fn settle(&mut self) {
        for section in 0..self.sections.len() {
            let mut relocations = std::mem::take(&mut self.sections[section].relocations);
            relocations.retain_mut(|relocation| {
                self.drop_name(relocation);
                !self.fill_if_near(section, relocation)
            });
            self.sections[section].relocations = relocations;
        }
    }

    fn drop_name(&self, relocation: &mut Relocation) {
        // The global offset table has a word for each symbol, not for each offset.
        let is_direct = matches!(relocation.kind, Kind::Address | Kind::Distance | Kind::Call);
        if let Target::Global(id) = relocation.target
            && let Some(place) = self.places[id.index()]
            && self.binding(id) == Binding::Local
            && is_direct
        {
            relocation.target = Target::Section(place.section);
            relocation.addend += place.offset as i64;
            if relocation.kind == Kind::Call {
                relocation.kind = Kind::Distance;
            }
        }
    }

    /// Returns whether the hole is filled.
    fn fill_if_near(&mut self, section: usize, relocation: &Relocation) -> bool {
        if relocation.kind != Kind::Distance || relocation.target != Target::Section(section) {
            return false;
        }
        let Ok(distance) = i32::try_from(relocation.addend - relocation.offset as i64) else {
            return false;
        };
        self.sections[section].patch(relocation.offset, &distance.to_le_bytes());
        true
    }
}
