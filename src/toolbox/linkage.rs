//! The options that speak of every global at once, as an attribute speaks of one.
//!
//!     -fvisibility=hidden        __attribute__((visibility("hidden"))) on each definition

use crate::ast::{Ast, Visibility};

#[derive(Default)]
pub struct Settings {
    visibility: Option<Visibility>,
}

impl Settings {
    /// Returns whether `arg` is one of these options.
    pub fn obey(&mut self, arg: &str) -> bool {
        if let Some(visibility) = arg.strip_prefix("-fvisibility=").and_then(Visibility::named) {
            self.visibility = Some(visibility);
            return true;
        }
        false
    }

    /// What a global's own declarations say comes first.
    pub fn apply(&self, ast: &mut Ast) {
        for global in &mut ast.globals {
            global.visibility = global.visibility.or(self.visibility);
        }
    }
}
