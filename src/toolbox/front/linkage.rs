//! The options that speak of every global at once, as an attribute speaks of one.
//!
//!     -fvisibility=hidden        __attribute__((visibility("hidden"))) on each definition

use crate::ast::Ast;
use crate::globals::{State, Visibility};

/// A processor fetches code in aligned pieces. A function starts best at the start of one.
const FETCHED_AT_ONCE: u64 = 16;

#[derive(Default)]
pub struct Settings {
    visibility: Option<Visibility>,
    /// `-fno-builtin`, and the NAME of each `-fno-builtin-NAME`.
    pub has_no_builtins: bool,
    not_builtin: Vec<String>,
    pub function_sections: bool,
    pub data_sections: bool,
    /// From `-falign-functions=N`; 0 for none, and `None` if nothing was said.
    pub function_align: Option<u64>,
    /// Whether `-std=` names C89, and whether `-fgnu89-inline` was given.
    pub is_before_c99: bool,
    pub gnu_inline: bool,
}

impl Settings {
    pub fn align_functions(&mut self, arg: &str) -> Option<()> {
        self.function_align = Some(match arg.strip_prefix("-falign-functions")? {
            "" => FETCHED_AT_ONCE,
            rest => u64::from(rest.strip_prefix('=')?.parse::<u16>().ok()?).next_power_of_two(),
        });
        Some(())
    }

    pub fn forget_builtin(&mut self, arg: &str) -> Option<()> {
        self.not_builtin.push(arg.strip_prefix("-fno-builtin-")?.into());
        Some(())
    }

    pub fn choose_visibility(&mut self, arg: &str) -> Option<()> {
        self.visibility = Some(Visibility::named(arg.strip_prefix("-fvisibility=")?)?);
        Some(())
    }

    pub fn has_gnu_inline(&self) -> bool {
        self.gnu_inline || self.is_before_c99
    }

    /// What a global's own declarations say comes first.
    pub fn apply(&self, ast: &mut Ast, is_optimized: bool) {
        let by_default = if is_optimized { FETCHED_AT_ONCE } else { 0 };
        let function_align = self.function_align.unwrap_or(by_default);
        for global in &mut ast.globals {
            let is_function = ast.types.signature(global.ty).is_some();
            global.has_own_section =
                if is_function { self.function_sections } else { self.data_sections };
            global.code_align = global.code_align.max(function_align);
            if global.state > State::Declared {
                global.visibility = global.visibility.or(self.visibility);
            }
            global.is_no_builtin =
                self.has_no_builtins || self.not_builtin.contains(&global.symbol);
        }
    }
}
