//! What a watcher can see of the processor, between two instructions.

use super::load::Note;
use super::state::Cpu;
use super::trace::FLAG_NAMES;
use super::word::Word;
use crate::abi::Register;
use crate::toolbox::machines::process::stop::{Result, Stop};

/// Is called before each of the program's own instructions. Returns whether the run is to go on.
pub type Watcher<'a> = Box<dyn FnMut(&Cpu) -> bool + 'a>;

impl<'a> Cpu<'a> {
    /// A function of the library's is one step with the call that leads to it.
    pub(super) fn show_to_watcher(&mut self) -> Result<()> {
        if self.next <= self.image.builtins.len() {
            return Ok(());
        }
        let Some(mut watcher) = self.watcher.take() else { return Ok(()) };
        let goes_on = watcher(self);
        self.watcher = Some(watcher);
        self.stores.get_or_insert_default().clear();
        if goes_on { Ok(()) } else { Err(Stop::Exit(0).into()) }
    }

    pub fn upcoming(&self) -> Note<'a> {
        self.image.notes[self.next]
    }

    pub fn last_writer(&self, register: Register) -> Note<'a> {
        self.image.notes[self.writers[usize::from(register.0)].saturating_sub(1) as usize]
    }

    pub fn each_flag(&self) -> [(&'static str, Word); 4] {
        FLAG_NAMES.map(|(flag, name)| {
            let is_unset = (self.flags.unset | self.flags.undefined) & flag != 0;
            let unset = if is_unset { u64::MAX } else { 0 };
            (name, Word { bits: u64::from(self.flags.bits & flag != 0), unset })
        })
    }
}
