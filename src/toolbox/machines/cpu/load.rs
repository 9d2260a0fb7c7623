//! The work of the linker and the loader: joins the files, and gives each symbol an address.
//!
//! The instructions are not bytes. Each has one address, so the address after a `call` is one more.

use super::control;
use super::instruction::{Run, Step};
use super::library::call_out;
use super::listing::{CANARY, Fix, Item, Listing, Meaning, Piece, Sum, Symbol, SymbolId};
use crate::source::Pos;
use crate::toolbox::base::message::complaint;
use crate::toolbox::machines::process::Process;
use crate::toolbox::machines::process::library::results::{self, Returned};
use crate::toolbox::machines::process::library::{self, Builtin};
use crate::toolbox::machines::process::object::Kind;
use crate::toolbox::machines::process::stop::{Site, show};
use std::collections::HashMap;

/// An error is the whole message.
type Result<T> = std::result::Result<T, String>;

/// The index of the step to which `main` returns. Those of the library's functions come next.
pub const OUTSIDE: usize = 0;

/// Any word will do that a program is unlikely to store by chance.
const SECRET: i64 = 0x5ec2_e7c4_9a21_7700;
/// A loader aligns code no further than this.
const PAGE: u64 = 4096;
/// How many symbols may each stand for the next.
const MOST_ALIASES: usize = 12;

/// What messages say of a step.
#[derive(Clone, Copy, Default)]
pub struct Note<'a> {
    pub site: Site,
    pub function: &'a str,
    pub text: &'a str,
    /// How many instructions come before it in its file.
    pub ordinal: usize,
}

/// A function of the library's.
#[derive(Clone, Copy)]
pub struct Import<'a> {
    pub name: &'a str,
    pub builtin: Builtin,
    pub returned: Returned,
    pub is_variadic: bool,
}

#[derive(Default)]
pub struct Image<'a> {
    /// The address of the first step.
    pub start: i64,
    pub steps: Vec<Step>,
    pub notes: Vec<Note<'a>>,
    pub builtins: Vec<Import<'a>>,
    pub main: usize,
}

/// A file, and one of its symbols.
type Name = (usize, SymbolId);

struct Loader<'a, 'p> {
    process: &'p mut Process<'a>,
    listings: &'a [Listing],
    image: Image<'a>,
    globals: HashMap<&'a str, Name>,
    /// The index of the step at each label.
    labels: HashMap<Name, usize>,
    /// The address of each word that it has made, by its name and its first value.
    words: HashMap<(&'a str, i64), i64>,
    /// The address of each file's pieces.
    pieces: Vec<Vec<i64>>,
    /// The steps whose operands are still to be worked out.
    unfinished: Vec<(usize, &'a [Sum; 3])>,
}

pub fn load<'a>(process: &mut Process<'a>, listings: &'a [Listing]) -> Result<Image<'a>> {
    let mut loader = Loader {
        process,
        listings,
        image: Image::default(),
        globals: HashMap::new(),
        labels: HashMap::new(),
        words: HashMap::new(),
        pieces: Vec::new(),
        unfinished: Vec::new(),
    };
    loader.add(control::come_out, Note::default());
    for file in 0..listings.len() {
        loader.export(file)?;
    }
    loader.import();
    for file in 0..listings.len() {
        loader.lay_out_code(file);
    }
    loader.image.main = loader.main()?;
    loader.image.start = loader.allocate(Kind::Code, "", loader.image.steps.len() as u64, PAGE)?;
    for listing in listings {
        let addresses =
            listing.pieces.iter().map(|piece| loader.house(piece)).collect::<Result<_>>()?;
        loader.pieces.push(addresses);
    }
    for file in 0..listings.len() {
        loader.fix_data(file)?;
    }
    for (index, sums) in std::mem::take(&mut loader.unfinished) {
        loader.finish(index, sums)?;
    }
    Ok(loader.image)
}

impl<'a> Loader<'a, '_> {
    fn symbol(&self, (file, id): Name) -> &'a Symbol {
        &self.listings[file].symbols[id]
    }

    fn error(&self, file: usize, pos: Pos, message: &str) -> String {
        show(self.process.programs, Site { file: file as u32, pos }, "error", message)
    }

