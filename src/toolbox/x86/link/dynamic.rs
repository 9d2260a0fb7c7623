//! What the system's loader reads: which libraries to load, and where their addresses are to go.
//!
//! The symbols are the empty one, then the imports, and then the exports.

use super::image::{Image, PT_DYNAMIC, READ, WRITE};
use super::resolve::Import;
use crate::toolbox::x86::elf::records::{Rela, Strings, Symbol};
use crate::toolbox::x86::object::Binding;
use crate::toolbox::x86::put::Put;

const DT_NULL: u64 = 0;
const DT_NEEDED: u64 = 1;
const DT_HASH: u64 = 4;
const DT_STRTAB: u64 = 5;
const DT_SYMTAB: u64 = 6;
const DT_RELA: u64 = 7;
const DT_RELASZ: u64 = 8;
const DT_RELAENT: u64 = 9;
const DT_STRSZ: u64 = 10;
const DT_VERSYM: u64 = 0x6fff_fff0;
const DT_VERNEED: u64 = 0x6fff_fffe;

/// The versions that a program asks for are numbered from after this one.
const NO_VERSION: u16 = 1;
/// The loader asks only whether a symbol is defined, so any section's number will do.
const SOME_SECTION: u32 = 1;

/// Appends the tables. Each of `exports` is a name and an address.
pub fn write(image: &mut Image, imports: &[Import], exports: &[(&str, u64)], relocations: &[u8]) {
    let mut names = Strings::new();
    let mut libraries: Vec<&str> = imports.iter().map(|import| import.library).collect();
    libraries.sort();
    libraries.dedup();
    let needed = libraries.iter().map(|library| (DT_NEEDED, names.add(library).into()));
    let mut entries: Vec<(u64, u64)> = needed.collect();
    entries.extend([
        (DT_SYMTAB, image.append(&symbols(imports, exports, &mut names))),
        (DT_HASH, image.append(&hash_table(imports.len() as u32, exports.len() as u32))),
        (DT_RELA, image.append(relocations)),
        (DT_RELASZ, relocations.len() as u64),
        (DT_RELAENT, Rela::BYTES),
    ]);
    if !imports.is_empty() {
        entries.push((DT_VERSYM, image.append(&version_numbers(imports.len(), exports.len()))));
        entries.push((DT_VERNEED, image.append(&versions(imports, &mut names))));
    }
    entries.push((DT_STRTAB, image.append(&names.0)));
    entries.push((DT_STRSZ, names.0.len() as u64));
    entries.push((DT_NULL, 0));

    let start = image.align(8);
    for (tag, value) in entries {
        image.bytes.put_u64(tag);
        image.bytes.put_u64(value);
    }
    image.segment(PT_DYNAMIC, READ | WRITE, start);
}

fn symbols(imports: &[Import], exports: &[(&str, u64)], names: &mut Strings) -> Vec<u8> {
    let binding = Binding::Global as u8;
    let mut table = Vec::new();
    Symbol::default().write(&mut table);
    for import in imports {
        let name = names.add(&import.symbol);
        Symbol { name, binding, ..Symbol::default() }.write(&mut table);
    }
    for &(symbol, value) in exports {
        let name = names.add(symbol);
        Symbol { name, binding, value, section: SOME_SECTION, ..Symbol::default() }
            .write(&mut table);
    }
    table
}

/// Exports are rare, so the table has one bucket, with a chain from the last of them to the first.
fn hash_table(imports: u32, exports: u32) -> Vec<u8> {
    let count = 1 + imports + exports;
    let export_before = |symbol: u32| if symbol > imports + 1 { symbol - 1 } else { 0 };
    let mut table = Vec::new();
    table.put_u32(1);
    table.put_u32(count);
    table.put_u32(export_before(count));
    for symbol in 0..count {
        table.put_u32(export_before(symbol));
    }
    table
}

fn version_number(import: usize) -> u16 {
    NO_VERSION + 1 + import as u16
}

fn version_numbers(imports: usize, exports: usize) -> Vec<u8> {
    let mut table = vec![0, 0];
    for number in (0..imports).map(version_number).chain(vec![NO_VERSION; exports]) {
        table.put_u16(number);
    }
    table
}

/// A chain with a link for each import: a record for its library, and one for its version.
fn versions(imports: &[Import], names: &mut Strings) -> Vec<u8> {
    const RECORD_BYTES: u32 = 16;
    let mut table = Vec::new();
    for (index, import) in imports.iter().enumerate() {
        let is_last = index + 1 == imports.len();
        table.put_u16(1); // The format.
        table.put_u16(1); // How many versions follow.
        table.put_u32(names.add(import.library));
        table.put_u32(RECORD_BYTES); // How far it is to the first of them.
        table.put_u32(if is_last { 0 } else { 2 * RECORD_BYTES });

        table.put_u32(import.version.hash);
        table.put_u16(0); // No flags.
        table.put_u16(version_number(index));
        table.put_u32(names.add(&import.version.name));
        table.put_u32(0); // No more versions.
    }
    table
}
