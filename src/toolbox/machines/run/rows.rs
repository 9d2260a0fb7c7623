//! Makes the program check each index into a row or a member array. Memory cannot, since the byte
//! after such an array belongs to the same object.
//!
//!     int grid[2][3];    grid[i][j]        grid[i][within(j, 3)]
//!
//! Only a subscript of the array itself is checked. A pointer may still walk the whole object.

use crate::arith::BinOp;
use crate::ast::{Ast, Definition, GlobalId, Kind, LocalId, Node, NodeId};
use crate::globals::{Global, State};
use crate::toolbox::machines::process::library::bounds::{FENCE, WITHIN};
use crate::types::{Length, Shape, Type};
use std::collections::HashSet;

/// What one of the library's functions takes its pointers for.
#[derive(Clone, Copy)]
enum Takes {
    Strings,
    /// With their size, if that is a constant.
    Blocks(Option<i64>),
}

pub struct Guard<'a> {
    ast: &'a mut Ast,
    within: GlobalId,
    fence: GlobalId,
}

impl<'a> Guard<'a> {
    pub fn new(ast: &'a mut Ast) -> Guard<'a> {
        let within = ast.new_global(Global { symbol: WITHIN.into(), ..Global::default() });
        let fence = ast.new_global(Global { symbol: FENCE.into(), ..Global::default() });
        Guard { ast, within, fence }
    }

    /// Goes backwards, so as to see each node before its children.
    pub fn guard(&mut self, definition: &Definition) {
        // `&a[n]` is the end of an array, and no access. But some addresses are sure to be used.
        let mut only_addressed = HashSet::new();
        let mut used = HashSet::new();
        for node in (definition.first_node.0..=definition.body.0).rev().map(NodeId) {
            match self.ast[node].kind {
                Kind::Call(callee, arguments)
                    if let Some(takes) = self.takes(callee, self.ast.list(arguments)) =>
                {
                    let mut arguments = self.ast.list(arguments).to_vec();
                    for argument in &mut arguments {
                        *argument = self.fenced(*argument, takes, &mut used);
                    }
                    self.ast[node].kind = Kind::Call(callee, self.ast.add_list(&arguments));
                }
                Kind::Address(object) if !used.contains(&node) => {
                    only_addressed.insert(object);
                }
                _ if only_addressed.contains(&node) => {}
                _ if let Some((sum, base, bytes)) = self.subscript(node) => {
                    used.insert(base);
                    if let Some(bytes) = self.checked_bytes(base, bytes, node) {
                        self.ast[sum].kind = Kind::Binary(BinOp::Add, base, bytes);
                    }
                }
                _ => {}
            }
        }
    }

    /// For those of the library's functions that use what each argument points to.
    fn takes(&self, callee: NodeId, arguments: &[NodeId]) -> Option<Takes> {
        let Kind::Address(function) = self.ast[callee].kind else { return None };
        let Kind::Global(id) = self.ast[function].kind else { return None };
        if self.ast[id].state != State::Declared {
            return None;
        }
        match self.ast[id].symbol.as_str() {
            "memcpy" | "memmove" | "memset" => {
                Some(Takes::Blocks(self.ast.known(*arguments.get(2)?)))
            }
            "strcpy" | "strncpy" | "strcat" | "strncat" | "strlen" | "strcmp" => {
                Some(Takes::Strings)
            }
            "puts" | "fputs" | "gets" | "fgets" => Some(Takes::Strings),
            name if name.ends_with("scanf") || name.ends_with("printf") => Some(Takes::Strings),
            _ => None,
        }
    }

    /// An argument of such a function, with a fence round it if it is an inner array.
    fn fenced(&mut self, argument: NodeId, takes: Takes, used: &mut HashSet<NodeId>) -> NodeId {
        let mut pointer = argument;
        // A parameter's `const` or `void *` takes a cast.
        if let Kind::Cast(inner) = self.ast[argument].kind {
            pointer = inner;
        }
        // A block may be empty, and start at the end of an array.
        if matches!(takes, Takes::Strings) {
            used.insert(pointer);
        }
        let Some(array) = self.inner_array(pointer) else { return argument };
        let Some(size) = self.fence_size(array, takes) else { return argument };
        self.check(self.fence, argument, size, array, argument)
    }

    /// How many bytes of an inner array the function may use, if it has to keep inside.
    fn fence_size(&mut self, array: NodeId, takes: Takes) -> Option<NodeId> {
        let Node { kind, ty, pos } = self.ast[array];
        let is_text = self.ast.types.element(ty)?.plain() == Type::CHAR;
        match (takes, kind) {
            (Takes::Strings, _) if is_text => self.length(array),
            // Not a row, for `memset(grid[0], 0, sizeof grid)` is a common way to clear all rows.
            (Takes::Blocks(wanted), Kind::Member(..)) => {
                let size = self.ast.types.size(ty).filter(|&size| size > 0)? as i64;
                let surely_fits = wanted.is_some_and(|wanted| (0..=size).contains(&wanted));
                if surely_fits { None } else { Some(self.ast.number(size, Type::SIZE, pos)) }
            }
            _ => None,
        }
    }

    /// For `base[index]`: the sum, the base and the index in bytes. Unlike `*(base + index)`, it has
    /// the sum and the access in one place.
    fn subscript(&self, node: NodeId) -> Option<(NodeId, NodeId, NodeId)> {
        let Kind::Deref(sum) = self.ast[node].kind else { return None };
        let Kind::Binary(BinOp::Add, base, bytes) = self.ast[sum].kind else { return None };
        if self.ast[sum].pos == self.ast[node].pos { Some((sum, base, bytes)) } else { None }
    }

    fn checked_bytes(&mut self, base: NodeId, bytes: NodeId, element: NodeId) -> Option<NodeId> {
        let array = self.inner_array(base)?;
        let length = self.length(array)?;
        let Node { ty, pos, .. } = self.ast[element];
        let (index, size) = match (self.ast[bytes].kind, self.ast.types.size(ty)) {
            (_, Some(1)) => (bytes, None),
            (Kind::Number(distance), Some(size @ 1..)) => {
                let index = self.ast.number(distance / size as i64, Type::LONG, pos);
                (index, Some(self.ast.number(size as i64, Type::LONG, pos)))
            }
            (Kind::Binary(BinOp::Mul, index, size), _) => (index, Some(size)),
            _ => return None,
        };
        if let (Kind::Number(index), Kind::Number(length)) =
            (self.ast[index].kind, self.ast[length].kind)
            && (0..length).contains(&index)
        {
            return None;
        }
        let index = self.check(self.within, index, length, array, element);
        let Some(size) = size else { return Some(index) };
        Some(self.ast.add(Kind::Binary(BinOp::Mul, index, size), Type::LONG, pos))
    }

    /// A call of one of the checking functions, in the place of the node `at`.
    fn check(
        &mut self,
        function: GlobalId,
        value: NodeId,
        length: NodeId,
        array: NodeId,
        at: NodeId,
    ) -> NodeId {
        let pos = self.ast[at].pos;
        let function = self.ast.global(function, pos);
        let callee = self.ast.add(Kind::Address(function), Type::SIZE, pos);
        let array = self.ast.number(array.0.into(), Type::INT, pos);
        let arguments = self.ast.add_list(&[value, length, array]);
        self.ast.add(Kind::Call(callee, arguments), self.ast.ty(value), pos)
    }

    /// The row or the member array that has become this pointer to its first element.
    fn inner_array(&mut self, pointer: NodeId) -> Option<NodeId> {
        let Kind::Address(array) = self.ast[pointer].kind else { return None };
        let pointee = self.ast.types.pointee(self.ast.ty(pointer))?;
        let element = self.ast.types.element(self.ast[array].ty)?;
        let has_decayed =
            self.ast.types.unqualified(pointee) == self.ast.types.unqualified(element);
        let is_inner = match self.ast[array].kind {
            Kind::Member(..) => !self.may_go_on(array),
            kind => matches!(kind, Kind::Deref(_)),
        };
        if has_decayed && is_inner { Some(array) } else { None }
    }

    /// Whether `node` ends a struct that a pointer points to. Programs allocate more room after
    /// such a struct, and use its last array to reach that.
    fn may_go_on(&self, mut node: NodeId) -> bool {
        while let Kind::Member(whole, offset) = self.ast[node].kind {
            let Some(record) = self.ast.types.record(self.ast[whole].ty) else { return false };
            if record.members.iter().any(|member| member.offset > offset) {
                return false;
            }
            node = whole;
        }
        match self.subscript(node) {
            // `p[0]` is `*p`. Any other subscript says that the structs lie side by side.
            Some((_, base, bytes)) => self.ast.known(bytes) == Some(0) && !self.is_array(base),
            None => matches!(self.ast[node].kind, Kind::Deref(_)),
        }
    }

    /// Whether a pointer is only an array that has decayed.
    fn is_array(&self, pointer: NodeId) -> bool {
        let Kind::Address(object) = self.ast[pointer].kind else { return false };
        self.ast.types.element(self.ast[object].ty).is_some()
    }

    /// An array of length 0, or of none, only marks a place.
    fn length(&mut self, array: NodeId) -> Option<NodeId> {
        let Node { ty, pos, .. } = self.ast[array];
        let kind = match *self.ast.types.shape(ty) {
            Shape::Array(_, Length::Fixed(length @ 1..)) => Kind::Number(length as i64),
            Shape::Array(_, Length::Variable(local)) => Kind::Local(LocalId(local)),
            _ => return None,
        };
        Some(self.ast.add(kind, Type::SIZE, pos))
    }
}