    fn allocate(&mut self, kind: Kind, name: &'a str, size: u64, align: u64) -> Result<i64> {
        let address = self.process.memory.allocate_low(kind, name.as_bytes(), size, align);
        address.map_err(|_| complaint("there is no room for so large a program"))
    }

    /// Adds a step that no file holds.
    fn add(&mut self, run: Run, note: Note<'a>) {
        self.image.steps.push(Step::bare(run));
        self.image.notes.push(note);
    }

    fn export(&mut self, file: usize) -> Result<()> {
        for (id, symbol) in self.listings[file].symbols.iter().enumerate() {
            if !symbol.is_global || matches!(symbol.meaning, Meaning::Unknown) {
                continue;
            }
            let first = *self.globals.entry(&symbol.name).or_insert((file, id));
            if first == (file, id) || symbol.is_weak {
                continue;
            }
            self.globals.insert(&symbol.name, (file, id));
            if !self.symbol(first).is_weak {
                let other = self.process.programs[first.0].unit.name();
                let message = format!("'{}' is defined in {other} too", symbol.name);
                return Err(self.error(file, symbol.pos, &message));
            }
        }
        Ok(())
    }

    /// Gives a step to each function of the library's that a file names and none defines.
    fn import(&mut self) {
        for symbol in self.listings.iter().flat_map(|listing| &listing.symbols) {
            let name = self.name_in_c(symbol);
            if matches!(symbol.meaning, Meaning::Unknown)
                && !self.globals.contains_key(&*symbol.name)
                && self.builtin(name).is_none()
                && let Some(builtin) = library::find(name)
            {
                let mut step = Step::bare(call_out);
                step.operands[0].value = self.image.builtins.len() as i64;
                self.image.builtins.push(Import {
                    name,
                    builtin,
                    returned: results::returned(name),
                    is_variadic: results::is_variadic(name),
                });
                self.image.steps.push(step);
                self.image.notes.push(Note::default());
            }
        }
    }

    fn builtin(&self, name: &str) -> Option<usize> {
        self.image.builtins.iter().position(|known| known.name == name).map(|index| index + 1)
    }

