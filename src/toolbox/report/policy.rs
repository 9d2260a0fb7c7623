//! Decides what becomes of each warning, by gcc's name for it.
//!
//!     -Werror -Wno-error=return-type -Wno-uninitialized
//!
//! makes errors of all but two: one stays a warning, and one is hidden.

use crate::toolbox::base::regions::Level;
use std::collections::HashMap;

/// Each of these names stands for several warnings. A narrower group comes before a wider one.
const GROUPS: &[(&str, &str)] = &[
    ("format", "format-extra-args"),
    ("all", "uninitialized return-type parentheses address format format-extra-args"),
    ("unused", "unused-variable unused-value"),
    ("all", "misleading-indentation unused-variable unused-value logical-op"),
    ("extra", "empty-body"),
    ("implicit", "implicit-int implicit-function-declaration"),
];
/// The warnings about valid C that are in no group. Those in a group other than `implicit` are
/// about valid C too, and the standard requires a message for each of the others.
const ADVICE: &[&str] =
    &["format-security", "div-by-zero", "cpp", "sizeof-array-argument", "return-local-addr"];

/// The names under which `asked` warns. Its cases are looked for only if an option asks for them.
const ASKED: [&str; 6] = [
    "unused-variable",
    "unused-value",
    "misleading-indentation",
    "parentheses",
    "logical-op",
    "format-security",
];

const USUAL_ERRORS: usize = 20;

#[derive(Default)]
pub struct Policy {
    /// `-w`, which overrules all the rest.
    pub hides_all: bool,
    all_are_errors: bool,
    /// `-pedantic-errors`.
    required_are_errors: bool,
    /// `-fmax-errors`. Zero is no limit.
    pub most_errors: Option<usize>,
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
            "-Wformat=0" => return self.obey("-Wno-format"),
            "-Wformat=1" => return self.obey("-Wformat"),
            "-Wformat=2" => return self.obey("-Wformat") && self.obey("-Wformat-security"),
            "-Werror=format=1" | "-Werror=format=2" => return self.obey("-Werror=format"),
            "-Wfatal-errors" => self.most_errors = Some(1),
            _ if let Some(count) = arg.strip_prefix("-fmax-errors=") => {
                let Ok(count) = count.parse() else { return false };
                self.most_errors = Some(count);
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
        let is_required = !ADVICE.contains(&name) && groups_of(name).all(|it| it == "implicit");
        let by_default = self.all_are_errors || self.required_are_errors && is_required;
        let is_error = choice(&self.is_error, name).unwrap_or(by_default);
        if is_error { Level::Error } else { Level::Warning }
    }

    pub fn asked(&self) -> Vec<&'static str> {
        ASKED.into_iter().filter(|name| choice(&self.is_shown, name) == Some(true)).collect()
    }

    /// How many errors may follow the first.
    pub fn most_later_errors(&self) -> usize {
        self.most_errors.unwrap_or(USUAL_ERRORS).wrapping_sub(1)
    }

    pub fn covers_system_headers(&self) -> bool {
        choice(&self.is_shown, "system-headers") == Some(true)
    }
}

/// What was said of the warning itself, or else of its group.
fn choice(said: &HashMap<String, bool>, name: &str) -> Option<bool> {
    said.get(name).or_else(|| groups_of(name).find_map(|group| said.get(group))).copied()
}

pub fn groups_of(name: &str) -> impl Iterator<Item = &'static str> {
    let has_it = move |(_, names): &&(&str, &str)| names.split(' ').any(|member| member == name);
    GROUPS.iter().filter(has_it).map(|&(group, _)| group)
}
