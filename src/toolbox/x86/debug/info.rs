//! Tells a debugger what the file holds: a tree of entries, each with some attributes.
//!
//!     compile unit     name "a.c", folder, where its lines and its code are
//!       subprogram     name "main", from this address to that
//!
//! `entries` knows how they are spelt.

use super::entries::{ABBREVIATIONS, At, Entries, Tag, Value};
use super::locals::{Layout, describe_function};
use super::scopes::Plans;
use super::types::Types;
use super::{Settings, current_folder};
use crate::ast::{Ast, GlobalId};
use crate::gen_data::variables;
use crate::toolbox::front::unit::Unit;
use crate::toolbox::x86::blob::{Blob, Link};
use crate::toolbox::x86::object::Access;
use crate::toolbox::x86::put::Put;

const LANG_C99: u64 = 0x0c;
const UT_COMPILE: u8 = 1;
const RLE_START_END: u8 = 6;
const ADDRESS_BYTES: u8 = 8;
const DEFAULT_VERSION: u16 = 4;

/// Each of the sections mentions only those before it, and the line table.
pub fn sections(
    unit: &Unit,
    ast: &Ast,
    layouts: &[Layout],
    settings: &Settings,
    plans: Option<&Plans>,
) -> [Blob; 3] {
    let functions: Vec<GlobalId> = layouts.iter().map(|layout| layout.function).collect();
    let asked = settings.dwarf_version.and_then(|digit| digit.to_digit(10));
    let version = asked.map_or(DEFAULT_VERSION, |version| version as u16);

    let (ranges, list) = ranges(version, &functions);
    let mut info = Blob::new(".debug_info", Access::Unloaded, 1);
    let name = settings.prefixes.apply(&unit.sources.files[unit.main_file].name);
    let folder = settings.prefixes.apply(&current_folder().to_string_lossy());
    let of_unit = [
        (At::Producer, Value::Text(concat!("minic ", env!("CARGO_PKG_VERSION")))),
        (At::Language, Value::Number(LANG_C99)),
        (At::Name, Value::Text(&name)),
        (At::CompDir, Value::Text(&folder)),
        (At::StmtList, Value::Link(Link::Section(".debug_line", 0))),
        (At::LowPc, Value::Null), // What the ranges count from.
        (At::Ranges, Value::Link(list)),
    ];
    let abbreviations = info.record(|info| {
        header(version, Link::Section(ABBREVIATIONS, 0), info);
        let mut entries = Entries::new(version, info);
        entries.open(Tag::CompileUnit, &of_unit);
        if let Some(plans) = plans {
            let mut types = Types::new(ast, &unit.names);
            describe_globals(&types, &mut entries);
            types.describe_mentioned(&Layout::default(), &mut entries);
            for layout in layouts {
                describe_function(&plans[&layout.function], layout, &types, &mut entries);
                types.describe_mentioned(layout, &mut entries);
            }
        } else {
            name_functions(ast, &functions, &mut entries);
        }
        entries.close();
        entries.finish()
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

fn name_functions(ast: &Ast, functions: &[GlobalId], entries: &mut Entries) {
    // A function with no type at all would be taken to return nothing.
    let unknown_type = entries.offset();
    entries.leaf(Tag::UnspecifiedType, &[]);
    for &id in functions {
        let attributes = [
            (At::Name, Value::Text(&ast[id].symbol)),
            (At::External, Value::Flag(!ast[id].is_static)),
            (At::Type, Value::Entry(unknown_type)),
            (At::LowPc, Value::Link(Link::Start(id))),
            (At::HighPc, Value::Link(Link::End(id))),
        ];
        entries.leaf(Tag::Subprogram, &attributes);
    }
}

fn describe_globals(types: &Types, entries: &mut Entries) {
    for variable in variables(types.ast) {
        let global = &types.ast[variable.id];
        // Literals and static locals have a dot in their symbols. A thread-local has no one address.
        if global.symbol.contains('.') || global.finder.is_some() {
            continue;
        }
        let attributes = [
            (At::Name, Value::Text(&global.symbol)),
            (At::External, Value::Flag(!global.is_static)),
            (At::Type, Value::Type(global.ty)),
            (At::Location, Value::Global(variable.id)),
        ];
        entries.leaf(Tag::Variable, &attributes);
    }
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
