//! Writes an object file.
//!
//!     header    the sections' bytes    relocations    symbols    names    the sections' headers

use super::records::{self, FileHeader, Rela, SectionHeader, Strings, Symbol};
use super::symbols::Symbols;
use crate::toolbox::x86::object::{Access, Object, Section};
use crate::toolbox::x86::put::Put;
use crate::toolbox::x86::relocation::Relocation;

/// The linker copies each section, so in the file none needs more alignment than this.
const MOST_ALIGN: u64 = 16;

pub fn write(object: &Object) -> Vec<u8> {
    let mut file = File::new(object);
    for section in &object.sections {
        file.add_contents(section);
    }
    let symbols = Symbols::of(object);
    let symbol_table = file.add_symbols(&symbols);
    for (index, section) in object.sections.iter().enumerate() {
        if !section.relocations.is_empty() {
            file.add_relocations(index, section, &symbols, symbol_table);
        }
    }
    file.finish()
}

struct File {
    bytes: Vec<u8>,
    headers: Vec<SectionHeader>,
    names: Strings,
}

impl File {
    fn new(object: &Object) -> File {
        // A generous guess, so that the bytes need not move as they grow.
        let room =
            |section: &Section| section.file_size() as usize + 24 * section.relocations.len() + 512;
        let for_sections: usize = object.sections.iter().map(room).sum();
        let mut bytes = Vec::with_capacity(for_sections + 64 * object.globals.len());
        bytes.resize(FileHeader::BYTES, 0);
        File { bytes, headers: vec![SectionHeader::default()], names: Strings::new() }
    }

    /// Starts a section. Its bytes are to follow.
    fn begin(&mut self, name: &str, mut header: SectionHeader) {
        self.bytes.pad_to(header.align.clamp(1, MOST_ALIGN));
        header.name = self.names.add(name);
        header.offset = self.bytes.len() as u64;
        self.headers.push(header);
    }

    fn add(&mut self, name: &str, header: SectionHeader, bytes: &[u8]) {
        self.begin(name, SectionHeader { size: bytes.len() as u64, ..header });
        self.bytes.extend_from_slice(bytes);
    }

    fn add_contents(&mut self, section: &Section) {
        use records::{SHF_ALLOC, SHF_EXECINSTR, SHF_WRITE, SHT_NOBITS, SHT_PROGBITS};
        let (kind, flags) = match section.access {
            Access::ReadOnly => (SHT_PROGBITS, SHF_ALLOC),
            Access::Code => (SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR),
            Access::Relocated | Access::Writable => (SHT_PROGBITS, SHF_ALLOC | SHF_WRITE),
            Access::Zeros => (SHT_NOBITS, SHF_ALLOC | SHF_WRITE),
            Access::Threads => (SHT_PROGBITS, SHF_ALLOC | SHF_WRITE | records::SHF_TLS),
            Access::Note => (records::SHT_NOTE, SHF_ALLOC),
            Access::Unloaded => (SHT_PROGBITS, 0),
        };
        let Section { size, align, .. } = *section;
        self.begin(&section.name, SectionHeader { kind, flags, size, align, ..Default::default() });
        section.write(&mut self.bytes);
    }

    /// Returns the number of the table's section.
    fn add_symbols(&mut self, symbols: &Symbols) -> u32 {
        let table = self.headers.len() as u32;
        let mut header = SectionHeader::table(records::SHT_SYMTAB, Symbol::BYTES);
        header.link = table + 1;
        header.info = symbols.locals;
        self.add(".symtab", header, &symbols.table);
        self.add(".strtab", SectionHeader::strings(), &symbols.names.0);
        if let Some(numbers) = &symbols.long_numbers {
            let mut header = SectionHeader::table(records::SHT_SYMTAB_SHNDX, 4);
            header.link = table;
            self.add(".symtab_shndx", header, numbers);
        }
        table
    }

    fn add_relocations(&mut self, index: usize, section: &Section, symbols: &Symbols, table: u32) {
        let mut header = SectionHeader::table(records::SHT_RELA, Rela::BYTES);
        header.flags = records::SHF_INFO_LINK;
        header.link = table;
        header.info = records::section_number(index);
        header.size = Rela::BYTES * section.relocations.len() as u64;
        self.begin(&format!(".rela{}", section.name), header);
        for &Relocation { offset, kind, target, addend } in &section.relocations {
            let symbol = symbols.index(target);
            Rela { offset, kind: kind as u32, symbol, addend }.write(&mut self.bytes);
        }
    }

    fn finish(mut self) -> Vec<u8> {
        // This section holds its own name too, so its size is known only once it has begun.
        let names_section = self.headers.len();
        self.begin(".shstrtab", SectionHeader::strings());
        self.headers[names_section].size = self.names.0.len() as u64;
        self.bytes.extend_from_slice(&self.names.0);

        self.bytes.pad_to(8);
        let mut header = FileHeader {
            kind: records::ET_REL,
            section_headers_at: self.bytes.len() as u64,
            names_section: records::short_number(names_section as u32),
            ..FileHeader::default()
        };
        if self.headers.len() < records::SHN_LORESERVE as usize {
            header.sections = self.headers.len() as u16;
        } else {
            // The unused header of section 0 has wider fields.
            self.headers[0].size = self.headers.len() as u64;
            self.headers[0].link = names_section as u32;
        }
        header.write_over(&mut self.bytes);
        for header in &self.headers {
            header.write(&mut self.bytes);
        }
        self.bytes
    }
}
