//! What a watcher can see of the processor, between two instructions.

use super::calls::SAVED;
use super::instruction::Kind;
use super::load::{Note, OUTSIDE};
use super::state::Cpu;
use super::trace::FLAG_NAMES;
use super::word::{Word, width};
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

    /// The bytes at an address. Looking is no fault, wherever it is.
    pub fn word_at(&self, address: i64, size: u8) -> Word {
        match self.process.memory.fetch(address, width(size)) {
            Ok(value) => Word { bits: value.bits as u64, unset: value.unset },
            Err(_) => Word { bits: 0, unset: u64::MAX },
        }
    }

    /// A register that the next instruction names, if it still has the value that is owed to the caller.
    pub fn caller_s_register_in_use(&self) -> Option<Register> {
        let operands = self.image.steps[self.next].operands;
        let named = operands.into_iter().find(|operand| operand.kind == Kind::Register)?;
        let index = SAVED.iter().position(|register| register.0 == named.register)?;
        (self.frames.last()?.saved[index] == self.word(named.register)).then_some(SAVED[index])
    }

    /// From the innermost: where each call's return address is, and where it has got to, unless it
    /// is the library's.
    pub fn each_call(&self) -> impl Iterator<Item = (i64, Option<Note<'a>>)> {
        let frames = self.frames.iter().rev();
        let caller = |back: usize| (back != OUTSIDE).then(|| self.image.notes[back - 1]);
        let callers = frames.clone().map(move |frame| caller(frame.back));
        frames.map(|frame| frame.entry).zip([Some(self.upcoming())].into_iter().chain(callers))
    }

    pub fn each_flag(&self) -> [(&'static str, Word); 4] {
        FLAG_NAMES.map(|(flag, name)| {
            let is_unset = (self.flags.unset | self.flags.undefined) & flag != 0;
            let unset = if is_unset { u64::MAX } else { 0 };
            (name, Word { bits: u64::from(self.flags.bits & flag != 0), unset })
        })
    }
}
