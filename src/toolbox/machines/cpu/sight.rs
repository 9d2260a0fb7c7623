//! What a watcher can see of the processor, between two instructions.

use super::load::Note;
use super::state::Cpu;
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
}
