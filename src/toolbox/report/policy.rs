//! Decides what becomes of each warning, by gcc's name for it.
//!
//!     -Werror -Wno-error=return-type -Wno-uninitialized
//!
//! makes errors of all but two: one stays a warning, and one is hidden.

use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Hidden,
    Warning,
    Error,
}

#[derive(Default)]
pub struct Policy {
    /// `-w`, which overrules all the rest.
    pub hides_all: bool,
    all_are_errors: bool,
    /// The last of `-WNAME` and `-Wno-NAME`, for each name.
    is_shown: HashMap<String, bool>,
    /// The last of `-Werror=NAME` and `-Wno-error=NAME`, for each name.
    is_error: HashMap<String, bool>,
}

impl Policy {
    /// Obeys `arg` if it is about warnings. Any name is taken, as minic lacks most of gcc's.
    pub fn obey(&mut self, arg: &str) -> bool {
        match arg {
            "-w" => self.hides_all = true,
            "-Werror" => self.all_are_errors = true,
            "-Wno-error" => self.all_are_errors = false,
            // `-Wa,` and `-Wp,` carry options for other tools.
            _ if arg.contains(',') => return false,
            _ if let Some(name) = arg.strip_prefix("-Werror=") => {
                self.is_shown.insert(name.into(), true);
                self.is_error.insert(name.into(), true);
            }
            _ if let Some(name) = arg.strip_prefix("-Wno-error=") => {
                self.is_error.insert(name.into(), false);
            }
            _ if let Some(name) = arg.strip_prefix("-Wno-") => {
                self.is_shown.insert(name.into(), false);
            }
            _ if let Some(name) = arg.strip_prefix("-W") => {
                self.is_shown.insert(name.into(), true);
            }
            _ => return false,
        }
        true
    }

    pub fn level(&self, name: &str) -> Level {
        if self.hides_all || self.is_shown.get(name) == Some(&false) {
            return Level::Hidden;
        }
        let is_error = self.is_error.get(name).copied().unwrap_or(self.all_are_errors);
        if is_error { Level::Error } else { Level::Warning }
    }
}
