//! The small records of which an ELF file is made.

use crate::toolbox::x86::put::Put;

/// The magic word; 64 bits; lowest byte first; version 1.
pub const IDENTITY: &[u8] = b"\x7fELF\x02\x01\x01";
pub const EM_X86_64: u16 = 62;
pub const ET_REL: u16 = 1;

pub const SHT_PROGBITS: u32 = 1;
pub const SHT_SYMTAB: u32 = 2;
pub const SHT_STRTAB: u32 = 3;
pub const SHT_RELA: u32 = 4;
pub const SHT_NOTE: u32 = 7;
pub const SHT_NOBITS: u32 = 8;
pub const SHT_SYMTAB_SHNDX: u32 = 18;

/// The numbers from here up have other meanings, in the 16 bits that a record has for a section.
pub const SHN_LORESERVE: u32 = 0xff00;
/// One of those: "the number is too large, and stands elsewhere".
const SHN_XINDEX: u16 = 0xffff;

pub const SHF_WRITE: u64 = 1;
pub const SHF_ALLOC: u64 = 2;
pub const SHF_EXECINSTR: u64 = 4;
pub const SHF_INFO_LINK: u64 = 0x40;
pub const SHF_TLS: u64 = 0x400;

pub const STT_OBJECT: u8 = 1;
pub const STT_TLS: u8 = 6;
pub const STT_FUNC: u8 = 2;
pub const STT_SECTION: u8 = 3;

pub const STV_DEFAULT: u8 = 0;
pub const STV_HIDDEN: u8 = 2;
pub const STV_PROTECTED: u8 = 3;

/// The start of the file, which says where all else is.
#[derive(Default)]
pub struct FileHeader {
    pub kind: u16,
    pub entry: u64,
    /// Their headers come straight after this one.
    pub segments: u16,
    pub section_headers_at: u64,
    pub sections: u16,
    /// The section that holds the names of the sections.
    pub names_section: u16,
}

pub const SEGMENT_HEADER_BYTES: u16 = 56;

impl FileHeader {
    pub const BYTES: usize = 64;

    /// Fills in the first bytes of `file`, which were left for it.
    pub fn write_over(&self, file: &mut [u8]) {
        let mut out = IDENTITY.to_vec();
        out.pad_to(16);
        out.put_u16(self.kind);
        out.put_u16(EM_X86_64);
        out.put_u32(1); // The version, again.
        out.put_u64(self.entry);
        out.put_u64(if self.segments > 0 { Self::BYTES as u64 } else { 0 });
        out.put_u64(self.section_headers_at);
        out.put_u32(0); // x86-64 has no flags.
        out.put_u16(Self::BYTES as u16);
        out.put_u16(if self.segments > 0 { SEGMENT_HEADER_BYTES } else { 0 });
        out.put_u16(self.segments);
        out.put_u16(SectionHeader::BYTES as u16);
        out.put_u16(self.sections);
        out.put_u16(self.names_section);
        file[..Self::BYTES].copy_from_slice(&out);
    }
}

#[derive(Default)]
pub struct SectionHeader {
    pub name: u32,
    pub kind: u32,
    pub flags: u64,
    pub offset: u64,
    pub size: u64,
    /// Another section that this one needs, and a number. What they mean depends on `kind`.
    pub link: u32,
    pub info: u32,
    pub align: u64,
    /// For a table: the size of each entry.
    pub entry_size: u64,
}

impl SectionHeader {
    pub const BYTES: usize = 64;

    pub fn table(kind: u32, entry_size: u64) -> SectionHeader {
        SectionHeader { kind, entry_size, align: entry_size.min(8), ..SectionHeader::default() }
    }

    pub fn strings() -> SectionHeader {
        SectionHeader { kind: SHT_STRTAB, align: 1, ..SectionHeader::default() }
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        out.put_u32(self.name);
        out.put_u32(self.kind);
        out.put_u64(self.flags);
        out.put_u64(0); // Only the linker gives it an address.
        out.put_u64(self.offset);
        out.put_u64(self.size);
        out.put_u32(self.link);
        out.put_u32(self.info);
        out.put_u64(self.align);
        out.put_u64(self.entry_size);
    }
}

/// Names, one after another. A record holds the offset of its name, and 0 for none.
pub struct Strings(pub Vec<u8>);

impl Strings {
    pub fn new() -> Strings {
        Strings(vec![0])
    }

    pub fn add(&mut self, name: &str) -> u32 {
        let offset = self.0.len() as u32;
        self.0.put_text(name);
        offset
    }
}

/// Section 0 stands for "none", so an object's section `index` is the file's `index + 1`.
pub fn section_number(index: usize) -> u32 {
    index as u32 + 1
}

pub fn short_number(section: u32) -> u16 {
    if section < SHN_LORESERVE { section as u16 } else { SHN_XINDEX }
}

#[derive(Default)]
pub struct Symbol {
    pub name: u32,
    pub binding: u8,
    pub kind: u8,
    pub visibility: u8,
    /// 0 if another file is to define it.
    pub section: u32,
    pub value: u64,
    pub size: u64,
}

impl Symbol {
    pub const BYTES: u64 = 24;

    pub fn write(&self, out: &mut Vec<u8>) {
        out.put_u32(self.name);
        out.push((self.binding << 4) | self.kind);
        out.push(self.visibility);
        out.put_u16(short_number(self.section));
        out.put_u64(self.value);
        out.put_u64(self.size);
    }
}

/// A relocation, with its addend.
pub struct Rela {
    pub offset: u64,
    pub kind: u32,
    pub symbol: u32,
    pub addend: i64,
}

impl Rela {
    pub const BYTES: u64 = 24;

    pub fn write(&self, out: &mut Vec<u8>) {
        out.put_u64(self.offset);
        out.put_u32(self.kind);
        out.put_u32(self.symbol);
        out.put_u64(self.addend as u64);
    }
}
