//! Prints each instruction as it runs, with what it has changed.
//!
//!     5  push rdi                  [stack-16] = 40, rsp = stack-16

use super::flags::{ALL, CARRY, OVERFLOW, SIGN, ZERO};
use super::instruction::{Kind, Step, UPPER};
use super::load::Note;
use super::state::Cpu;
use super::word::{Word, mask, width};
use crate::abi::{RSP, Register, XMM0};
use crate::arith::Width;
use crate::toolbox::machines::process::library::answer::spell;
use crate::toolbox::machines::process::object;
use crate::toolbox::machines::process::stop::Result;
use crate::types::Type;

pub const FLAG_NAMES: [(u32, &str); 4] =
    [(CARRY, "CF"), (ZERO, "ZF"), (SIGN, "SF"), (OVERFLOW, "OF")];

impl Cpu<'_> {
    pub fn step_and_tell(&mut self) -> Result<()> {
        let index = self.next;
        self.stores = Some(Vec::new());
        self.step()?;
        let Note { site, text, .. } = self.image.notes[index];
        let step = &self.image.steps[index];
        let mut changes = Vec::new();
        for (address, size) in self.stores.replace(Vec::new()).unwrap_or_default() {
            let word = self.word_at(address, size);
            changes.push(format!(
                "[{}] = {}",
                self.spell(address.into(), 8),
                self.spell(word, size)
            ));
        }
        for number in (0..2 * UPPER).filter(|&number| number != RSP.0).chain([RSP.0]) {
            if self.writers[usize::from(number)] as usize == index + 1 {
                changes.push(self.assignment(Register(number), step, text));
            }
        }
        if self.flags.writer == index + 1 && self.flags.undefined != ALL {
            changes.push(self.flags_that_hold());
        }
        let (line, text) = match index.checked_sub(1).and_then(|it| self.image.builtins.get(it)) {
            Some(import) => (String::new(), format!("({})", import.name)),
            None => (site.line(self.process.programs).rsplit(':').take(1).collect(), text.into()),
        };
        let row = format!("{line:>5}  {text:33} {}", changes.join(", "));
        self.process.print_line(row.trim_end()).map(|_| ())
    }

    /// A register is shown at the size at which the instruction names it.
    fn assignment(&self, register: Register, step: &Step, text: &str) -> String {
        let word = self.word(register.0);
        if register.0 >= XMM0.0 {
            return format!(
                "{} = {}",
                register.name(Width::F64),
                self.spell_vector(register, text)
            );
        }
        let named = step.operands[0];
        let is_named = named.kind == Kind::Register && named.register == register.0;
        let size = if is_named { named.size } else { 8 };
        format!("{} = {}", register.name(width(size)), self.spell(word, size))
    }

    pub fn spell_vector(&self, register: Register, text: &str) -> String {
        let [low, high] = [0, UPPER].map(|half| self.word(register.0 + half));
        let name = text.split(' ').next().unwrap_or_default().trim_end_matches(['l', 'q']);
        match name {
            _ if name.ends_with("ss") && low.cut(4).unset == 0 => {
                spell(low.bits.into(), Type::FLOAT)
            }
            _ if (name.ends_with("sd") || name.is_empty()) && low.unset == 0 => {
                spell(low.bits.into(), Type::DOUBLE)
            }
            _ => format!("{} : {}", in_hex(high, 8), in_hex(low, 8)),
        }
    }

    /// An address is shown by what it points into.
    pub fn spell(&self, word: Word, size: u8) -> String {
        let number = word.signed(size).bits as i64;
        if word.cut(size).unset != 0 {
            return in_hex(word, size);
        }
        let near =
            self.process.memory.object_near(number).filter(|it| it.offset(number) <= it.size);
        match near {
            Some(it) if it.kind == object::Kind::Stack => {
                format!("stack{:+}", number - self.stack.top())
            }
            Some(it) if it.kind == object::Kind::Code => {
                match self.image.notes.get(it.offset(number)) {
                    Some(note) if !note.text.is_empty() => note.site.line(self.process.programs),
                    _ => "the library".into(),
                }
            }
            Some(it) if !it.name.is_empty() => {
                format!("{}{:+}", it.name.escape_ascii(), number - it.start)
            }
            Some(_) => format!("{number:#x}"),
            None => number.to_string(),
        }
    }

    fn flags_that_hold(&self) -> String {
        let mut text = String::from("flags =");
        for (flag, name) in
            FLAG_NAMES.into_iter().filter(|(flag, _)| flag & self.flags.undefined == 0)
        {
            if flag & (self.flags.bits | self.flags.unset) != 0 {
                text += &format!(" {name}{}", if flag & self.flags.unset != 0 { "?" } else { "" });
            }
        }
        if text.ends_with('=') { text + " none" } else { text }
    }
}

/// With a `?` for each digit that has an unset bit.
fn in_hex(word: Word, size: u8) -> String {
    if word.cut(size).unset == mask(size) {
        return "?".into();
    }
    let digit = |place: u8| match word.map(|bits| bits >> (4 * place) & 15) {
        Word { bits, unset: 0 } => format!("{bits:x}"),
        _ => "?".into(),
    };
    format!("0x{}", (0..2 * size).rev().map(digit).collect::<String>())
}
