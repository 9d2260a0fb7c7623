//! The unwind table as bytes: what an assembler makes of the directives that `unwind` prints.
//!
//! Each function has a little program, whose steps say how the rules change along its code:
//!
//!     push rbp        41 0e 10 86 02      after 1 byte: the frame starts 16 above rsp, rbp is saved
//!
//! The names are those of DWARF's "call frame information".

use super::blob::{Blob, Link};
use super::encode::Encoded;
use super::object::{Access, Object};
use super::put::Put;
use crate::abi::{RBP, RSP, Register};
use crate::ast::GlobalId;
use crate::machine::{Code, FrameEvent, Item};

/// These two have their operand in the low six bits.
const ADVANCE_LOC: u8 = 0x40;
const OFFSET: u8 = 0x80;
const ADVANCE_LOC2: u8 = 0x03;
const ADVANCE_LOC4: u8 = 0x04;
const REMEMBER_STATE: u8 = 0x0a;
const RESTORE_STATE: u8 = 0x0b;
const DEF_CFA: u8 = 0x0c;
const DEF_CFA_REGISTER: u8 = 0x0d;
const DEF_CFA_OFFSET: u8 = 0x0e;

/// The return address is treated as one more register.
const RETURN_ADDRESS: u8 = 16;
/// How an address is spelt: as a distance, in four bytes with a sign.
pub const PCREL_SDATA4: u8 = 0x1b;

/// Who is to read the table. The two formats differ a little.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    /// The running program, and a debugger too.
    Program,
    Debugger,
}

/// A function's steps.
pub fn steps(code: &Code, encoded: &Encoded) -> Vec<u8> {
    let mut out = Vec::with_capacity(32);
    let mut reached = 0;
    for (line, &start) in code.lines.iter().zip(&encoded.starts) {
        if let Item::Frame(event) = line.item {
            advance(start - reached, &mut out);
            reached = start;
            describe(event, &mut out);
        }
    }
    out
}

fn advance(distance: u32, out: &mut Vec<u8>) {
    if distance < 64 {
        out.push(ADVANCE_LOC | distance as u8);
    } else if let Ok(distance) = u16::try_from(distance) {
        out.push(ADVANCE_LOC2);
        out.put_u16(distance);
    } else {
        out.push(ADVANCE_LOC4);
        out.put_u32(distance);
    }
}

fn describe(event: FrameEvent, out: &mut Vec<u8>) {
    match event {
        FrameEvent::Opened => out.extend([DEF_CFA_OFFSET, 16, OFFSET | number(RBP), 2]),
        FrameEvent::Anchored => out.extend([DEF_CFA_REGISTER, number(RBP)]),
        FrameEvent::Saved(register, depth) => {
            out.push(OFFSET | number(register));
            out.put_unsigned(depth as u64 / 8);
        }
        FrameEvent::Closed => out.extend([REMEMBER_STATE, DEF_CFA, number(RSP), 8]),
        FrameEvent::Resumed => out.push(RESTORE_STATE),
    }
}

/// DWARF has the first eight registers in another order than the processor has.
fn number(register: Register) -> u8 {
    const FIRST_EIGHT: [u8; 8] = [0, 2, 1, 3, 7, 6, 4, 5];
    FIRST_EIGHT.get(usize::from(register.0)).copied().unwrap_or(register.0)
}

/// The table for these functions of `object`, each with its steps.
pub fn table(reader: Reader, object: &Object, functions: &[(GlobalId, Vec<u8>)]) -> Blob {
    let mut table = match reader {
        Reader::Program => Blob::new(".eh_frame", Access::ReadOnly, 8),
        Reader::Debugger => Blob::new(".debug_frame", Access::Unloaded, 8),
    };
    table.record(|table| common_entry(reader, &mut table.bytes));
    for &(id, ref steps) in functions {
        let size = object.place(id).size;
        table.record(|table| {
            if reader == Reader::Program {
                let back_to_common_entry = table.bytes.len() as u32;
                table.bytes.put_u32(back_to_common_entry);
                table.link(Link::DistanceTo(id));
                table.bytes.put_u32(size as u32);
                table.bytes.push(0); // No extra data.
            } else {
                table.link(Link::Section(table.name, 0));
                table.link(Link::Start(id));
                table.bytes.put_u64(size);
            }
            table.bytes.extend_from_slice(steps);
            // A zero is a step that does nothing.
            table.bytes.pad_to(8);
        });
    }
    table
}

/// What holds for all functions, and at the start of each: the return address is on top.
fn common_entry(reader: Reader, out: &mut Vec<u8>) {
    let is_loaded = reader == Reader::Program;
    out.put_u32(if is_loaded { 0 } else { u32::MAX }); // This marks it as the common entry.
    out.push(1); // The version.
    out.put_text(if is_loaded { "zR" } else { "" }); // Extra data follows, on addresses.
    out.put_unsigned(1); // Code is counted in bytes,
    out.put_signed(-8); // and the stack in words, downwards.
    out.push(RETURN_ADDRESS);
    if is_loaded {
        out.extend([1, PCREL_SDATA4]);
    }
    out.extend([DEF_CFA, number(RSP), 8, OFFSET | RETURN_ADDRESS, 1]);
    out.pad_to(8);
}
