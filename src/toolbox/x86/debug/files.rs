//! Turns a place in the source into the numbers of a file and a line.

use crate::asm::Asm;
use crate::ast::Ast;
use crate::gen_data::variables;
use crate::source::Pos;
use crate::toolbox::base::prefixes::PrefixMap;
use crate::toolbox::front::unit::Unit;
use std::collections::HashMap;

/// Both are counted from 1.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct SourceLine {
    pub file: u32,
    pub line: u32,
}

/// How far a function's rows in the line table have come.
pub struct Rows {
    last: SourceLine,
    /// The place of the function's name, for as long as all its code has come from there.
    head: Option<Pos>,
}

impl Rows {
    pub fn new(head: Pos) -> Rows {
        Rows { last: SourceLine::default(), head: Some(head) }
    }
}

/// The source files that code comes from.
pub struct Files<'a> {
    unit: &'a Unit,
    numbers: HashMap<&'a str, u32>,
    /// As they are to be recorded, in the order of their numbers.
    pub names: Vec<String>,
}

impl<'a> Files<'a> {
    pub fn of(unit: &'a Unit, ast: &Ast, prefixes: &PrefixMap) -> Files<'a> {
        let mut files = Files { unit, numbers: HashMap::new(), names: Vec::new() };
        let definitions = ast.definitions.iter().rev();
        let ends = definitions.flat_map(|definition| [definition.end, ast[definition.global].pos]);
        let mut is_known = vec![false; unit.sources.files.len()];
        let nodes = ast.nodes.iter().map(|node| node.pos);
        let variables = variables(ast).map(|variable| ast[variable.id].pos);
        for pos in ends.chain(nodes).chain(variables) {
            let site = unit.origins.site(pos);
            let index = unit.sources.file_at(site);
            if !is_known[index] {
                files.add(unit.sources.locate(site).file, prefixes);
                // By `#line`, one file can claim to be many.
                is_known[index] = unit.sources.files[index].markers.is_empty();
            }
        }
        files
    }

    fn add(&mut self, name: &'a str, prefixes: &PrefixMap) {
        if !self.numbers.contains_key(name) {
            self.names.push(prefixes.apply(name));
            self.numbers.insert(name, self.names.len() as u32);
        }
    }

    /// The line of `pos`, unless the last row will do. A debugger takes a function's second row
    /// for the end of its prologue, so the body starts one even on the same line.
    pub fn new_line(&self, pos: Pos, rows: &mut Rows) -> Option<SourceLine> {
        let place = self.unit.sources.locate(self.unit.origins.site(pos));
        let source = SourceLine { file: *self.numbers.get(place.file)?, line: place.line as u32 };
        let starts_body = rows.head.take_if(|head| *head != pos).is_some();
        if source == rows.last && !starts_body {
            return None;
        }
        rows.last = source;
        Some(source)
    }

    pub fn declare(&self, asm: &mut Asm) {
        for (number, name) in (1..).zip(&self.names) {
            asm.text(".file ").number(number).text(" ").quoted(name.as_bytes()).text("\n");
        }
    }

    /// Tells the assembler where the code that follows comes from.
    pub fn mark(&self, pos: Pos, rows: &mut Rows, asm: &mut Asm) {
        if let Some(SourceLine { file, line }) = self.new_line(pos, rows) {
            asm.text(".loc ").number(file.into()).text(" ").number(line.into()).text("\n");
        }
    }
}
