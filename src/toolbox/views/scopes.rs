//! `minic scopes`: the nested scopes, with what each name means in them.
//!
//!     x        global    int     1:9
//!     {
//!       x      local     long    1:19  shadows the x at 1:9
//!     }

use super::tree::Entry;
use crate::ast::Local;
use crate::journal::Event;
use crate::names::{EMPTY, Name};
use crate::parse::Meaning;
use crate::source::Pos;
use crate::tokenize::Token;
use crate::toolbox::base::message::counted;
use crate::toolbox::ir::program::Program;
use crate::types::{Bits, Member, Type};
use std::collections::HashMap;

struct Lister<'a> {
    program: &'a Program,
    /// The locals of all functions, each with whether it is a parameter.
    locals: HashMap<Pos, (&'a Local, bool)>,
    entries: Vec<Entry>,
    /// For each name, where it was declared, in how deep a scope and as what, the innermost last.
    meanings: HashMap<Name, Vec<(Pos, usize, Meaning)>>,
    /// The names of each open scope.
    open: Vec<Vec<Name>>,
    /// How many of them have been shown. One with nothing in it never is.
    shown: Vec<usize>,
    /// Where the name or the struct is declared that is being listed.
    pos: Option<Pos>,
}

pub fn entries(program: &Program, events: &[Event]) -> Vec<Entry> {
    let mut locals = HashMap::new();
    for definition in &program.ast.definitions {
        let last_param = definition.params.last().map(|param| param.index());
        for (index, local) in definition.locals.iter().enumerate() {
            locals
                .entry(local.pos)
                .or_insert((local, Some(index) <= last_param && local.name != EMPTY));
        }
    }
    let mut lister = Lister {
        program,
        locals,
        entries: Vec::new(),
        meanings: HashMap::new(),
        open: vec![Vec::new()],
        shown: vec![1],
        pos: None,
    };
    // A list of parameters is read once as a part of a declarator, and its names die with that.
    let mut rules = Vec::new();
    let mut declarators = 0;
    for &event in events {
        match event {
            Event::Enter(name) => {
                rules.push(name);
                declarators += usize::from(name == "declarator");
            }
            Event::Leave => declarators -= usize::from(rules.pop() == Some("declarator")),
            _ if declarators > 0 => {}
            Event::OpenScope => lister.open.push(Vec::new()),
            Event::CloseScope => lister.close(),
            Event::Bind(name, meaning) if name.name != EMPTY => lister.bind(name, meaning),
            Event::Record(tag, ty) if lister.is_own(tag.pos) => lister.record(tag.pos, ty),
            _ => {}
        }
    }
    lister.entries
}

impl Lister<'_> {
    fn is_own(&self, pos: Pos) -> bool {
        let unit = &self.program.unit;
        !unit.origins.is_system(&unit.sources, pos)
            && !unit.origins.is_system(&unit.sources, unit.origins.site(pos))
    }

    fn place(&self, pos: Pos) -> String {
        let unit = &self.program.unit;
        let pos = unit.origins.site(pos);
        let place = unit.sources.locate(pos);
        let file = if unit.sources.file_at(pos) == unit.main_file {
            String::new()
        } else {
            format!("{}:", place.file)
        };
        format!("{file}{}:{}", place.line, place.column)
    }

    fn add(&mut self, further: usize, label: String) {
        if self.shown.last() != Some(&self.open.len()) {
            self.entries.push(Entry::new(self.shown.len() - 1, "{".into(), None));
            self.shown.push(self.open.len());
        }
        self.entries.push(Entry::new(self.shown.len() - 1 + further, label, self.pos));
    }

    fn close(&mut self) {
        if self.shown.pop_if(|depth| *depth == self.open.len()).is_some() {
            self.entries.push(Entry::new(self.shown.len() - 1, "}".into(), None));
        }
        for name in self.open.pop().unwrap_or_default() {
            self.meanings.entry(name).or_default().pop();
        }
    }

    fn bind(&mut self, Token { name, pos, .. }: Token, meaning: Meaning) {
        let depth = self.open.len();
        let earlier = self.meanings.entry(name).or_default();
        let outer = earlier.last().copied().filter(|&(_, its_depth, its_meaning)| {
            let is_same_object = its_meaning == meaning && matches!(meaning, Meaning::Global(_));
            its_depth < depth && !is_same_object
        });
        earlier.push((pos, depth, meaning));
        self.open[depth - 1].push(name);
        let Some((kind, ty)) = self.kind(pos, meaning).filter(|_| self.is_own(pos)) else { return };
        let text = self.program.unit.names.text(name);
        let mut label = format!(
            "{text:12} {kind:10} {:20} {}",
            self.program.ast.types.spell(ty),
            self.place(pos)
        );
        if let Meaning::Constant(value, _) = meaning {
            label += &format!("  is {value}");
        }
        if let Some((hidden, ..)) = outer {
            label += &format!("  shadows the {text} at {}", self.place(hidden));
        }
        self.pos = Some(pos);
        self.add(0, label);
    }

    fn kind(&self, pos: Pos, meaning: Meaning) -> Option<(&'static str, Type)> {
        let ast = &self.program.ast;
        Some(match meaning {
            Meaning::Local(_) => {
                let &(local, is_param) = self.locals.get(&pos)?;
                (if is_param { "parameter" } else { "local" }, local.ty)
            }
            Meaning::Global(id) if ast.types.signature(ast[id].ty).is_some() => {
                ("function", ast[id].ty)
            }
            Meaning::Global(id) => {
                (if ast[id].is_static { "static" } else { "global" }, ast[id].ty)
            }
            Meaning::Type(ty) => ("typedef", ty),
            Meaning::Constant(_, ty) => ("constant", ty),
        })
    }

    fn record(&mut self, pos: Pos, ty: Type) {
        let Program { ast, unit, .. } = self.program;
        let Some(record) = ast.types.record(ty) else { return };
        self.pos = Some(pos);
        let size = record.size.unwrap_or_default();
        let bytes = counted(size as usize, "byte");
        self.add(
            0,
            format!(
                "{}: {bytes}, aligned to {}  {}",
                record.spelling,
                record.align,
                self.place(pos)
            ),
        );
        let mut end = 0;
        for &Member { name, ty, offset, bits } in &record.members {
            self.padding(end, offset);
            let (length, part) = match bits {
                Some(bits @ Bits { shift, width }) => {
                    (bits.bytes(), format!(" : {width}, from bit {shift}"))
                }
                None => (ast.types.size(ty).unwrap_or(0), String::new()),
            };
            self.add(
                1,
                format!("{offset:>4}  {:12} {}{part}", unit.names.text(name), ast.types.spell(ty)),
            );
            end = end.max(offset + length);
        }
        self.padding(end, size);
    }

    fn padding(&mut self, from: u64, to: u64) {
        if from < to {
            self.add(
                1,
                format!("{from:>4}  ({} of padding)", counted((to - from) as usize, "byte")),
            );
        }
    }
}
