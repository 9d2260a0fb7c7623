//! `-g`: what a debugger needs to show source lines and variables.
//!
//!     .loc 1 7                    the code that follows is line 7 of file 1
//!
//! An assembler makes a table of these directives, and for an object `lines` does. `info` says
//! which functions there are, for both. In code that no pass has changed, it adds the variables
//! (`scopes`, `statics`, `locals`) and their `types`.

mod entries;
pub mod exit;
mod files;
pub mod info;
pub mod lines;
pub mod locals;
pub mod scopes;
mod statics;
pub mod types;

use crate::toolbox::base::host::files::current_folder;
use crate::toolbox::base::prefixes::PrefixMap;
pub use files::{Files, Rows, SourceLine};

#[derive(Default)]
pub struct Settings {
    pub is_wanted: bool,
    pub dwarf_version: Option<char>,
    pub prefixes: PrefixMap,
}

/// What the assembler must be told, when it is the one that writes the line table.
pub fn assembler_options(settings: &Settings) -> Vec<String> {
    let mut words = Vec::new();
    if !settings.is_wanted {
        return words;
    }
    if let Some(version) = settings.dwarf_version {
        words.push(format!("--gdwarf-{version}"));
    }
    // The names of files are mapped already, but the assembler adds the current folder.
    let folder = current_folder().to_string_lossy().into_owned();
    let mapped = settings.prefixes.apply(&folder);
    if mapped != folder {
        words.push(format!("--debug-prefix-map={folder}={mapped}"));
    }
    words
}
