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
    has_no_builtins: bool,
    not_builtin: Vec<String>,
    function_sections: bool,
    data_sections: bool,
    /// From `-falign-functions=N`; 0 for none, and `None` if nothing was said.
    function_align: Option<u64>,
    /// Whether `-std=` names C89, and whether `-fgnu89-inline` was given.
    pub is_before_c99: bool,
    gnu_inline: bool,
}

impl Settings {
    /// Returns whether `arg` is one of these options.
    pub fn obey(&mut self, arg: &str) -> bool {
        match arg {
            "-fgnu89-inline" => self.gnu_inline = true,
            "-fno-gnu89-inline" => self.gnu_inline = false,
            "-fbuiltin" => self.has_no_builtins = false,
            "-fno-builtin" => self.has_no_builtins = true,
            "-ffunction-sections" => self.function_sections = true,
            "-fno-function-sections" => self.function_sections = false,
            "-fdata-sections" => self.data_sections = true,
            "-fno-data-sections" => self.data_sections = false,
            "-falign-functions" => self.function_align = Some(FETCHED_AT_ONCE),
            "-fno-align-functions" => self.function_align = Some(0),
            _ if let Some(number) = arg.strip_prefix("-falign-functions=") => {
                let Ok(bytes) = number.parse::<u16>() else { return false };
                self.function_align = Some(u64::from(bytes).next_power_of_two());
            }
            _ if let Some(name) = arg.strip_prefix("-fno-builtin-") => {
                self.not_builtin.push(name.into());
            }
            _ if let Some(word) = arg.strip_prefix("-fvisibility=") => {
                let Some(visibility) = Visibility::named(word) else { return false };
                self.visibility = Some(visibility);
            }
            _ => return false,
        }
        true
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
