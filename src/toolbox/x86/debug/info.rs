//! Tells a debugger what the file holds: a tree of entries, each with some attributes.
//!
//!     compile unit     name "a.c", folder, where its lines and its code are
//!       subprogram     name "main", from this address to that
//!
//! An entry holds only values. It starts with the number of an abbreviation, which says what kind
//! of entry it is, which attributes the values are for, and in what form they are written.

use super::{Settings, current_folder};
use crate::ast::{Ast, GlobalId};
use crate::toolbox::front::unit::Unit;
use crate::toolbox::x86::blob::{Blob, Link};
use crate::toolbox::x86::object::Access;
use crate::toolbox::x86::put::Put;

const TAG_COMPILE_UNIT: u8 = 0x11;
const TAG_SUBPROGRAM: u8 = 0x2e;
const TAG_UNSPECIFIED_TYPE: u8 = 0x3b;

const AT_NAME: u8 = 0x03;
const AT_STMT_LIST: u8 = 0x10;
const AT_LOW_PC: u8 = 0x11;
const AT_HIGH_PC: u8 = 0x12;
const AT_LANGUAGE: u8 = 0x13;
const AT_COMP_DIR: u8 = 0x1b;
const AT_PRODUCER: u8 = 0x25;
const AT_EXTERNAL: u8 = 0x3f;
const AT_TYPE: u8 = 0x49;
const AT_RANGES: u8 = 0x55;

const FORM_ADDR: u8 = 0x01;
const FORM_DATA4: u8 = 0x06;
const FORM_STRING: u8 = 0x08;
const FORM_DATA1: u8 = 0x0b;
const FORM_FLAG: u8 = 0x0c;
const FORM_REF4: u8 = 0x13;
const FORM_SEC_OFFSET: u8 = 0x17;

const LANG_C99: u8 = 0x0c;
const UT_COMPILE: u8 = 1;
const RLE_START_END: u8 = 6;
const ADDRESS_BYTES: u8 = 8;
const DEFAULT_VERSION: u16 = 4;

/// The numbers of the abbreviations.
const UNIT: u8 = 1;
const FUNCTION: u8 = 2;
const UNKNOWN_TYPE: u8 = 3;

/// Each of the sections mentions only those before it, and the line table.
pub fn sections(unit: &Unit, ast: &Ast, functions: &[GlobalId], settings: &Settings) -> [Blob; 3] {
    let asked = settings.dwarf_version.and_then(|digit| digit.to_digit(10));
    let version = asked.map_or(DEFAULT_VERSION, |version| version as u16);
    let abbreviations = abbreviations(version);
    let (ranges, list) = ranges(version, functions);
    let mut info = Blob::new(".debug_info", Access::Unloaded, 1);
    info.record(|info| {
        header(version, Link::Section(abbreviations.name, 0), info);
        info.bytes.push(UNIT);
        info.bytes.put_text(concat!("minic ", env!("CARGO_PKG_VERSION")));
        info.bytes.push(LANG_C99);
        info.bytes.put_text(&settings.prefixes.apply(&unit.sources.files[unit.main_file].name));
        info.bytes.put_text(&settings.prefixes.apply(&current_folder().to_string_lossy()));
        info.link(Link::Section(".debug_line", 0));
        info.bytes.put_u64(0); // What the ranges count from.
        info.link(list);
        describe_functions(ast, functions, info);
        info.bytes.push(0); // The end of the unit's children.
    });
    [abbreviations, ranges, info]
}

fn header(version: u16, abbreviations: Link, info: &mut Blob) {
    info.bytes.put_u16(version);
    if version >= 5 {
        info.bytes.extend([UT_COMPILE, ADDRESS_BYTES]);
        info.link(abbreviations);
    } else {
        info.link(abbreviations);
        info.bytes.push(ADDRESS_BYTES);
    }
}

fn describe_functions(ast: &Ast, functions: &[GlobalId], info: &mut Blob) {
    // A function with no type at all would be taken to return nothing.
    let unknown_type = info.bytes.len() as u32;
    info.bytes.push(UNKNOWN_TYPE);
    for &id in functions {
        info.bytes.push(FUNCTION);
        info.bytes.put_text(&ast[id].symbol);
        info.bytes.push(u8::from(!ast[id].is_static));
        info.bytes.put_u32(unknown_type);
        info.link(Link::Start(id));
        info.link(Link::End(id));
    }
}

fn abbreviations(version: u16) -> Blob {
    let offset = if version >= 4 { FORM_SEC_OFFSET } else { FORM_DATA4 };
    let of_unit = [
        [AT_PRODUCER, FORM_STRING],
        [AT_LANGUAGE, FORM_DATA1],
        [AT_NAME, FORM_STRING],
        [AT_COMP_DIR, FORM_STRING],
        [AT_STMT_LIST, offset],
        [AT_LOW_PC, FORM_ADDR],
        [AT_RANGES, offset],
    ];
    let of_function = [
        [AT_NAME, FORM_STRING],
        [AT_EXTERNAL, FORM_FLAG],
        [AT_TYPE, FORM_REF4],
        [AT_LOW_PC, FORM_ADDR],
        [AT_HIGH_PC, FORM_ADDR],
    ];
    let mut table = Blob::new(".debug_abbrev", Access::Unloaded, 1);
    let mut add = |number: u8, tag: u8, has_children: bool, attributes: &[[u8; 2]]| {
        table.bytes.extend([number, tag, has_children.into()]);
        table.bytes.extend(attributes.as_flattened());
        table.bytes.extend([0, 0]);
    };
    add(UNIT, TAG_COMPILE_UNIT, true, &of_unit);
    add(FUNCTION, TAG_SUBPROGRAM, false, &of_function);
    add(UNKNOWN_TYPE, TAG_UNSPECIFIED_TYPE, false, &[]);
    table.bytes.push(0);
    table
}

/// Where the file's code is, since the linker may part its functions. The link leads to the list.
fn ranges(version: u16, functions: &[GlobalId]) -> (Blob, Link) {
    let list = |before_each: &[u8], ending: &[u8], out: &mut Blob| {
        for &id in functions {
            out.bytes.extend(before_each);
            out.link(Link::Start(id));
            out.link(Link::End(id));
        }
        out.bytes.extend(ending);
    };
    let name = if version >= 5 { ".debug_rnglists" } else { ".debug_ranges" };
    let mut section = Blob::new(name, Access::Unloaded, 1);
    let mut start = 0;
    if version >= 5 {
        section.record(|section| {
            section.bytes.put_u16(version);
            section.bytes.extend([ADDRESS_BYTES, 0]); // No segments,
            section.bytes.put_u32(0); // and no index.
            start = section.bytes.len() as u32;
            list(&[RLE_START_END], &[0], section);
        });
    } else {
        list(&[], &[0; 16], &mut section);
    }
    (section, Link::Section(name, start))
}
