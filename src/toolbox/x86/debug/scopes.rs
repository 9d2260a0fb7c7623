//! Prepares the tree, so that a debugger can always find a variable.
//!
//! A register is reused once its value is dead, so every local is sent to the frame. Blocks that
//! lie side by side share their room there, so labels mark where each block's code is:
//!
//!     { int i = 0; f(i); }        { start: int i = 0; f(i); end: }
//!
//! A variable is in view in all of its block, unless it would hide another too soon, or has a
//! length that is not known yet. Then its scope starts at its declaration.

use super::statics::{self, Statics};
use crate::ast::{Ast, Definition, GlobalId, Kind, Local, LocalId, NodeId};
use crate::gen_data::variables;
use crate::globals::Global;
use crate::ir::Label;
use crate::source::Pos;
use crate::toolbox::front::unit::Unit;
use crate::types::Type;
use std::collections::{HashMap, HashSet};

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub home: Home,
}

#[derive(Clone, Copy)]
pub enum Home {
    Local(LocalId),
    Static(GlobalId),
    /// At the address that this local holds.
    Behind(LocalId),
}

pub struct Scope {
    pub start: Label,
    /// `None` is the end of the function.
    pub end: Option<Label>,
    pub variables: Vec<Variable>,
}

/// The variables of one function.
#[derive(Default)]
pub struct Plan {
    pub params: Vec<Variable>,
    /// Those that are in view in all of it.
    pub outermost: Vec<Variable>,
    pub scopes: Vec<Scope>,
    /// For each local. `gen_ir` gives out the first slots to these, in order.
    pub has_slot: Vec<bool>,
}

pub type Plans = HashMap<GlobalId, Plan>;

struct Declaration {
    variable: Variable,
    pos: Pos,
    /// If its scope is to start late: after how many of its block's items.
    after: usize,
}

pub fn prepare(unit: &Unit, ast: &mut Ast) -> Plans {
    let globals = variables(ast).map(|variable| ast[variable.id].symbol.clone()).collect();
    let statics = statics::find(unit, ast);
    let mut definitions = std::mem::take(&mut ast.definitions);
    let mut plans = Plans::new();
    for definition in &mut definitions {
        let global = definition.global;
        let plan = Plan::default();
        let planner = Planner { unit, ast, definition, globals: &globals, statics: &statics, plan };
        plans.insert(global, planner.run());
    }
    ast.definitions = definitions;
    plans
}

struct Planner<'a> {
    unit: &'a Unit,
    ast: &'a mut Ast,
    definition: &'a mut Definition,
    /// The names of the file's variables.
    globals: &'a HashSet<String>,
    statics: &'a Statics,
    plan: Plan,
}

