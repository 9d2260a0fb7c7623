//! Encodes a whole function, and so gives its labels their places.
//!
//! A draft has two blank bytes for each jump to a label. Once it is known which of those must be
//! long, the draft is copied with the jumps put in.

use super::choose::short_jump;
use super::fields::{self, Hole};
use super::jumps::{Jump, SHORT_BYTES, find_long};
use crate::ir::Label;
use crate::machine::{Code, Instruction, Item, Loc, Mnemonic};

pub struct Encoded {
    pub bytes: Vec<u8>,
    /// Where each of the code's lines starts, and then where the last one ends.
    pub starts: Vec<u32>,
    /// What the function says of things outside it, each with the index of its line.
    pub holes: Vec<(usize, Hole)>,
    /// The index of each label's line.
    label_lines: Vec<u32>,
}

/// A jump to a label, which the draft leaves blank.
struct Blank<'a> {
    line: usize,
    instruction: &'a Instruction,
    label: Label,
}

pub fn encode(code: &Code) -> Encoded {
    let mut encoded = Encoded {
        bytes: Vec::with_capacity(5 * code.lines.len()),
        starts: Vec::with_capacity(code.lines.len() + 1),
        holes: Vec::new(),
        label_lines: vec![u32::MAX; code.labels as usize],
    };
    let blanks = encoded.draft(code);
    let jumps: Vec<Jump> = blanks.iter().map(|blank| encoded.jump(blank)).collect();
    let is_long = find_long(&jumps);
    if is_long.contains(&true) {
        encoded.lengthen(&blanks, &is_long);
    }
    for (blank, is_long) in blanks.iter().zip(is_long) {
        encoded.fill(blank, is_long);
    }
    encoded
}

impl Encoded {
    pub fn place_of(&self, label: Label) -> u32 {
        self.starts[self.label_lines[label.0 as usize] as usize]
    }

    pub fn bytes_of(&self, line: usize) -> &[u8] {
        &self.bytes[self.starts[line] as usize..self.starts[line + 1] as usize]
    }

    fn draft<'a>(&mut self, code: &'a Code) -> Vec<Blank<'a>> {
        let mut blanks = Vec::with_capacity(code.lines.len() / 4);
        for (index, line) in code.lines.iter().enumerate() {
            self.starts.push(self.bytes.len() as u32);
            match &line.item {
                Item::Instruction(instruction) => {
                    if let Some(Loc::Label(label)) = instruction.operands[0] {
                        blanks.push(Blank { line: index, instruction, label });
                        self.bytes.extend([0; SHORT_BYTES as usize]);
                    } else if let Some(hole) = fields::write(instruction, &mut self.bytes) {
                        self.holes.push((index, hole));
                    }
                }
                Item::Label(label) => self.label_lines[label.0 as usize] = index as u32,
                Item::Table(_) | Item::Frame(_) => {}
            }
        }
        self.starts.push(self.bytes.len() as u32);
        blanks
    }

    fn jump(&self, blank: &Blank) -> Jump {
        let long_bytes = if blank.instruction.mnemonic == Mnemonic::Jmp { 5 } else { 6 };
        let at = self.starts[blank.line];
        Jump { at, target: self.place_of(blank.label), growth: long_bytes - SHORT_BYTES }
    }

    /// Puts in the long jumps, whose distances are still zero, and moves what follows them.
    fn lengthen(&mut self, blanks: &[Blank], is_long: &[bool]) {
        let room = Vec::with_capacity(self.bytes.len() + 4 * blanks.len());
        let draft = std::mem::replace(&mut self.bytes, room);
        let mut first_line = 0;
        for (blank, _) in blanks.iter().zip(is_long).filter(|(_, is_long)| **is_long) {
            self.copy_lines(&draft, first_line, blank.line);
            fields::write(blank.instruction, &mut self.bytes);
            first_line = blank.line + 1;
        }
        self.copy_lines(&draft, first_line, self.starts.len() - 1);
    }

    /// Copies from the start of line `first` to the start of line `last`.
    fn copy_lines(&mut self, draft: &[u8], first: usize, last: usize) {
        let old_start = self.starts[first];
        let old_end = self.starts[last];
        let shift = self.bytes.len() as u32 - old_start;
        self.bytes.extend_from_slice(&draft[old_start as usize..old_end as usize]);
        for start in &mut self.starts[first..=last] {
            *start += shift;
        }
    }

    fn fill(&mut self, blank: &Blank, is_long: bool) {
        let end = self.starts[blank.line + 1] as usize;
        let distance = self.place_of(blank.label) as i32 - end as i32;
        if is_long {
            self.bytes[end - 4..end].copy_from_slice(&distance.to_le_bytes());
        } else {
            self.bytes[end - 2] = short_jump(blank.instruction.mnemonic);
            self.bytes[end - 1] = distance as u8;
        }
    }
}
