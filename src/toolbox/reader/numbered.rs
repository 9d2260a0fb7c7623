//! Lines that have numbers. A number is a label, and is kept only if something jumps to it.
//!
//!     (1) i = 0                       i = 0
//!     (2) i = i + 1                   L2: i = i + 1
//!     (3) if i < 9 goto (2)           if i < 9 goto L2

use super::body::Body;
use super::statement::Statement;
use super::words::{is_name, is_number};
use crate::ir::Op;
use crate::source::Result;

impl Statement<'_, '_> {
    /// line-number = "(" digits ")" ":"? | digits (":" | ")" | ".")?
    pub fn line_number(&mut self) -> Result<()> {
        let pos = self.words.pos();
        let (word, length) = match [0, 1, 2].map(|count| self.words.peek(count)) {
            ["(", word, ")"] => (word, 3),
            [word, ")", _] => (word, 2),
            [word, next, _] if next == ":" || next == "(" || is_name(next) => (word, 1),
            [word, ..] if word.ends_with('.') => (word, 1),
            _ => return Ok(()),
        };
        let Some(digits) = digits(word) else { return Ok(()) };
        for _ in 0..length {
            self.words.take();
        }
        self.words.eat(":");
        self.body.line_numbers.extend(digits.parse::<u32>());
        self.body.place_label(digits, pos)
    }
}

/// The number in `word`, without zeros before it or a full stop after it.
pub fn digits(word: &str) -> Option<&str> {
    let word = word.strip_suffix('.').unwrap_or(word);
    word.parse::<u32>().ok()?;
    let digits = word.trim_start_matches('0');
    Some(if digits.is_empty() { "0" } else { digits })
}

impl Body<'_> {
    /// Comes after the last line. A jump to the line that would come next leaves the code.
    pub fn finish_numbering(&mut self) -> Result<()> {
        let Some((&last, earlier)) = self.line_numbers.split_last() else { return Ok(()) };
        let stride = earlier.last().map_or(1, |&before| last.saturating_sub(before));
        for step in [1, stride] {
            let next = last.saturating_add(step).to_string();
            let missing = self.label_states.iter().find(|it| it.name == next && !it.is_placed);
            if let Some(label) = missing {
                self.place_label(label.name, label.pos)?;
            }
        }
        let mut is_kept: Vec<bool> =
            self.label_states.iter().map(|label| !is_number(label.name)).collect();
        for inst in &self.f.insts {
            for label in self.f.targets(&inst.op) {
                is_kept[label.0 as usize] = true;
            }
        }
        self.f.insts.retain(|inst| !matches!(inst.op, Op::Label(it) if !is_kept[it.0 as usize]));
        Ok(())
    }
}
