//! `-g`: what a debugger needs to show source lines.
//!
//!     .loc 1 7                    the code that follows is line 7 of file 1
//!
//! The assembler turns these directives into DWARF tables. Variables are not described.

use crate::toolbox::base::prefixes::PrefixMap;
use crate::toolbox::front::unit::Unit;
use crate::{asm::Asm, ast::Ast, source::Pos};
use std::{collections::HashMap, env, path::PathBuf};

#[derive(Default)]
pub struct Settings {
    pub is_wanted: bool,
    pub dwarf_version: Option<char>,
    pub prefixes: PrefixMap,
}

/// The number of each source file that code comes from.
pub struct Files<'a> {
    unit: &'a Unit,
    numbers: HashMap<&'a str, i64>,
}

impl<'a> Files<'a> {
    pub fn declare(unit: &'a Unit, ast: &Ast, prefixes: &PrefixMap, asm: &mut Asm) -> Files<'a> {
        let mut numbers = HashMap::new();
        let ends =
            ast.definitions.iter().rev().flat_map(|definition| {
                [definition.end, ast.globals[definition.global.index()].pos]
            });
        for pos in ends.chain(ast.nodes.iter().map(|node| node.pos)) {
            let (file, next) =
                (unit.sources.locate(unit.origins.site(pos)).file, numbers.len() as i64 + 1);
            numbers.entry(file).or_insert_with(|| {
                let name = prefixes.apply(file);
                asm.text(".file ").number(next).text(" ").quoted(name.as_bytes()).text("\n");
                next
            });
        }
        Files { unit, numbers }
    }

    /// Says where the code that follows comes from, unless that is the line `last` again.
    pub fn mark(&self, pos: Pos, last: &mut (i64, usize), asm: &mut Asm) {
        let place = self.unit.sources.locate(self.unit.origins.site(pos));
        let Some(&file) = self.numbers.get(place.file) else { return };
        if std::mem::replace(last, (file, place.line)) != (file, place.line) {
            asm.text(".loc ").number(file).text(" ").number(place.line as i64).text("\n");
        }
    }
}

/// What the assembler must be told, since it is the one that writes the tables.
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

/// As the assembler spells it: by the links that the shell followed, if `PWD` is true.
fn current_folder() -> PathBuf {
    let real = env::current_dir().unwrap_or_default();
    let claimed = PathBuf::from(env::var_os("PWD").unwrap_or_default());
    let is_true = claimed.is_absolute() && claimed.canonicalize().is_ok_and(|path| path == real);
    if is_true { claimed } else { real }
}
