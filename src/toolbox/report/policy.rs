//! Decides what becomes of each warning, by gcc's name for it.
//!
//!     -Werror -Wno-error=return-type -Wno-uninitialized
//!
//! makes errors of all but two: one stays a warning, and one is hidden.

use crate::toolbox::base::regions::Level;
use std::collections::HashMap;

/// The warnings that `-Wall` stands for.
const ALL: &[&str] = &["uninitialized", "return-type", "parentheses"];
/// The warnings about valid C. The standard requires a message for each of the others.
const ADVICE: &[&str] = &["uninitialized", "return-type", "div-by-zero", "cpp", "parentheses"];

#[derive(Default)]
pub struct Policy {
    /// `-w`, which overrules all the rest.
    pub hides_all: bool,
    all_are_errors: bool,
    /// `-pedantic-errors`.
    required_are_errors: bool,
    /// `-fmax-errors`. Zero is no limit.
    pub most_errors: usize,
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
            "-pedantic-errors" => self.required_are_errors = true,
            "-Wfatal-errors" => self.most_errors = 1,
            _ if let Some(count) = arg.strip_prefix("-fmax-errors=") => {
                let Ok(count) = count.parse() else { return false };
                self.most_errors = count;
            }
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
        if choice(&self.is_shown, name) == Some(false) {
            return Level::Hidden;
        }
        let is_required = !ADVICE.contains(&name);
        let by_default = self.all_are_errors || self.required_are_errors && is_required;
        let is_error = choice(&self.is_error, name).unwrap_or(by_default);
        if is_error { Level::Error } else { Level::Warning }
    }

    pub fn covers_system_headers(&self) -> bool {
        choice(&self.is_shown, "system-headers") == Some(true)
    }
}

/// What was said of the warning itself, or else of its group.
fn choice(said: &HashMap<String, bool>, name: &str) -> Option<bool> {
    let of_group = if ALL.contains(&name) { said.get("all") } else { None };
    said.get(name).or(of_group).copied()
}
