//! A section of ready-made bytes, with a few holes. The tables for unwinders and debuggers are such.
//!
//! A blob can be put into an object, or be printed for an assembler, so its maker is written once.

use super::object::{Access, Binding, Object, Section};
use super::relocation::{Kind, Target};
use crate::asm::Asm;
use crate::ast::GlobalId;
use crate::ir::Label;

pub struct Blob {
    pub name: &'static str,
    pub access: Access,
    pub align: u64,
    pub bytes: Vec<u8>,
    /// Each with the offset of its hole.
    links: Vec<(usize, Link)>,
}

/// What goes into a hole. A function here means this file's code, even if another's replaces it.
#[derive(Clone, Copy)]
pub enum Link {
    /// The address at which a function starts.
    Start(GlobalId),
    End(GlobalId),
    DistanceTo(GlobalId),
    /// The address of a label. Only an object needs its `offset` within the function.
    Label {
        function: GlobalId,
        label: Label,
        offset: u32,
    },
    /// The address of a variable.
    Variable(GlobalId),
    /// So far into this file's part of a section, but counted from the start of the whole.
    Section(&'static str, u32),
}

impl Link {
    fn size(self) -> usize {
        match self {
            Link::Start(_) | Link::End(_) | Link::Label { .. } | Link::Variable(_) => 8,
            Link::DistanceTo(_) | Link::Section(..) => 4,
        }
    }

    fn print(self, asm: &mut Asm) {
        match self {
            Link::Start(id) => asm.text("  .quad .Lstart").number(id.0.into()),
            Link::End(id) => asm.text("  .quad .Lend").number(id.0.into()),
            Link::DistanceTo(id) => asm.text("  .long .Lstart").number(id.0.into()).text("-."),
            Link::Label { function, label, .. } => {
                asm.function = function;
                asm.text("  .quad ").label(label)
            }
            Link::Variable(id) => asm.text("  .quad ").symbol(id),
            Link::Section(name, offset) => asm.text("  .long ").text(name).plus(offset),
        };
        asm.text("\n");
    }

    fn relocation(self, object: &Object) -> (Kind, Target, u64) {
        let (kind, id) = match self {
            Link::Variable(id) if object.binding(id) != Binding::Local => {
                return (Kind::Address, Target::Global(id), 0);
            }
            Link::Start(id) | Link::End(id) | Link::Variable(id) => (Kind::Address, id),
            Link::Label { function, .. } => (Kind::Address, function),
            Link::DistanceTo(id) => (Kind::Distance, id),
            Link::Section(name, offset) => {
                return (Kind::Offset, Target::Section(object.named(name)), offset.into());
            }
        };
        let place = object.place(id);
        let within = match self {
            Link::End(_) => place.size,
            Link::Label { offset, .. } => offset.into(),
            _ => 0,
        };
        (kind, Target::Section(place.section), place.offset + within)
    }
}

/// In assembly, a function that blobs mention needs these labels around it.
pub fn label_start(id: GlobalId, asm: &mut Asm) {
    asm.text(".Lstart").number(id.0.into()).text(":\n");
}

pub fn label_end(id: GlobalId, asm: &mut Asm) {
    asm.text(".Lend").number(id.0.into()).text(":\n");
}

impl Blob {
    pub fn new(name: &'static str, access: Access, align: u64) -> Blob {
        Blob { name, access, align, bytes: Vec::new(), links: Vec::new() }
    }

    /// Appends a hole.
    pub fn link(&mut self, link: Link) {
        self.links.push((self.bytes.len(), link));
        self.bytes.resize(self.bytes.len() + link.size(), 0);
    }

    /// Appends a record that starts with four bytes for the length of its rest.
    pub fn record<T>(&mut self, write: impl FnOnce(&mut Blob) -> T) -> T {
        let start = self.bytes.len();
        self.bytes.extend([0; 4]);
        let result = write(self);
        self.patch(start, (self.bytes.len() - start - 4) as u32);
        result
    }

    /// Fills in four bytes that were not known when they were appended.
    pub fn patch(&mut self, at: usize, value: u32) {
        self.bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
    }

    pub fn print(&self, asm: &mut Asm) {
        let flags = match self.access {
            Access::Note => ",\"a\",@note\n",
            _ => ",\"\",@progbits\n",
        };
        asm.text(".section ").text(self.name).text(flags);
        asm.text(".balign ").number(self.align as i64).text("\n");
        let mut done = 0;
        for &(hole, link) in &self.links {
            print_bytes(&self.bytes[done..hole], asm);
            link.print(asm);
            done = hole + link.size();
        }
        print_bytes(&self.bytes[done..], asm);
    }

    /// The functions that it mentions, and any other section, must be in the object already.
    pub fn add_to(self, object: &mut Object) {
        let index = object.add_section(Section::new(self.name, self.access));
        object.sections[index].append(self.bytes, self.align);
        for (hole, link) in self.links {
            let (kind, target, addend) = link.relocation(object);
            object.sections[index].relocate(hole as u64, kind, target, addend as i64);
        }
    }
}

fn print_bytes(bytes: &[u8], asm: &mut Asm) {
    for line in bytes.chunks(64) {
        asm.text("  .ascii ").quoted(line).text("\n");
    }
}
