//! Sections, and what is put into them.
//!
//! The assembler lays all of a section end to end. Here it is cut into pieces, each an object of its
//! own, so that an access past a variable's end is caught. A piece starts at the first label after
//! a section's directive, and at each label that has been declared, if any bytes follow it.

use super::Reader;
use crate::source::{Pos, Result, ensure, fail};
use crate::toolbox::machines::cpu::listing::{Item, Listing, Meaning, Piece, SymbolId};
use std::collections::HashMap;

/// Addresses have 31 bits here.
const MOST_BYTES: u64 = 1 << 30;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Contents {
    #[default]
    Code,
    Constants,
    Variables,
    /// Tables for other tools.
    Ignored,
}

/// By the start of a section's name, on Linux and on a Mac. The first that fits counts.
const KNOWN: [(&str, Contents); 4] = [
    (".text __TEXT,__text", Contents::Code),
    (".rodata .data.rel.ro __TEXT __DATA,__const", Contents::Constants),
    (".data .bss __DATA,__data __DATA,__bss __DATA,__common", Contents::Variables),
    (".note .debug .eh_frame .comment .llvm __DWARF __LD", Contents::Ignored),
];

#[derive(Default)]
pub struct Sections {
    pub contents: Contents,
    name: String,
    /// The last piece of each section.
    pieces: HashMap<String, usize>,
    /// The piece before each, in its section.
    before: HashMap<usize, usize>,
    /// Whether nothing has come since the section's directive.
    is_fresh: bool,
    /// What has been asked of the next label or byte.
    pub align: u64,
    /// The size of all pieces.
    total: u64,
}

impl Reader<'_> {
    pub fn enter_section(&mut self, name: &str, pos: Pos) -> Result<()> {
        let is_it = |starts: &str| starts.split(' ').any(|start| name.starts_with(start));
        let Some(&(_, contents)) = KNOWN.iter().find(|(starts, _)| is_it(starts)) else {
            return fail(pos, format!("the section '{name}' is not supported"));
        };
        self.sections.contents = contents;
        self.sections.name = name.into();
        self.sections.is_fresh = true;
        self.sections.align = 1;
        Ok(())
    }

    /// Makes a symbol stand for the place that the section has reached.
    pub fn label(&mut self, id: SymbolId, pos: Pos) -> Result<()> {
        match self.sections.contents {
            Contents::Code => {
                self.listing.symbols[id].align = self.sections.align;
                self.listing.label(id, pos)
            }
            Contents::Ignored => Ok(()),
            _ => {
                let symbol = &self.listing.symbols[id];
                let is_apart = self.sections.is_fresh || symbol.is_global || symbol.is_start;
                let piece = self.piece(is_apart, pos)?;
                let meaning = self.end_of(piece, id);
                self.listing.define(id, pos, meaning)
            }
        }
    }

    /// A new symbol for what `.` means. Among the instructions, it belongs to any data before it.
    pub fn here(&mut self, pos: Pos) -> Result<SymbolId> {
        let id = self.listing.symbol(&format!(". at {}", pos.0), pos);
        let follows_data = matches!(self.listing.items.last(), Some(Item::End));
        self.label(id, pos)?;
        if follows_data && self.sections.contents == Contents::Code {
            self.piece_among_code(pos)?;
        }
        Ok(id)
    }

    /// Adds `count` times these bytes. Returns their piece.
    pub fn put(&mut self, bytes: &[u8], count: u64, pos: Pos) -> Result<&mut Piece> {
        let index = match self.sections.contents {
            Contents::Code => self.piece_among_code(pos)?,
            _ => self.piece(false, pos)?,
        };
        let start = self.listing.pieces[index].size;
        self.grow(index, count.saturating_mul(bytes.len() as u64), pos)?;
        let piece = &mut self.listing.pieces[index];
        if bytes.iter().any(|&byte| byte != 0) {
            piece.bytes.resize(start as usize, 0);
            piece.bytes.extend(bytes.repeat(count as usize));
        }
        Ok(piece)
    }

    /// A variable that is in no section of the file's.
    pub fn put_apart(&mut self, id: SymbolId, size: u64, align: u64, pos: Pos) -> Result<()> {
        let piece = self.listing.pieces.len();
        let name = self.listing.symbols[id].name.clone();
        self.listing.pieces.push(Piece { name, align, is_writable: true, ..Piece::default() });
        self.grow(piece, size, pos)?;
        self.listing.define(id, pos, Meaning::Data { piece, offset: 0 })
    }

    /// A label that nothing follows marks the end of the variable before it.
    pub fn settle_end_labels(&mut self) {
        let Listing { symbols, pieces, .. } = &mut self.listing;
        for symbol in symbols {
            if let Meaning::Data { piece, .. } = symbol.meaning
                && pieces[piece].size == 0
                && let Some(&piece) = self.sections.before.get(&piece)
            {
                symbol.meaning = Meaning::Data { piece, offset: pieces[piece].size };
            }
        }
    }

    /// The section's last piece with its end aligned, or else a new one.
    fn piece(&mut self, is_apart: bool, pos: Pos) -> Result<usize> {
        let Sections { contents, name, pieces: last, before, is_fresh, align, .. } =
            &mut self.sections;
        let pieces = &mut self.listing.pieces;
        if last.get(name).is_none_or(|&index| is_apart && pieces[index].size > 0) {
            if let Some(earlier) = last.insert(name.clone(), pieces.len()) {
                before.insert(pieces.len(), earlier);
            }
            pieces
                .push(Piece { is_writable: *contents == Contents::Variables, ..Piece::default() });
        }
        *is_fresh = false;
        let index = last[name];
        let align = std::mem::take(align).max(1);
        let piece = &mut pieces[index];
        piece.align = piece.align.max(align);
        let padding = piece.size.next_multiple_of(align) - piece.size;
        self.grow(index, padding, pos)?;
        Ok(index)
    }

    /// Data may stand among the instructions. The labels just before it are its own.
    fn piece_among_code(&mut self, pos: Pos) -> Result<usize> {
        let items = &mut self.listing.items;
        let count = items.iter().rev().take_while(|item| matches!(item, Item::Label(_))).count();
        let labels = items.split_off(items.len() - count);
        let follows_code = !matches!(items.last(), Some(Item::End));
        if follows_code {
            items.push(Item::End);
        }
        let piece = self.piece(follows_code, pos)?;
        for label in labels {
            let Item::Label(id) = label else { continue };
            self.listing.symbols[id].meaning = self.end_of(piece, id);
        }
        Ok(piece)
    }

    /// What a label at the end of a piece means. The first one names the piece.
    fn end_of(&mut self, piece: usize, label: SymbolId) -> Meaning {
        let Piece { name, size, .. } = &mut self.listing.pieces[piece];
        if name.is_empty() {
            name.clone_from(&self.listing.symbols[label].name);
        }
        Meaning::Data { piece, offset: *size }
    }

    fn grow(&mut self, piece: usize, bytes: u64, pos: Pos) -> Result<()> {
        self.sections.total = self.sections.total.saturating_add(bytes);
        ensure(self.sections.total <= MOST_BYTES, pos, "a file can have at most 1 GiB of data")?;
        self.listing.pieces[piece].size += bytes;
        Ok(())
    }
}
