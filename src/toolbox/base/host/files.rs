//! Files and folders.

use super::system;
use std::hash::{BuildHasher, RandomState};

pub use super::store::*;

/// The permissions that keep other users out.
pub const OWNER_ONLY: u32 = 0o700;

pub struct About {
    pub is_folder: bool,
    /// Whether it is a plain file, and not a device or a pipe.
    pub is_file: bool,
    pub size: u64,
    /// What tells it from every other, by whatever links it is reached.
    pub identity: (u64, u64),
}

/// How to open a file.
#[derive(Clone, Copy, Default)]
pub struct Access {
    pub reads: bool,
    pub writes: bool,
    pub appends: bool,
    pub truncates: bool,
    /// The permissions that it gets if it has to be made. With none, it must be there.
    pub creates: Option<u32>,
    pub must_be_new: bool,
}

pub fn unique_name() -> String {
    format!("minic-{:x}", RandomState::new().hash_one(system::process_id()))
}
