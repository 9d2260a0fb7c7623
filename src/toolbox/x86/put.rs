//! Appends numbers and text to bytes, in the ways that ELF and DWARF spell them.

pub trait Put {
    /// As in x86's memory, the lowest byte comes first.
    fn put_u16(&mut self, value: u16);
    fn put_u32(&mut self, value: u32);
    fn put_u64(&mut self, value: u64);
    /// With a zero at its end, as in C.
    fn put_text(&mut self, text: &str);
    /// Adds zeros, up to a multiple of `align`.
    fn pad_to(&mut self, align: u64);
}

impl Put for Vec<u8> {
    fn put_u16(&mut self, value: u16) {
        self.extend_from_slice(&value.to_le_bytes());
    }

    fn put_u32(&mut self, value: u32) {
        self.extend_from_slice(&value.to_le_bytes());
    }

    fn put_u64(&mut self, value: u64) {
        self.extend_from_slice(&value.to_le_bytes());
    }

    fn put_text(&mut self, text: &str) {
        self.extend_from_slice(text.as_bytes());
        self.push(0);
    }

    fn pad_to(&mut self, align: u64) {
        self.resize(self.len().next_multiple_of(align as usize), 0);
    }
}
