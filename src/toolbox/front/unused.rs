//! Drops the inline functions that nothing mentions.
//!
//! Headers define many, and their bodies may call functions that the program is not linked with.

use crate::ast::{Ast, GlobalId, Kind, Node};

pub fn drop_unused_inline(ast: &mut Ast) {
    if !ast.definitions.iter().any(|definition| ast[definition.global].is_inline) {
        return;
    }
    let mut mentions = vec![0; ast.globals.len()];
    for id in globals_in(&ast.nodes) {
        mentions[id.index()] += 1;
    }
    // A function mostly calls earlier ones, so going backwards finds whole chains.
    let mut kept = Vec::new();
    while let Some(definition) = ast.definitions.pop() {
        let index = definition.global.index();
        let global = &ast.globals[index];
        if !global.is_inline || global.is_used || mentions[index] > 0 {
            kept.push(definition);
            continue;
        }
        let own = &ast.nodes[definition.first_node.0 as usize..=definition.body.0 as usize];
        for id in globals_in(own) {
            mentions[id.index()] -= 1;
        }
    }
    kept.reverse();
    ast.definitions = kept;
}

fn globals_in(nodes: &[Node]) -> impl Iterator<Item = GlobalId> {
    nodes.iter().filter_map(|node| match node.kind {
        Kind::Global(id) => Some(id),
        _ => None,
    })
}
