//! `minic ast`: the tree that the parser built, with its types and the casts that C implies.
//!
//!     Return
//!       Add : int
//!         Cast : int
//!           Local c : char
//!         Number 1 : int

use super::dot::Graph;
use super::placed::{self, Placed};
use super::tree;
use super::tree::Entry;
use crate::ast::GlobalId;
use crate::globals::{Global, State};
use crate::toolbox::ir::program::Program;
use std::collections::HashSet;

/// A sum of n terms is n levels deep, and indenting them all would take n * n spaces.
const MOST_INDENTS: usize = 32;

/// The variables that the input itself defines, and then its functions.
pub fn entries(program: &Program, wanted: Option<&str>) -> Result<Vec<Entry>, String> {
    let Program { ast, unit, .. } = program;
    let is_shown = |global: &&Global| {
        wanted.is_none()
            && global.state > State::Declared
            && !global.is_literal
            && ast.types.signature(global.ty).is_none()
            && unit.sources.file_at(unit.origins.site(global.pos)) == unit.main_file
    };
    let mut entries = Vec::new();
    for global in ast.globals.iter().filter(is_shown) {
        entries.push(tree::global(program, global));
    }
    let shown: HashSet<GlobalId> = program.shown(wanted)?.iter().map(|f| f.global).collect();
    for definition in &ast.definitions {
        if shown.contains(&definition.global) {
            entries.extend(tree::function(program, definition));
        }
    }
    Ok(entries)
}

pub fn text(entries: &[Entry]) -> String {
    placed::text(&lines(entries))
}

pub fn lines(entries: &[Entry]) -> Vec<Placed> {
    entries.iter().map(line).collect()
}

fn line(Entry { depth, role, label, pos }: &Entry) -> Placed {
    let indent = "  ".repeat(MOST_INDENTS.min(*depth));
    let level = if *depth > MOST_INDENTS { format!("[{depth}] ") } else { String::new() };
    let colon = if role.is_empty() { "" } else { ": " };
    Placed::new(format!("{indent}{level}{role}{colon}{label}"), *pos)
}

pub fn drawing(entries: &[Entry]) -> String {
    let mut graph = Graph::new(true);
    let mut ancestors = Vec::new();
    for (id, Entry { depth, role, label, .. }) in entries.iter().enumerate() {
        graph.node(id, &[label], "");
        ancestors.truncate(*depth);
        if let Some(&parent) = ancestors.last() {
            graph.edge(parent, id, role);
        }
        ancestors.push(id);
    }
    graph.finish()
}
