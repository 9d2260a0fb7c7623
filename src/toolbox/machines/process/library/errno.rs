//! C's way to fail: a special result, and the cause in `errno`.
//!
//!     malloc(-1)        a null pointer, and errno = ENOMEM

use super::Family;
use crate::toolbox::base::host::errors::Errno;
use crate::toolbox::machines::process::{Process, object::Kind, stop::Result};

pub const EBADF: i32 = 9;
pub const ENOMEM: i32 = 12;
pub const EINVAL: i32 = 22;
pub const EPIPE: i32 = 32;
pub const EDOM: i32 = 33;
pub const ERANGE: i32 = 34;
pub const EOVERFLOW: i32 = 75;

pub const FUNCTIONS: Family = &[
    ("__errno_location", |m| m.errno()),
    ("strerror", |m| m.memory.allocate_string(Kind::Literal, Errno(m.int(0)).text().as_bytes())),
];

impl Process<'_> {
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
