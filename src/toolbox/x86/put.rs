//! Appends numbers and text to bytes, in the ways that ELF and DWARF spell them.

/// In a number of no fixed size, each byte holds seven bits, and the eighth says that more follow.
const MORE: u8 = 0x80;

pub trait Put {
    /// As in x86's memory, the lowest byte comes first.
    fn put_u16(&mut self, value: u16);
    fn put_u32(&mut self, value: u32);
    fn put_u64(&mut self, value: u64);
    /// In as few bytes as will do. DWARF calls this LEB128.
    fn put_unsigned(&mut self, value: u64);
    fn put_signed(&mut self, value: i64);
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

    fn put_unsigned(&mut self, mut value: u64) {
        while value >= 128 {
            self.push(value as u8 | MORE);
            value >>= 7;
        }
        self.push(value as u8);
    }

    fn put_signed(&mut self, mut value: i64) {
        while !(-64..64).contains(&value) {
            self.push(value as u8 | MORE);
            value >>= 7;
        }
        self.push(value as u8 & !MORE);
    }

    fn put_text(&mut self, text: &str) {
        self.extend_from_slice(text.as_bytes());
        self.push(0);
    }

    fn pad_to(&mut self, align: u64) {
        self.resize(self.len().next_multiple_of(align as usize), 0);
    }
}

#[test]
fn a_number_takes_as_many_bytes_as_it_needs() {
    let mut bytes = Vec::new();
    bytes.put_unsigned(127);
    bytes.put_unsigned(129);
    bytes.put_signed(-64);
    bytes.put_signed(64);
    assert_eq!(bytes, [0x7f, 0x81, 0x01, 0x40, 0xc0, 0x00]);
}
