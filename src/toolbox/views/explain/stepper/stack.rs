//! The stack, as a frame for each running call, with the high addresses first.
//!
//!     {"name": "main", "cells": [{"place": "stack-8", "name": "the return address", ...}, ...]}

use super::{
    locals,
    own::{Own, Site},
    registers::cell,
};
use crate::abi::{RBP, RSP, Register};
use crate::arith::Width;
use crate::toolbox::machines::cpu::Cpu;
use crate::toolbox::views::explain::json::Json;
use crate::types::Type;
use std::collections::BTreeMap;

/// The innermost calls are shown, and of a long stretch that has no names, only its end.
const MOST_FRAMES: usize = 12;
const MOST_NAMELESS: i64 = 32 * 8;

#[derive(Clone, Default)]
pub struct Piece {
    pub name: String,
    /// What is not the size of a register has no value to show.
    pub size: u64,
    pub ty: Option<Type>,
}

/// The size of the last store to each address of the stack, and the register that it saved, if any.
#[derive(Default)]
pub struct Stores {
    by_address: BTreeMap<i64, (u8, Option<Register>)>,
    about_to_save: Option<Register>,
}

impl Stores {
    pub fn follow(&mut self, cpu: &Cpu) {
        for &(address, size) in cpu.stores.iter().flatten() {
            if cpu.stack.holds(address) {
                self.by_address.insert(address, (size, self.about_to_save));
            }
        }
        self.about_to_save = cpu.caller_s_register_in_use();
    }

    /// Assembly declares nothing, so it is cut up as it was written.
    fn piece(&self, cpu: &Cpu, address: i64, end: i64) -> Piece {
        let room = (end - address).min(8 - address % 8);
        let is_written = |&(&at, &(size, saved)): &(&i64, &(u8, Option<Register>))| {
            saved.is_some() || cpu.word_at(at, size).unset == 0
        };
        let size = match self.by_address.range(address..address + room).find(is_written) {
            Some((&at, &(8, Some(register)))) if at == address && room == 8 => {
                let name = format!("the caller's {}", register.name(Width::I64));
                return Piece { name, size: 8, ty: None };
            }
            Some((&at, &(size, _))) if at == address => room.min(size.into()),
            Some((&at, _)) => at - address,
            None => room,
        };
        Piece { size: 1 << size.ilog2(), ..Piece::default() }
    }
}

pub fn frames(cpu: &Cpu, stores: &Stores, own: &Own) -> Json {
    let mut pieces = BTreeMap::new();
    let mut frames = Vec::new();
    let mut bottom = cpu.word(RSP.0).bits as i64;
    for (entry, note) in cpu.each_call().take(MOST_FRAMES) {
        let site = note.and_then(|note| own.site(note.ordinal));
        let named = |site: Site| locals::pieces(site.study, site.origin(site.line).unwrap_or(0));
        let rbp = entry - 8;
        for (offset, piece) in site.map(named).unwrap_or_default() {
            // A callee's frame has come first, but the only part of it up here is its arguments.
            pieces.entry(rbp + offset).or_insert(piece);
        }
        pieces.insert(entry, Piece { name: "the return address".into(), size: 8, ty: None });
        // A wild rsp leaves nothing below the return address that could be shown.
        let start = if cpu.stack.holds(bottom) { bottom } else { entry };
        frames.push(Json::object([
            ("name", note.map_or("the C library", |note| note.function).into()),
            ("cells", cells(cpu, stores, &pieces, start..entry + 8)),
        ]));
        bottom = entry + 8;
    }
    if cpu.frames.len() > MOST_FRAMES {
        let name = format!("and {} more", cpu.frames.len() - MOST_FRAMES);
        frames.push(Json::object([("name", name.into())]));
    }
    Json::array(frames.into_iter().rev())
}

fn cells(
    cpu: &Cpu,
    stores: &Stores,
    pieces: &BTreeMap<i64, Piece>,
    frame: std::ops::Range<i64>,
) -> Json {
    let mut cells = Vec::new();
    let rbp = cpu.word(RBP.0).bits as i64;
    let mut address = frame.start;
    while address < frame.end {
        let next_named = pieces.range(address..frame.end).next().map_or(frame.end, |(&at, _)| at);
        if next_named - address > MOST_NAMELESS {
            let skipped = next_named - address - MOST_NAMELESS;
            cells.push(Json::object([("name", format!("\u{2026} {skipped} bytes").into())]));
            address += skipped;
        }
        let Piece { name, size, ty } =
            pieces.get(&address).cloned().unwrap_or_else(|| stores.piece(cpu, address, next_named));
        let mut place = cpu.spell(address.into(), 8);
        if frame.contains(&rbp) {
            place += &format!(" [rbp{:+}]", address - rbp);
        }
        cells.push(match size {
            1 | 2 | 4 | 8 => {
                cell(cpu, place, &name, cpu.word_at(address, size as u8), size as u8, ty)
            }
            _ => Json::object([("place", place.into()), ("name", name.into())]),
        });
        address += size as i64;
    }
    Json::array(cells.into_iter().rev())
}
