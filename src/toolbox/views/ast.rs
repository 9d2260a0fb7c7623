//! `minic ast`: the tree that the parser built, with its types and the casts that C implies.
//!
//!     Return
//!       Add : int
//!         Cast : int
//!           Local c : char
//!         Number 1 : int

use super::dot::Graph;
use super::tree;
use super::tree::Entry;
use crate::ast::*;
use crate::globals::{Global, State};
use crate::toolbox::ir::program::Program;
use std::collections::HashSet;

/// A sum of n terms is n levels deep, and indenting them all would take n * n spaces.
const MOST_INDENTS: usize = 32;

/// The variables that the input itself defines, and then its functions.
pub fn entries(program: &Program, wanted: Option<&str>) -> Result<Vec<Entry>, String> {
    let (ast, unit) = (&program.ast, &program.unit);
    let is_shown = |global: &&Global| {
        wanted.is_none()
            && global.state > State::Declared
            && !global.is_literal
            && ast.types.signature(global.ty).is_none()
            && unit.sources.file_at(unit.origins.site(global.pos)) == unit.main_file
    };
    let variables = ast.globals.iter().filter(is_shown).map(|global| tree::global(program, global));
    let shown: HashSet<GlobalId> = program.shown(wanted)?.iter().map(|f| f.global).collect();
    let functions = ast.definitions.iter().filter(|definition| shown.contains(&definition.global));
    Ok(variables.chain(functions.flat_map(|each| tree::function(program, each))).collect())
}

pub fn text(entries: &[Entry]) -> String {
    entries.iter().map(line).collect()
}

fn line(Entry { depth, role, label }: &Entry) -> String {
    let indent = "  ".repeat(MOST_INDENTS.min(*depth));
    let level = if *depth > MOST_INDENTS { format!("[{depth}] ") } else { String::new() };
    format!("{indent}{level}{role}{}{label}\n", if role.is_empty() { "" } else { ": " })
}

pub fn drawing(entries: &[Entry]) -> String {
    let (mut graph, mut ancestors) = (Graph::new(true), Vec::new());
    for (id, Entry { depth, role, label }) in entries.iter().enumerate() {
        graph.node(id, &[label], "");
        ancestors.truncate(*depth);
        if let Some(&parent) = ancestors.last() {
            graph.edge(parent, id, role);
        }
        ancestors.push(id);
    }
    graph.finish()
}
