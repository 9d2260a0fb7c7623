//! Writes an object file.
//!
//!     header    the sections' bytes    names    a header for each section
//!
//! Section 0 stands for "none", so the object's section `n` is the file's section `n + 1`.

use super::records::{self, FileHeader, SectionHeader, Strings};
use crate::toolbox::x86::object::{Access, Object, Section};
use crate::toolbox::x86::put::Put;

/// The linker copies each section, so in the file none needs more alignment than this.
const MOST_ALIGN: u64 = 16;

pub fn write(object: &Object) -> Vec<u8> {
    let mut file = File::new(object);
    for section in &object.sections {
        file.add_contents(section);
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
        self.bytes.pad_to(header.align.min(MOST_ALIGN));
        header.name = self.names.add(name);
        header.offset = self.bytes.len() as u64;
        self.headers.push(header);
    }

    fn add_contents(&mut self, section: &Section) {
        use records::{SHF_ALLOC, SHF_EXECINSTR, SHF_WRITE, SHT_NOBITS, SHT_PROGBITS};
        let (kind, flags) = match section.access {
            Access::ReadOnly => (SHT_PROGBITS, SHF_ALLOC),
            Access::Code => (SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR),
            Access::Relocated | Access::Writable => (SHT_PROGBITS, SHF_ALLOC | SHF_WRITE),
            Access::Zeros => (SHT_NOBITS, SHF_ALLOC | SHF_WRITE),
            Access::Unloaded => (SHT_PROGBITS, 0),
        };
        let Section { size, align, .. } = *section;
        self.begin(&section.name, SectionHeader { kind, flags, size, align, ..Default::default() });
        section.write(&mut self.bytes);
    }

    fn add_strings(&mut self, name: u32, strings: &Strings) {
        let offset = self.bytes.len() as u64;
        let size = strings.0.len() as u64;
        let kind = records::SHT_STRTAB;
        self.headers.push(SectionHeader {
            name,
            kind,
            offset,
            size,
            align: 1,
            ..Default::default()
        });
        self.bytes.extend_from_slice(&strings.0);
    }

    fn finish(mut self) -> Vec<u8> {
        let own_name = self.names.add(".shstrtab");
        let names = std::mem::replace(&mut self.names, Strings::new());
        self.add_strings(own_name, &names);

        self.bytes.pad_to(8);
        let count = self.headers.len();
        let header = FileHeader {
            kind: records::ET_REL,
            section_headers_at: self.bytes.len() as u64,
            sections: count as u16,
            names_section: (count - 1) as u16,
            ..FileHeader::default()
        };
        header.write_over(&mut self.bytes);
        for header in &self.headers {
            header.write(&mut self.bytes);
        }
        self.bytes
    }
}
