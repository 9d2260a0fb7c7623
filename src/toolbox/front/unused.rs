//! Drops the inline functions that nothing mentions.
//!
//! Headers define many, and their bodies may call functions that the program is not linked with.

use crate::ast::*;

pub fn drop_unused_inline(ast: &mut Ast) {
    let mut mentions = vec![0; ast.globals.len()];
    globals_in(&ast.nodes).for_each(|id| mentions[id.index()] += 1);
    // A function mostly calls earlier ones, so going backwards finds whole chains.
    ast.definitions.reverse();
    ast.definitions.retain(|definition| {
        let id = definition.global.index();
        if !ast.globals[id].is_inline || ast.globals[id].is_used || mentions[id] > 0 {
            return true;
        }
        let own = &ast.nodes[definition.first_node.0 as usize..=definition.body.0 as usize];
        globals_in(own).for_each(|id| mentions[id.index()] -= 1);
        false
    });
    ast.definitions.reverse();
}

fn globals_in(nodes: &[Node]) -> impl Iterator<Item = GlobalId> {
    nodes.iter().filter_map(|node| if let Kind::Global(id) = node.kind { Some(id) } else { None })
}