impl Planner<'_> {
    fn run(mut self) -> Plan {
        let params = self.definition.params.iter();
        self.plan.params = params.filter_map(|&local| self.variable(local)).collect();
        let body = self.body();
        let nodes = (self.definition.first_node.0..=body.0).map(NodeId);
        let blocks: Vec<_> = nodes.filter_map(|node| self.declarations(node)).collect();
        let late = self.hiding(blocks.iter().flat_map(|(_, declarations)| declarations).collect());
        for (block, declarations) in blocks {
            self.mark(block, block == body, declarations, &late);
        }
        for local in &mut self.definition.locals {
            local.needs_memory = true;
            self.plan.has_slot.push(!self.ast.types.is_variable(local.ty));
        }
        self.plan
    }

    /// The function's block. Before it come the lengths of parameters such as `int a[n][m]`, which
    /// are made a part of the prologue, so that they are known at the first stop.
    fn body(&mut self) -> NodeId {
        let head = self.ast[self.definition.global].pos;
        let mut node = self.definition.body;
        let mut first = self.definition.first_node.index();
        while let Kind::Comma(length, rest) = self.ast[node].kind {
            for part in &mut self.ast.nodes[first..=length.index()] {
                part.pos = head;
            }
            first = length.index();
            node = rest;
        }
        node
    }

    fn variable(&self, id: LocalId) -> Option<Variable> {
        let local = &self.definition.locals[id.index()];
        let name = String::from(self.unit.names.text(local.name));
        (!name.is_empty()).then_some(Variable { name, ty: local.ty, home: Home::Local(id) })
    }

    /// `block` with what it declares, if it is a block that declares anything.
    fn declarations(&self, block: NodeId) -> Option<(NodeId, Vec<Declaration>)> {
        let Kind::Block(list) = self.ast[block].kind else { return None };
        let mut all = Vec::new();
        for (after, &item) in (1..).zip(self.ast.list(list)) {
            let Some(local) = self.declared_by(item) else { continue };
            let pos = self.ast[item].pos;
            all.extend(self.variable(local).map(|variable| Declaration { variable, pos, after }));
        }
        for &id in self.statics.get(&self.ast[block].pos).into_iter().flatten() {
            all.extend(self.static_local(id, self.ast.list(list)));
        }
        all.sort_by_key(|declaration| declaration.after);
        (!all.is_empty()).then_some((block, all))
    }

    /// A variable-length array is declared by giving it its room.
    fn declared_by(&self, item: NodeId) -> Option<LocalId> {
        match self.ast[item].kind {
            Kind::Declare(local) => Some(local),
            Kind::Assign(array, _) if let Kind::Local(local) = self.ast[array].kind => {
                self.ast.types.is_variable(self.ast[array].ty).then_some(local)
            }
            _ => None,
        }
    }

    /// The address of a variable-length array stays in a register. This gives `variable` a copy of
    /// it in the frame, and returns the statement that makes the copy.
    fn copy_address(&mut self, variable: &mut Variable, pos: Pos) -> Option<NodeId> {
        let Home::Local(array) = variable.home else { return None };
        if !self.ast.types.is_variable(variable.ty) {
            return None;
        }
        let copy = LocalId(self.definition.locals.len() as u32);
        self.definition.locals.push(Local { ty: Type::SIZE, pos, ..Local::default() });
        variable.home = Home::Behind(copy);
        let target = self.ast.add(Kind::Local(copy), Type::SIZE, pos);
        let elements = self.ast.add(Kind::Local(array), variable.ty, pos);
        let address = self.ast.add(Kind::Address(elements), Type::SIZE, pos);
        Some(self.ast.add(Kind::Assign(target, address), Type::SIZE, pos))
    }

    /// It is not among the `items` of its block, but their places show where it would be.
    fn static_local(&self, id: GlobalId, items: &[NodeId]) -> Option<Declaration> {
        let Global { ref symbol, ty, pos, .. } = self.ast[id];
        let variable = Variable { name: statics::name(symbol)?.into(), ty, home: Home::Static(id) };
        let origins = &self.unit.origins;
        let is_earlier = |&item: &NodeId| origins.site(self.ast[item].pos) < origins.site(pos);
        Some(Declaration { variable, pos, after: items.partition_point(is_earlier) })
    }

    /// The places of the declarations whose name has been used before.
    fn hiding(&self, mut all: Vec<&Declaration>) -> HashSet<Pos> {
        all.sort_by_key(|declaration| (self.unit.origins.site(declaration.pos), declaration.pos));
        let mut seen: HashSet<&String> = self.plan.params.iter().map(|it| &it.name).collect();
        let mut places = HashSet::new();
        for Declaration { variable, pos, .. } in all {
            if !seen.insert(&variable.name) || self.globals.contains(&variable.name) {
                places.insert(*pos);
            }
        }
        places
    }

    /// Puts the labels of its scopes into a block.
    fn mark(&mut self, block: NodeId, is_body: bool, all: Vec<Declaration>, late: &HashSet<Pos>) {
        let Kind::Block(list) = self.ast[block].kind else { return };
        let pos = self.ast[block].pos;
        let old = self.ast.list(list).to_vec();
        let start = self.new_label();
        let end = (!is_body).then(|| self.new_label());
        let mut items = vec![self.ast.stmt(Kind::Label(start.0), pos)];
        let mut copied = 0;
        let mut variables = Vec::new();
        for mut declaration in all {
            items.extend(&old[copied..declaration.after]);
            copied = declaration.after;
            items.extend(self.copy_address(&mut declaration.variable, declaration.pos));
            let has_lengths = self.ast.types.is_variably_modified(declaration.variable.ty);
            if has_lengths || late.contains(&declaration.pos) {
                let start = self.new_label();
                items.push(self.ast.stmt(Kind::Label(start.0), declaration.pos));
                self.plan.scopes.push(Scope { start, end, variables: vec![declaration.variable] });
            } else {
                variables.push(declaration.variable);
            }
        }
        items.extend(&old[copied..]);
        if let Some(end) = end {
            items.push(self.ast.stmt(Kind::Label(end.0), pos));
            self.plan.scopes.push(Scope { start, end: Some(end), variables });
        } else {
            self.plan.outermost = variables;
        }
        self.ast[block].kind = Kind::Block(self.ast.add_list(&items));
    }

    fn new_label(&mut self) -> Label {
        self.definition.labels += 1;
        Label(self.definition.labels - 1)
    }
}
