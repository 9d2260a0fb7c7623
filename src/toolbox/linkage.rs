//! The options that speak of every global at once, as an attribute speaks of one.
//!
//!     -fvisibility=hidden        __attribute__((visibility("hidden"))) on each definition

use crate::ast::{Ast, Visibility};

#[derive(Default)]
pub struct Settings {
    visibility: Option<Visibility>,
    /// `-fno-builtin`, and the NAME of each `-fno-builtin-NAME`.
    has_no_builtins: bool,
    not_builtin: Vec<String>,
}

impl Settings {
    /// Returns whether `arg` is one of these options.
    pub fn obey(&mut self, arg: &str) -> bool {
        match arg {
            "-fbuiltin" => self.has_no_builtins = false,
            "-fno-builtin" => self.has_no_builtins = true,
            _ if let Some(name) = arg.strip_prefix("-fno-builtin-") => {
                self.not_builtin.push(name.into());
            }
            _ if let Some(it) = arg.strip_prefix("-fvisibility=").and_then(Visibility::named) => {
                self.visibility = Some(it);
            }
            _ => return false,
        }
        true
    }

    /// What a global's own declarations say comes first.
    pub fn apply(&self, ast: &mut Ast) {
        for global in &mut ast.globals {
            global.visibility = global.visibility.or(self.visibility);
            global.is_no_builtin =
                self.has_no_builtins || self.not_builtin.contains(&global.symbol);
        }
    }
}
