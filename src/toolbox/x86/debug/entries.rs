//! Writes the entries of `.debug_info`, and makes up their abbreviations as it goes.
//!
//!     abbreviation 2      a subprogram, with a name that is a string and an address
//!     entry               2, "main", 0x1130
//!
//! An entry holds only values. It starts with the number of an abbreviation, which says what kind
//! of entry it is, which attributes the values are for, and in what form they are written.

use crate::ast::GlobalId;
use crate::toolbox::x86::blob::{Blob, Link};
use crate::toolbox::x86::object::Access;
use crate::toolbox::x86::put::Put;
use crate::types::Type;

/// What kind of entry it is.
#[derive(Clone, Copy)]
pub enum Tag {
    ArrayType = 0x01,
    FormalParameter = 0x05,
    LexicalBlock = 0x0b,
    Member = 0x0d,
    PointerType = 0x0f,
    CompileUnit = 0x11,
    StructureType = 0x13,
    SubroutineType = 0x15,
    UnionType = 0x17,
    UnspecifiedParameters = 0x18,
    SubrangeType = 0x21,
    BaseType = 0x24,
    ConstType = 0x26,
    Subprogram = 0x2e,
    Variable = 0x34,
    VolatileType = 0x35,
    UnspecifiedType = 0x3b,
}

#[derive(Clone, Copy)]
pub enum At {
    Location = 0x02,
    Name = 0x03,
    ByteSize = 0x0b,
    BitOffset = 0x0c,
    BitSize = 0x0d,
    StmtList = 0x10,
    LowPc = 0x11,
    HighPc = 0x12,
    Language = 0x13,
    CompDir = 0x1b,
    Producer = 0x25,
    Prototyped = 0x27,
    UpperBound = 0x2f,
    DataMemberLocation = 0x38,
    Declaration = 0x3c,
    Encoding = 0x3e,
    External = 0x3f,
    FrameBase = 0x40,
    Type = 0x49,
    Ranges = 0x55,
    DataBitOffset = 0x6b,
}

pub enum Value<'a> {
    Text(&'a str),
    Number(u64),
    Flag(bool),
    /// An address, or a place in another section.
    Link(Link),
    Null,
    /// Another entry, by its offset.
    Entry(u32),
    Type(Type),
    /// A short program for the debugger's stack machine, which works out an address or a number.
    Expression(Vec<u8>),
    /// The expression that gives the address of a global.
    Global(GlobalId),
}

/// Four bytes that are to hold the offset of a type's entry.
pub struct Mention {
    pub hole: usize,
    pub ty: Type,
}

const FORM_ADDR: u8 = 0x01;
const FORM_DATA4: u8 = 0x06;
const FORM_STRING: u8 = 0x08;
const FORM_BLOCK: u8 = 0x09;
const FORM_FLAG: u8 = 0x0c;
const FORM_UDATA: u8 = 0x0f;
const FORM_REF4: u8 = 0x13;
const FORM_SEC_OFFSET: u8 = 0x17;
const FORM_EXPRLOC: u8 = 0x18;

const OP_ADDR: u8 = 0x03;

pub const ABBREVIATIONS: &str = ".debug_abbrev";

pub struct Entries<'a> {
    pub version: u16,
    pub info: &'a mut Blob,
    pub mentions: Vec<Mention>,
    /// They are numbered from 1, and there are few.
    abbreviations: Vec<Vec<u8>>,
}

impl<'a> Entries<'a> {
    pub fn new(version: u16, info: &'a mut Blob) -> Entries<'a> {
        Entries { version, info, mentions: Vec::new(), abbreviations: Vec::new() }
    }

    /// Where the next entry will be.
    pub fn offset(&self) -> u32 {
        self.info.bytes.len() as u32
    }

    pub fn leaf(&mut self, tag: Tag, attributes: &[(At, Value)]) {
        self.entry(tag, false, attributes);
    }

    /// The entries from here to the matching `close` are its children.
    pub fn open(&mut self, tag: Tag, attributes: &[(At, Value)]) {
        self.entry(tag, true, attributes);
    }

    pub fn close(&mut self) {
        self.info.bytes.push(0);
    }

    fn entry(&mut self, tag: Tag, has_children: bool, attributes: &[(At, Value)]) {
        let mut abbreviation = vec![tag as u8, has_children.into()];
        for (at, value) in attributes {
            abbreviation.extend([*at as u8, self.form(value)]);
        }
        let known = self.abbreviations.iter().position(|known| *known == abbreviation);
        let index = known.unwrap_or(self.abbreviations.len());
        if known.is_none() {
            self.abbreviations.push(abbreviation);
        }
        self.info.bytes.put_unsigned(index as u64 + 1);
        for (_, value) in attributes {
            self.value(value);
        }
    }

    fn form(&self, value: &Value) -> u8 {
        match value {
            Value::Text(_) => FORM_STRING,
            Value::Number(_) => FORM_UDATA,
            Value::Flag(_) => FORM_FLAG,
            Value::Link(Link::Section(..)) if self.version >= 4 => FORM_SEC_OFFSET,
            Value::Link(Link::Section(..)) => FORM_DATA4,
            Value::Link(_) | Value::Null => FORM_ADDR,
            Value::Entry(_) | Value::Type(_) => FORM_REF4,
            Value::Expression(_) | Value::Global(_) if self.version >= 4 => FORM_EXPRLOC,
            Value::Expression(_) | Value::Global(_) => FORM_BLOCK,
        }
    }

    fn value(&mut self, value: &Value) {
        let bytes = &mut self.info.bytes;
        match *value {
            Value::Text(text) => bytes.put_text(text),
            Value::Number(number) => bytes.put_unsigned(number),
            Value::Flag(flag) => bytes.push(flag.into()),
            Value::Link(link) => self.info.link(link),
            Value::Null => bytes.put_u64(0),
            Value::Entry(offset) => bytes.put_u32(offset),
            Value::Type(ty) => {
                self.mentions.push(Mention { hole: bytes.len(), ty });
                bytes.put_u32(0);
            }
            Value::Expression(ref steps) => {
                bytes.put_unsigned(steps.len() as u64);
                bytes.extend(steps);
            }
            Value::Global(id) => {
                bytes.extend([1 + 8, OP_ADDR]);
                self.info.link(Link::Variable(id));
            }
        }
    }

    /// The section of the abbreviations.
    pub fn finish(self) -> Blob {
        let mut table = Blob::new(ABBREVIATIONS, Access::Unloaded, 1);
        for (number, abbreviation) in (1..).zip(self.abbreviations) {
            table.bytes.put_unsigned(number);
            table.bytes.extend(abbreviation);
            table.bytes.extend([0, 0]);
        }
        table.bytes.push(0);
        table
    }
}
