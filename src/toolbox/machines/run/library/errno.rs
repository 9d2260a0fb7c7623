//! C's way to fail: a special result, and the cause in `errno`.
//!
//!     malloc(-1)        a null pointer, and errno = ENOMEM

use super::Family;
use crate::toolbox::machines::run::{machine::Machine, object::Kind, stop::Result};

pub const EBADF: i32 = 9;
pub const ENOMEM: i32 = 12;
pub const EINVAL: i32 = 22;
pub const EDOM: i32 = 33;
pub const ERANGE: i32 = 34;
pub const EOVERFLOW: i32 = 75;

pub const FUNCTIONS: Family = &[
    ("__errno_location", |m| m.errno()),
    ("strerror", |m| m.memory.allocate_string(Kind::Literal, error_text(m.int(0)).as_bytes())),
];

impl Machine<'_> {
    /// The address of `errno`.
    pub(super) fn errno(&mut self) -> Result<i64> {
        self.keep("errno", |_| Ok(vec![0; 4]))
    }

    /// Sets `errno`, and returns `result`.
    pub(super) fn fail(&mut self, error: i32, result: i64) -> Result<i64> {
        let errno = self.errno()?;
        self.memory.put(errno, &error.to_le_bytes())?;
        Ok(result)
    }
}

/// The system's words, without the number that Rust adds to them.
pub fn error_text(number: i32) -> String {
    let text = std::io::Error::from_raw_os_error(number).to_string();
    text.split(" (os error").next().unwrap_or_default().into()
}
