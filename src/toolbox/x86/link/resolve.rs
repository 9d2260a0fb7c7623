//! A linker's first job: to decide what each name means.
//!
//! A definition in one of the objects comes first, and a strong one before a weak one. Then come
//! the system's libraries. A weak name that nothing defines is a null pointer.

use super::{LOADER, Refusal};
use crate::ast::GlobalId;
use crate::globals::Visibility;
use crate::toolbox::base::host::files;
use crate::toolbox::x86::elf::shared::{Exports, Version};
use crate::toolbox::x86::object::{Binding, Object};
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

/// glibc keeps these beside its loader.
const LIBRARIES: [&str; 2] = ["libc.so.6", "libm.so.6"];

/// A global of one of the objects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Name {
    pub object: usize,
    pub id: GlobalId,
}

#[derive(Clone, Copy)]
pub enum Meaning {
    Defined(Name),
    /// An index into `Resolution::imports`.
    Imported(usize),
    Null,
}

/// Something that the loader is to find in a library.
pub struct Import {
    pub symbol: String,
    pub library: &'static str,
    pub version: Version,
}

#[derive(Default)]
pub struct Resolution<'a> {
    pub definitions: BTreeMap<&'a str, Name>,
    pub imports: Vec<Import>,
    /// Definitions that replace a library's, as a program's own `malloc` does. It must see them.
    pub exports: Vec<Name>,
    /// Each name that a relocation mentions.
    pub meanings: Vec<(Name, Meaning)>,
}

pub fn resolve<'a>(objects: &[Object<'a>]) -> Result<Resolution<'a>, Refusal> {
    let mut resolution = Resolution::default();
    let mut mentioned = Vec::new();
    for (index, object) in objects.iter().enumerate() {
        for (id, is_mentioned) in object.ids().zip(object.mentioned()) {
            let name = Name { object: index, id };
            if object.places[id.index()].is_some() && object.binding(id) != Binding::Local {
                resolution.define(objects, name)?;
            }
            if is_mentioned {
                mentioned.push(name);
            }
        }
    }
    resolution.search_libraries(objects, &mentioned)?;
    for name in mentioned {
        let meaning = resolution.meaning(objects, name)?;
        let is_found_so = matches!(meaning, Meaning::Defined(it) if it.is_thread_local(objects));
        if is_found_so != name.is_thread_local(objects) {
            let symbol = name.symbol(objects);
            let message =
                format!("'{symbol}' must be thread-local in all files, and defined in one");
            return Err(Refusal::at(name, message));
        }
        resolution.meanings.push((name, meaning));
    }
    Ok(resolution)
}

impl Name {
    pub fn symbol<'a>(self, objects: &[Object<'a>]) -> &'a str {
        &objects[self.object].globals[self.id.index()].symbol
    }

    pub fn is_thread_local(self, objects: &[Object]) -> bool {
        objects[self.object].globals[self.id.index()].finder.is_some()
    }

    fn binding(self, objects: &[Object]) -> Binding {
        objects[self.object].binding(self.id)
    }
}

impl<'a> Resolution<'a> {
    fn define(&mut self, objects: &[Object<'a>], name: Name) -> Result<(), Refusal> {
        let symbol = name.symbol(objects);
        let first = self.definitions.entry(symbol).or_insert(name);
        if *first == name || name.binding(objects) == Binding::Weak {
            return Ok(());
        }
        if first.binding(objects) != Binding::Weak {
            return Err(Refusal::at(name, format!("'{symbol}' is defined in another file too")));
        }
        *first = name;
        Ok(())
    }

    fn search_libraries(&mut self, objects: &[Object], mentioned: &[Name]) -> Result<(), Refusal> {
        let trouble = |path: &Path, error| {
            Refusal::new(format!("running natively needs glibc: {}: {error}", path.display()))
        };
        let loader = Path::new(LOADER);
        let loader = files::real_path(loader).map_err(|error| trouble(loader, error))?;
        let outside = mentioned.iter().filter(|name| name.binding(objects) != Binding::Local);
        let symbols = outside.map(|name| name.symbol(objects));
        let mut wanted: HashSet<&[u8]> =
            symbols.chain(self.definitions.keys().copied()).map(str::as_bytes).collect();
        for library in LIBRARIES {
            // Most programs need no libm, and start sooner without it.
            if wanted.len() == self.definitions.len() {
                break;
            }
            let path = loader.with_file_name(library);
            let exports = Exports::read(&path).map_err(|error| trouble(&path, error))?;
            let known = self.imports.len();
            exports.each(
                |symbol| wanted.contains(symbol),
                |symbol, version| self.consider(objects, symbol, library, version),
            );
            for import in &self.imports[known..] {
                wanted.remove(import.symbol.as_bytes());
            }
        }
        self.imports.sort_by(|a, b| a.symbol.cmp(&b.symbol));
        Ok(())
    }

    fn consider(
        &mut self,
        objects: &[Object],
        symbol: &[u8],
        library: &'static str,
        version: &Version,
    ) {
        let symbol = String::from_utf8_lossy(symbol).into_owned();
        let Some(&own) = self.definitions.get(symbol.as_str()) else {
            return self.imports.push(Import { symbol, library, version: version.clone() });
        };
        if objects[own.object].visibility(own.id) != Visibility::Hidden {
            self.exports.push(own);
        }
    }

    fn meaning(&self, objects: &[Object], name: Name) -> Result<Meaning, Refusal> {
        let symbol = name.symbol(objects);
        if name.binding(objects) == Binding::Local {
            Ok(Meaning::Defined(name))
        } else if let Some(&definition) = self.definitions.get(symbol) {
            Ok(Meaning::Defined(definition))
        } else if let Ok(index) = self.imports.binary_search_by_key(&symbol, |it| &it.symbol) {
            Ok(Meaning::Imported(index))
        } else if name.binding(objects) == Binding::Weak {
            Ok(Meaning::Null)
        } else {
            let message = format!("'{symbol}' is not defined in the program, in libc or in libm");
            Err(Refusal::at(name, message))
        }
    }
}