    /// A Mac puts `_` before each name of C's, and has other names for the standard files.
    fn name_in_c(&self, symbol: &'a Symbol) -> &'a str {
        match &*symbol.name {
            name if self.globals.contains_key("main") => name,
            "___stdinp" => "stdin",
            "___stdoutp" => "stdout",
            "___stderrp" => "stderr",
            name => name.strip_prefix('_').unwrap_or(name),
        }
    }

    fn lay_out_code(&mut self, file: usize) {
        let mut note = Note { site: Site { file: file as u32, pos: Pos(0) }, ..Note::default() };
        let mut has_code = false;
        let mut count = 0;
        for item in &self.listings[file].items {
            match item {
                &Item::Label(id) => {
                    let symbol = self.symbol((file, id));
                    if symbol.is_global || symbol.is_start {
                        if std::mem::take(&mut has_code) {
                            self.add(control::run_off, note);
                        }
                        while !(self.image.steps.len() as u64)
                            .is_multiple_of(symbol.align.clamp(1, PAGE))
                        {
                            self.add(control::run_off, note);
                        }
                        note.function = &symbol.name;
                    }
                    self.labels.insert((file, id), self.image.steps.len());
                }
                Item::End => self.add(control::run_off, note),
                Item::Instruction(instruction) => {
                    has_code = true;
                    note.ordinal = count;
                    count += 1;
                    note.site.pos = instruction.pos;
                    note.text = &instruction.text;
                    self.unfinished.push((self.image.steps.len(), &instruction.sums));
                    self.image.steps.push(instruction.step);
                    self.image.notes.push(note);
                }
            }
        }
        self.add(control::run_off, note);
    }

    fn main(&self) -> Result<usize> {
        let name = self.globals.get("main").or(self.globals.get("_main"));
        if let Some(&index) = name.and_then(|name| self.labels.get(name)) {
            return Ok(index);
        }
        for (file, listing) in self.listings.iter().enumerate() {
            let is_main = |symbol: &&Symbol| symbol.name == "main" && !symbol.is_global;
            if let Some(main) = listing.symbols.iter().find(is_main) {
                let message = "'main' is hidden from the C library without a '.global main'";
                return Err(self.error(file, main.pos, message));
            }
        }
        Err(complaint("there is no function 'main' to run"))
    }

    fn house(&mut self, piece: &'a Piece) -> Result<i64> {
        let kind = if piece.is_writable { Kind::Global } else { Kind::Constant };
        let address = self.allocate(kind, &piece.name, piece.size, piece.align)?;
        self.process.memory.initialise(address, &piece.bytes);
        Ok(address)
    }

    fn fix_data(&mut self, file: usize) -> Result<()> {
        for (index, piece) in self.listings[file].pieces.iter().enumerate() {
            for &Fix { at, width, sum } in &piece.fixes {
                let bytes = self.evaluate(file, sum, 0)?.to_le_bytes();
                let address = self.pieces[file][index] + at as i64;
                self.process.memory.initialise(address, &bytes[..width.bytes() as usize]);
            }
        }
        Ok(())
    }

    fn finish(&mut self, index: usize, sums: &[Sum; 3]) -> Result<()> {
        let file = self.image.notes[index].site.file as usize;
        for (side, &sum) in sums.iter().enumerate() {
            self.image.steps[index].operands[side].value = self.evaluate(file, sum, 0)?;
        }
        Ok(())
    }

    /// `depth` is how many symbols have led here.
    fn evaluate(&mut self, file: usize, sum: Sum, depth: usize) -> Result<i64> {
        let mut plus = sum.plus.map_or(Ok(0), |id| self.address((file, id), depth))?;
        if sum.is_in_table {
            plus = self.word("the global offset table", plus, Kind::Constant)?;
        }
        let minus = sum.minus.map_or(Ok(0), |id| self.address((file, id), depth))?;
        Ok(sum.constant.wrapping_add(plus).wrapping_sub(minus))
    }

    fn in_library(&mut self, symbol: &'a Symbol) -> Result<Option<i64>> {
        let name = self.name_in_c(symbol);
        if let Some(index) = self.builtin(name) {
            return Ok(Some(self.image.start + index as i64));
        }
        if symbol.name == CANARY {
            return self.word("the canary", SECRET, Kind::Constant).map(Some);
        }
        let Some(value) = self.process.library_variable(name) else { return Ok(None) };
        self.word(name, value, Kind::Global).map(Some)
    }

    /// The address of a word that no file defines. It is made when it is first wanted.
    fn word(&mut self, name: &'a str, value: i64, kind: Kind) -> Result<i64> {
        if let Some(&address) = self.words.get(&(name, value)) {
            return Ok(address);
        }
        let address = self.allocate(kind, name, 8, 8)?;
        self.process.memory.initialise(address, &value.to_le_bytes());
        self.words.insert((name, value), address);
        Ok(address)
    }

    /// The definition in another file that a symbol means.
    fn replacement(&self, name: Name) -> Option<Name> {
        let symbol = self.symbol(name);
        let is_open = symbol.is_weak || matches!(symbol.meaning, Meaning::Unknown);
        self.globals.get(&*symbol.name).copied().filter(|&other| is_open && other != name)
    }

    fn address(&mut self, name: Name, depth: usize) -> Result<i64> {
        let symbol = self.symbol(name);
        match symbol.meaning {
            _ if let Some(other) = self.replacement(name) => self.address(other, depth),
            Meaning::Unknown if let Some(address) = self.in_library(symbol)? => Ok(address),
            Meaning::Unknown if symbol.is_weak => Ok(0),
            Meaning::Unknown => {
                let elsewhere =
                    if symbol.is_start { ", and minic's C library lacks it" } else { "" };
                let message = format!("'{}' is not defined{elsewhere}", symbol.name);
                Err(self.error(name.0, symbol.pos, &message))
            }
            Meaning::Equal(sum) if depth < MOST_ALIASES => self.evaluate(name.0, sum, depth + 1),
            Meaning::Equal(_) => {
                let message = format!("the definition of '{}' goes round in a circle", symbol.name);
                Err(self.error(name.0, symbol.pos, &message))
            }
            Meaning::Data { piece, offset } => Ok(self.pieces[name.0][piece] + offset as i64),
            Meaning::Label => Ok(self.image.start + self.labels[&name] as i64),
        }
    }
}
