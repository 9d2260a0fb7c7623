//! Describes C's types to a debugger.
//!
//!     struct node *        pointer -> structure "node" { member "next" -> pointer }
//!
//! Types can refer to each other in a circle. So whoever mentions one leaves a hole, and at the end
//! each type that was mentioned is written once, and its holes are filled.

use super::entries::{At, Entries, Mention, Tag, Value};
use super::locals::Layout;
use crate::ast::Ast;
use crate::names::{EMPTY, Names};
use crate::toolbox::x86::put::Put;
use crate::types::{Length, Member, Record, Shape, Signature, Type};
use std::collections::HashMap;

/// How the bits of a basic type are to be read.
const BOOLEAN: u64 = 2;
const FLOAT: u64 = 4;
pub const SIGNED: u64 = 5;
const SIGNED_CHAR: u64 = 6;
const UNSIGNED: u64 = 7;
const UNSIGNED_CHAR: u64 = 8;

const OP_MINUS: u8 = 0x1c;
const OP_PLUS_UCONST: u8 = 0x23;
const OP_LIT1: u8 = 0x31;

pub struct Types<'a> {
    pub ast: &'a Ast,
    names: &'a Names,
    /// Where each type has been written.
    offsets: HashMap<Type, u32>,
}

impl<'a> Types<'a> {
    pub fn new(ast: &'a Ast, names: &'a Names) -> Types<'a> {
        Types { ast, names, offsets: HashMap::new() }
    }

    /// The attribute that gives something its type. To have none is to be `void`.
    pub fn mention(&self, ty: Type) -> Option<(At, Value<'static>)> {
        (ty != Type::VOID).then_some((At::Type, Value::Type(ty)))
    }

    /// Writes the types that have been mentioned, and those that they mention. One with a variable
    /// length finds that in the `layout` of a function, and so is of no use to the next.
    pub fn describe_mentioned(&mut self, layout: &Layout, entries: &mut Entries) {
        let mut own = HashMap::new();
        while let Some(Mention { hole, ty }) = entries.mentions.pop() {
            let is_own = self.ast.types.is_variably_modified(ty);
            let offsets = if is_own { &mut own } else { &mut self.offsets };
            let offset = *offsets.entry(ty).or_insert(entries.offset());
            if offset == entries.offset() {
                self.describe(ty, layout, entries);
            }
            entries.info.patch(hole, offset);
        }
    }

    fn describe(&self, ty: Type, layout: &Layout, entries: &mut Entries) {
        if ty.qualifiers() != 0 {
            // `const volatile` is shown as `const`.
            let tag = if ty.has(Type::CONST) { Tag::ConstType } else { Tag::VolatileType };
            return entries.leaf(tag, self.mention(ty.plain()).as_slice());
        }
        match self.ast.types.shape(ty) {
            Shape::Basic => self.basic(ty, entries),
            Shape::Pointer(to) => {
                let mut attributes = vec![(At::ByteSize, Value::Number(8))];
                attributes.extend(self.mention(*to));
                entries.leaf(Tag::PointerType, &attributes);
            }
            Shape::Array(element, length) => self.array(*element, *length, layout, entries),
            Shape::Function(signature) => self.function(signature, entries),
            Shape::Record(index) => self.record(&self.ast.types.records[*index], entries),
        }
    }

    fn basic(&self, ty: Type, entries: &mut Entries) {
        let size = self.ast.types.size(ty).unwrap_or(0);
        let encoding = match (size, ty.is_signed()) {
            _ if ty.plain() == Type::BOOL => BOOLEAN,
            _ if ty.is_float() => FLOAT,
            (1, true) => SIGNED_CHAR,
            (1, false) => UNSIGNED_CHAR,
            (_, true) => SIGNED,
            (_, false) => UNSIGNED,
        };
        let name = self.ast.types.spell(ty);
        let attributes = [
            (At::Name, Value::Text(&name)),
            (At::ByteSize, Value::Number(size)),
            (At::Encoding, Value::Number(encoding)),
        ];
        entries.leaf(Tag::BaseType, &attributes);
    }

    fn array(&self, element: Type, length: Length, layout: &Layout, entries: &mut Entries) {
        let last = match length {
            Length::Fixed(count) => count.checked_sub(1).map(Value::Number),
            Length::Variable(local) => layout.value(local as usize).map(|mut steps| {
                steps.extend([OP_LIT1, OP_MINUS]);
                Value::Expression(steps)
            }),
            Length::Unknown => None,
        };
        entries.open(Tag::ArrayType, self.mention(element).as_slice());
        entries.leaf(Tag::SubrangeType, last.map(|last| (At::UpperBound, last)).as_slice());
        entries.close();
    }

    fn function(&self, signature: &Signature, entries: &mut Entries) {
        let mut attributes = vec![(At::Prototyped, Value::Flag(signature.is_prototype))];
        attributes.extend(self.mention(signature.result));
        entries.open(Tag::SubroutineType, &attributes);
        for &param in &signature.params {
            entries.leaf(Tag::FormalParameter, self.mention(param).as_slice());
        }
        if signature.is_variadic {
            entries.leaf(Tag::UnspecifiedParameters, &[]);
        }
        entries.close();
    }

    fn record(&self, record: &Record, entries: &mut Entries) {
        let name = self.names.text(record.tag);
        let mut attributes = vec![match record.size {
            Some(size) => (At::ByteSize, Value::Number(size)),
            None => (At::Declaration, Value::Flag(true)),
        }];
        if record.tag != EMPTY {
            attributes.push((At::Name, Value::Text(&name)));
        }
        let tag = if record.is_union { Tag::UnionType } else { Tag::StructureType };
        entries.open(tag, &attributes);
        for member in &record.members {
            self.member(member, entries);
        }
        entries.close();
    }

    fn member(&self, member: &Member, entries: &mut Entries) {
        let name = self.names.text(member.name);
        let mut attributes = Vec::from_iter(self.mention(member.ty));
        if member.name != EMPTY {
            attributes.push((At::Name, Value::Text(&name)));
        }
        let mut step = vec![OP_PLUS_UCONST];
        step.put_unsigned(member.offset);
        let location = (At::DataMemberLocation, Value::Expression(step));
        let Some(bits) = member.bits else {
            attributes.push(location);
            return entries.leaf(Tag::Member, &attributes);
        };
        let shift = u64::from(bits.shift);
        let width = u64::from(bits.width);
        attributes.push((At::BitSize, Value::Number(width)));
        if entries.version >= 4 {
            attributes.push((At::DataBitOffset, Value::Number(8 * member.offset + shift)));
        } else {
            // The older way counts down from the highest bit of the bytes that hold the field.
            attributes.push(location);
            attributes.push((At::ByteSize, Value::Number(bits.bytes())));
            attributes.push((At::BitOffset, Value::Number(8 * bits.bytes() - shift - width)));
        }
        entries.leaf(Tag::Member, &attributes);
    }
}
