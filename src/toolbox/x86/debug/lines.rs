//! The line table as bytes: what an assembler makes of the `.loc` directives.
//!
//! It is a program for a little machine that has an address, a file and a line. Most steps take one
//! byte, which moves both the address and the line a little, and adds a row to the table.

use super::SourceLine;
use crate::ast::GlobalId;
use crate::toolbox::x86::blob::{Blob, Link};
use crate::toolbox::x86::object::Access;
use crate::toolbox::x86::put::Put;

const EXTENDED: u8 = 0;
const ADVANCE_PC: u8 = 2;
const ADVANCE_LINE: u8 = 3;
const SET_FILE: u8 = 4;
/// These come after `EXTENDED` and a length.
const END_SEQUENCE: u8 = 1;
const SET_ADDRESS: u8 = 2;

/// How many operands each of the ordinary steps has. The bytes after those are the short steps.
const OPERANDS: [u8; 9] = [0, 1, 1, 1, 1, 0, 0, 0, 1];
const FIRST_SHORT: u8 = 10;
/// A short step can move the line by one of so many amounts, from this one up.
const LINE_RANGE: u8 = 8;
const LINE_BASE: i64 = -3;
const MOST_SHORT_BYTES: u32 = ((255 - FIRST_SHORT) / LINE_RANGE - 1) as u32;

/// The steps for a function of `size` bytes. Each of `rows` is an offset, and what starts there.
pub fn steps(rows: impl Iterator<Item = (u32, SourceLine)>, size: u32) -> Vec<u8> {
    let mut out = Vec::with_capacity(size as usize / 8 + 16);
    let mut reached = 0;
    let mut last = SourceLine { file: 1, line: 1 };
    for (offset, source) in rows {
        if source.file != last.file {
            out.push(SET_FILE);
            out.put_unsigned(source.file.into());
        }
        add_row(offset - reached, i64::from(source.line) - i64::from(last.line), &mut out);
        reached = offset;
        last = source;
    }
    out.push(ADVANCE_PC);
    out.put_unsigned((size - reached).into());
    out.extend([EXTENDED, 1, END_SEQUENCE]);
    out
}

fn add_row(mut bytes: u32, mut lines: i64, out: &mut Vec<u8>) {
    if !(LINE_BASE..LINE_BASE + i64::from(LINE_RANGE)).contains(&lines) {
        out.push(ADVANCE_LINE);
        out.put_signed(lines);
        lines = 0;
    }
    if bytes > MOST_SHORT_BYTES {
        out.push(ADVANCE_PC);
        out.put_unsigned(bytes.into());
        bytes = 0;
    }
    out.push(FIRST_SHORT + LINE_RANGE * bytes as u8 + (lines - LINE_BASE) as u8);
}

/// The table for these functions, each with its steps.
pub fn table(files: &[String], functions: &[(GlobalId, Vec<u8>)]) -> Blob {
    let mut table = Blob::new(".debug_line", Access::Unloaded, 1);
    table.record(|table| {
        // It has a version of its own. The first has all that is needed, and every tool reads it.
        table.bytes.put_u16(2);
        table.record(|table| header(files, &mut table.bytes));
        for (id, steps) in functions {
            table.bytes.extend([EXTENDED, 9, SET_ADDRESS]);
            table.link(Link::Start(*id));
            table.bytes.extend_from_slice(steps);
        }
    });
    table
}

fn header(files: &[String], out: &mut Vec<u8>) {
    out.push(1); // Addresses are counted in bytes.
    out.push(1); // Each row is a place to stop at.
    out.extend([LINE_BASE as u8, LINE_RANGE, FIRST_SHORT]);
    out.extend(OPERANDS);
    out.push(0); // No folders are listed.
    for name in files {
        // An empty name would end the list.
        out.put_text(if name.is_empty() { "?" } else { name });
        out.extend([0, 0, 0]); // Its folder, its time and its size are not given.
    }
    out.push(0);
}
