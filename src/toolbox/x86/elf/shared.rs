//! Reads what a shared library offers.
//!
//! A library may keep old versions of a function, for old programs. A new program must name the
//! version that it wants, or the loader gives it the oldest:
//!
//!     realpath@GLIBC_2.2.5        realpath@@GLIBC_2.3, the default

use super::records::{FileHeader, IDENTITY, SectionHeader, Symbol};
use crate::toolbox::base::host::files::{self, Access};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

const SHT_DYNSYM: u64 = 11;
const SHT_GNU_VERDEF: u64 = 0x6fff_fffd;
const SHT_GNU_VERSYM: u64 = 0x6fff_ffff;

#[derive(Clone, PartialEq)]
pub struct Version {
    pub name: String,
    pub hash: u32,
}

/// The tables of a library, as they are in its file.
pub struct Exports {
    symbols: Vec<u8>,
    names: Vec<u8>,
    /// For each symbol, the number of its version. The top bit is set unless that is the default.
    numbers: Vec<u8>,
    versions: Vec<(u64, Version)>,
}

impl Exports {
    pub fn read(path: &Path) -> io::Result<Exports> {
        let mut file = files::open(path, Access { reads: true, ..Access::default() })?;
        let mut read = |offset: u64, size: u64| {
            let mut bytes = vec![0; size as usize];
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(&mut bytes).map(|()| bytes)
        };
        let header = read(0, FileHeader::BYTES as u64)?;
        if !header.starts_with(IDENTITY) {
            return Err(io::Error::other("this is not a 64-bit ELF file"));
        }
        let e_shoff = field(&header, 40, 8);
        let e_shnum = field(&header, 60, 2);
        let headers = read(e_shoff, e_shnum * SectionHeader::BYTES as u64)?;
        let headers: Vec<&[u8]> = headers.chunks(SectionHeader::BYTES).collect();
        let find = |kind: u64| {
            let found = headers.iter().find(|header| field(header, 4, 4) == kind);
            found.ok_or_else(|| io::Error::other("it has no table of versioned symbols"))
        };
        let mut contents = |header: &[u8]| read(field(header, 24, 8), field(header, 32, 8));
        let symbols = find(SHT_DYNSYM)?;
        let sh_link = field(symbols, 40, 4);
        let names = contents(headers.get(sh_link as usize).unwrap_or(&headers[0]))?;
        Ok(Exports {
            symbols: contents(symbols)?,
            numbers: contents(find(SHT_GNU_VERSYM)?)?,
            versions: versions(&contents(find(SHT_GNU_VERDEF)?)?, &names),
            names,
        })
    }

    /// Calls `take` with each name that is defined and `is_wanted`, and with its default version.
    pub fn each(&self, is_wanted: impl Fn(&[u8]) -> bool, mut take: impl FnMut(&[u8], &Version)) {
        let symbols = self.symbols.chunks(Symbol::BYTES as usize);
        for (symbol, number) in symbols.zip(self.numbers.chunks(2)) {
            let name = text(&self.names, field(symbol, 0, 4));
            let st_shndx = field(symbol, 6, 2);
            if st_shndx == 0 || !is_wanted(name) {
                continue;
            }
            let number = field(number, 0, 2);
            if let Some((_, version)) = self.versions.iter().find(|(known, _)| *known == number)
                && version.name != "GLIBC_PRIVATE"
            {
                take(name, version);
            }
        }
    }
}

/// The definitions are a chain, in which each says how far it is to its name and to the next.
fn versions(mut definition: &[u8], names: &[u8]) -> Vec<(u64, Version)> {
    let mut versions = Vec::new();
    loop {
        let vd_ndx = field(definition, 4, 2);
        let vd_hash = field(definition, 8, 4);
        let vd_aux = field(definition, 12, 4);
        let vd_next = field(definition, 16, 4);
        let name = text(names, field(definition, vd_aux as usize, 4));
        let name = String::from_utf8_lossy(name).into_owned();
        versions.push((vd_ndx, Version { name, hash: vd_hash as u32 }));
        match definition.get(vd_next as usize..) {
            Some(next) if vd_next > 0 => definition = next,
            _ => return versions,
        }
    }
}

/// The number in `size` bytes from `at` on. Past the end of a damaged record it is 0.
fn field(record: &[u8], at: usize, size: usize) -> u64 {
    let mut bytes = [0; 8];
    if let Some(found) = record.get(at..at + size) {
        bytes[..size].copy_from_slice(found);
    }
    u64::from_le_bytes(bytes)
}

fn text(names: &[u8], offset: u64) -> &[u8] {
    let rest = names.get(offset as usize..).unwrap_or_default();
    rest.split(|&byte| byte == 0).next().unwrap_or(rest)
}

#[test]
fn only_the_default_version_is_offered() {
    let loader = files::real_path("/lib64/ld-linux-x86-64.so.2").unwrap();
    let exports = Exports::read(&loader.with_file_name("libc.so.6")).unwrap();
    let mut versions = Vec::new();
    exports.each(|name| name == b"realpath", |_, version| versions.push(version.name.clone()));
    assert_eq!(versions, ["GLIBC_2.3"]);
}
