//! The ways to read and write memory. Each stays within one live object.
//!
//!     peek, poke          the quick operations', which give up on anything unusual
//!     fetch, deposit      the program's, which carry unset bits along, as `copy` does
//!     read, load, put     the library's, which looks at what it reads, so that must be set

use super::memory::Memory;
use super::object::{Kind, SET};
use super::stop::{Result, Stop};
use super::value::{Value, everywhere};
use crate::arith::Width;

/// How many bytes are copied at a time.
const PIECE: usize = 1 << 16;
/// Most structs have no more words than this.
const SMALL_WORDS: usize = 8;
/// The rest of a `long double` is padding.
const LONG_DOUBLE_BYTES: usize = 10;

const STRING_HELP: &str = "a string must be filled in, and end with a '\\0' inside its array";

impl Memory<'_> {
    #[inline(always)]
    pub fn peek<const N: usize>(&self, address: i64) -> Option<[u8; N]> {
        let object = self.object(address)?;
        if object.kind == Kind::Arrays {
            self.in_array(address, N)?;
        }
        let offset = object.offset(address);
        let bytes = object.bytes.get(offset..)?.first_chunk()?;
        let known = object.known.get(offset..offset + N);
        if known.is_none_or(|known| known == [SET; N]) { Some(*bytes) } else { None }
    }

    #[inline(always)]
    pub fn poke<const N: usize>(&mut self, address: i64, bytes: [u8; N]) -> Option<()> {
        match self.object(address)?.kind {
            Kind::Constant | Kind::Literal => return None,
            Kind::Arrays => self.in_array(address, N)?,
            _ => {}
        }
        let object = self.object_mut(address);
        let offset = object.offset(address);
        *object.bytes.get_mut(offset..)?.first_chunk_mut()? = bytes;
        object.note_set(offset..offset + N);
        Some(())
    }

    #[inline(never)]
    fn in_array(&self, address: i64, size: usize) -> Option<()> {
        (address <= self.array_at(address)?.end - size as i64).then_some(())
    }

    /// All that may be read from `address` on.
    pub fn rest(&self, address: i64) -> Option<&[u8]> {
        let object = self.object(address)?;
        let rest = object.bytes.get(object.offset(address)..)?;
        if object.kind != Kind::Arrays {
            return Some(rest);
        }
        let array = self.array_at(address)?;
        rest.get(..usize::try_from(array.end - address).ok()?)
    }

    /// Some bytes, whether they are set or not.
    pub fn raw(&self, address: i64, size: usize) -> Result<&[u8]> {
        match self.rest(address).and_then(|rest| rest.get(..size)) {
            Some(bytes) => Ok(bytes),
            None if size == 0 => Ok(&[]),
            None => Err(self.refuse("read", address, size)),
        }
    }

    pub fn fetch(&self, address: i64, width: Width) -> Result<Value> {
        let size = width.bytes() as usize;
        let mut bytes = [0; 16];
        bytes[..size].copy_from_slice(self.raw(address, size)?);
        let mut value = Value::from(u128::from_le_bytes(bytes));
        let known = self.known(address, size.min(LONG_DOUBLE_BYTES));
        if let Some(first) = known.iter().position(|&bits| bits != SET) {
            let unset = known.iter().rfold(0, |all, &bits| all << 8 | u64::from(!bits));
            value.unset = if width == Width::F80 { everywhere(1) } else { unset };
            value.origin = self.origin(address + first as i64);
        }
        Ok(value)
    }

    pub fn deposit(&mut self, address: i64, width: Width, value: Value) -> Result<()> {
        self.store(address, width, value.bits)?;
        let size = width.bytes() as usize;
        if value.within(width).unset != 0 {
            let known = [(!value.unset).to_le_bytes(); 2];
            self.note_known(address, &known.as_flattened()[..size], |_, _| value.origin);
        }
        Ok(())
    }

    /// Goes piece by piece, since there may be no room for a third copy. The ends may overlap.
    pub fn copy(&mut self, to: i64, from: i64, size: usize) -> Result<()> {
        if self.copy_small(to, from, size).is_some() {
            return Ok(());
        }
        self.raw(from, size)?;
        self.allow_write(to, size)?;
        let count = size.div_ceil(PIECE);
        for step in 0..count {
            let index = if to < from { step } else { count - 1 - step };
            let start = index * PIECE;
            self.copy_piece(to + start as i64, from + start as i64, PIECE.min(size - start))?;
        }
        Ok(())
    }

    /// As `peek` and `poke` do, this changes nothing and gives up on anything unusual.
    #[inline]
    fn copy_small(&mut self, to: i64, from: i64, size: usize) -> Option<()> {
        let mut words = [[0; 8]; SMALL_WORDS];
        let words = words.get_mut(..size / 8).filter(|_| size.is_multiple_of(8))?;
        let source = self.object(from).filter(|it| it.kind != Kind::Arrays)?;
        let offsets = source.offset(from)..source.offset(from).checked_add(size)?;
        words.as_flattened_mut().copy_from_slice(source.bytes.get(offsets.clone())?);
        let known = source.known.get(offsets).unwrap_or_default();
        if known.as_chunks().0.iter().any(|&word| word != [SET; 8]) {
            return None;
        }
        self.object(to).filter(|it| matches!(it.kind, Kind::Local | Kind::Heap | Kind::Global))?;
        let target = self.object_mut(to);
        let offsets = target.offset(to)..target.offset(to).checked_add(size)?;
        target.bytes.get_mut(offsets.clone())?.copy_from_slice(words.as_flattened());
        target.note_set(offsets);
        Some(())
    }

    fn copy_piece(&mut self, to: i64, from: i64, size: usize) -> Result<()> {
        let bytes = self.raw(from, size)?.to_vec();
        if self.first_unset(from, size).is_none() {
            return self.put(to, &bytes);
        }
        let known = self.known(from, size).to_vec();
        self.put(to, &bytes)?;
        self.note_known(to, &known, |memory, at| memory.origin(from + at));
        Ok(())
    }

    pub fn read(&self, address: i64, size: usize) -> Result<&[u8]> {
        let bytes = self.raw(address, size)?;
        match self.first_unset(address, size) {
            Some(unset) => Err(Stop::unset("what it reads", self.origin(unset))),
            None => Ok(bytes),
        }
    }

    pub fn load(&self, address: i64, width: Width) -> Result<u128> {
        self.fetch(address, width)?.require("what it reads")
    }

    /// Reads a pointer or a `long`.
    pub fn load_word(&self, address: i64) -> Result<i64> {
        Ok(self.load(address, Width::I64)? as i64)
    }

    /// The bytes before the next zero, but at most `limit`.
    pub fn string(&self, address: i64, limit: usize) -> Result<&[u8]> {
        self.until(address, limit, |byte| byte == 0)
    }

    /// The bytes before the first that passes the test, but at most `limit`.
    pub fn until(&self, address: i64, limit: usize, test: impl Fn(u8) -> bool) -> Result<&[u8]> {
        let rest = self.rest(address).unwrap_or_default();
        let length = crate::source::find(&rest[..rest.len().min(limit)], test);
        if let Some(unset) = self.first_unset(address, length) {
            self.character(unset)?;
        }
        if length < limit {
            self.character(address.wrapping_add(length as i64))?;
        }
        Ok(&rest[..length])
    }

    /// One byte of a string.
    pub fn character(&self, address: i64) -> Result<u8> {
        match self.read(address, 1) {
            Ok(bytes) => Ok(bytes[0]),
            Err(stop) if self.rest(address).is_some() => Err(stop.help(STRING_HELP)),
            Err(stop) => Err(stop),
        }
    }

    pub fn allow_write(&self, address: i64, size: usize) -> Result<()> {
        let fits = self.rest(address).is_some_and(|rest| rest.len() >= size);
        let is_writable = self.object(address).is_some_and(|object| !object.is_read_only());
        if size == 0 || fits && is_writable {
            return Ok(());
        }
        Err(self.refuse("write", address, size))
    }

    /// Bytes that the caller is about to fill.
    pub fn write(&mut self, address: i64, size: usize) -> Result<&mut [u8]> {
        if size == 0 {
            return Ok(&mut []);
        }
        self.allow_write(address, size)?;
        let object = self.object_mut(address);
        let offset = object.offset(address);
        object.note_set(offset..offset + size);
        Ok(&mut object.bytes[offset..][..size])
    }

    pub fn put(&mut self, address: i64, bytes: &[u8]) -> Result<()> {
        self.write(address, bytes.len())?.copy_from_slice(bytes);
        Ok(())
    }

    pub fn store(&mut self, address: i64, width: Width, value: u128) -> Result<()> {
        self.put(address, &value.to_le_bytes()[..width.bytes() as usize])
    }

    pub fn store_word(&mut self, address: i64, word: i64) -> Result<()> {
        self.put(address, &word.to_le_bytes())
    }
}
