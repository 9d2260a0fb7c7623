//! Reads `#define` into a form that is quick to expand.

use super::*;
use std::cell::Cell;

#[derive(Default)]
pub struct Macro {
    pub body: Vec<Item>,
    /// The definition as text, by which a harmless redefinition is known.
    pub spelling: Vec<u8>,
    /// Where the definition starts, and how many bytes it takes.
    pub pos: Pos,
    pub len: u32,
    /// Whether its expansion is being read, during which its name is not replaced.
    pub active: Cell<bool>,
}

/// One step of a macro's body.
pub struct Item {
    pub token: Token,
}

impl Preprocessor<'_> {
    pub(super) fn define(&mut self, word: Token) -> Result<()> {
        let name = self.macro_name(word)?;
        let mut line = self.rest_of_line()?;
        let len = line.last().unwrap_or(&name).pos.0 - name.pos.0 + 1;
        let mut new = Macro { pos: name.pos, len, ..Macro::default() };
        new.body = line.iter().map(|&token| Item { token }).collect();
        line.insert(0, name);
        new.spelling = self.spell(&line);
        if self.macro_named(name.name).is_some_and(|old| old.spelling != new.spelling) {
            self.warn(name.pos, format!("'{}' is redefined", self.text(name)));
        }
        self.set_macro(name.name, Some(Rc::new(new)));
        Ok(())
    }

    pub(super) fn set_macro(&mut self, name: Name, definition: Option<Rc<Macro>>) {
        let index = name.0 as usize;
        self.macros.resize(self.macros.len().max(index + 1), None);
        self.macros[index] = definition;
    }
}
