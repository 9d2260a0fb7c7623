//! Tells a debugger where a function's variables are, and in which part of its code.
//!
//!     subprogram "f"
//!       parameter "n"         20 bytes below the frame's base
//!       lexical block         from this label to that
//!         variable "i"        24 bytes below
//!
//! The base is where rsp was before the call. The unwind table finds that in any frame.

use super::entries::{At, Entries, Tag, Value};
use super::scopes::{Home, Plan, Scope, Variable};
use super::types::Types;
use crate::ast::GlobalId;
use crate::ir::{Function, Inst, Label, Op};
use crate::machine::{Code, Item, Loc};
use crate::toolbox::x86::blob::Link;
use crate::toolbox::x86::put::Put;
use crate::types::Type;
use std::collections::HashMap;

const OP_DEREF: u8 = 0x06;
const OP_CONSTS: u8 = 0x11;
const OP_AND: u8 = 0x1a;
const OP_FBREG: u8 = 0x91;
const OP_CALL_FRAME_CFA: u8 = 0x9c;

/// The return address and the saved rbp lie between rbp and the frame's base.
const RBP_TO_BASE: i64 = 16;
const FRAME_ALIGNMENT: i64 = 16;

/// Where things have come to lie in a compiled function. It is empty if nobody is to be told.
#[derive(Default)]
pub struct Layout {
    pub function: GlobalId,
    /// For each local: its distance from the frame's base.
    offsets: Vec<Option<i64>>,
    labels: HashMap<Label, Mark>,
    /// In an object: the offset at which each line starts.
    pub starts: Vec<u32>,
}

/// Where a label of the IR is.
struct Mark {
    /// How many labels come before it.
    rank: usize,
    /// The label that stands for it in the code, with the index of its line; `None` at the end.
    /// One that cannot be reached has been dropped, and is where the next one is.
    place: Option<(Label, usize)>,
}

/// The labels of `f` in order, while it still has them all.
pub fn labels_of(f: &Function) -> Vec<Label> {
    let label = |inst: &Inst| if let Op::Label(label) = inst.op { Some(label) } else { None };
    f.insts.iter().filter_map(label).collect()
}

impl Layout {
    pub fn empty(function: GlobalId) -> Layout {
        Layout { function, ..Layout::default() }
    }

    pub fn new(plan: &Plan, slots: &[Loc], labels: &[Label], code: &Code) -> Layout {
        let mut layout = Layout::empty(code.global);
        let mut slots = slots.iter();
        for &has_slot in &plan.has_slot {
            layout.offsets.push(match has_slot.then(|| slots.next()).flatten() {
                Some(&Loc::Mem { offset, .. }) => Some(i64::from(offset) - RBP_TO_BASE),
                _ => None,
            });
        }
        let mut lines = HashMap::new();
        for (index, line) in code.lines.iter().enumerate() {
            if let Item::Label(label) = line.item {
                lines.insert(label, index);
            }
        }
        let mut place = None;
        for (rank, &label) in labels.iter().enumerate().rev() {
            if let Some(&line) = lines.get(&label) {
                place = Some((label, line));
            }
            layout.labels.insert(label, Mark { rank, place });
        }
        layout
    }

    /// The expression for the address of a local's slot, and `beyond` bytes on.
    fn address(&self, local: usize, beyond: i64) -> Option<Vec<u8>> {
        let mut steps = vec![OP_FBREG];
        steps.put_signed((*self.offsets.get(local)?)? + beyond);
        Some(steps)
    }

    /// The expression for the eight bytes that a local holds.
    pub fn value(&self, local: usize) -> Option<Vec<u8>> {
        let mut steps = self.address(local, 0)?;
        steps.push(OP_DEREF);
        Some(steps)
    }

    fn link(&self, label: Option<Label>) -> Value<'static> {
        let Some((label, line)) = label.and_then(|label| self.labels.get(&label)?.place) else {
            return Value::Link(Link::End(self.function));
        };
        let offset = self.starts.get(line).copied().unwrap_or(0);
        Value::Link(Link::Label { function: self.function, label, offset })
    }
}

pub fn describe_function(plan: &Plan, layout: &Layout, types: &Types, entries: &mut Entries) {
    let id = layout.function;
    let global = &types.ast[id];
    let is_prototype = types.ast.types.signature(global.ty).is_some_and(|it| it.is_prototype);
    let mut attributes = vec![
        (At::Name, Value::Text(&global.symbol)),
        (At::External, Value::Flag(!global.is_static)),
        (At::Prototyped, Value::Flag(is_prototype)),
        (At::LowPc, Value::Link(Link::Start(id))),
        (At::HighPc, Value::Link(Link::End(id))),
        (At::FrameBase, Value::Expression(vec![OP_CALL_FRAME_CFA])),
    ];
    attributes.extend(types.mention(types.ast.result_of(id).plain()));
    entries.open(Tag::Subprogram, &attributes);
    describe(Tag::FormalParameter, &plan.params, layout, types, entries);
    if types.ast.types.signature(global.ty).is_some_and(|it| it.is_variadic) {
        entries.leaf(Tag::UnspecifiedParameters, &[]);
    }
    describe(Tag::Variable, &plan.outermost, layout, types, entries);
    describe_scopes(plan, layout, types, entries);
    entries.close();
}

/// The order of the labels in the code shows which scope lies in which.
fn describe_scopes(plan: &Plan, layout: &Layout, types: &Types, entries: &mut Entries) {
    // A block in the operand of `sizeof` has no code.
    let has_code = |scope: &&Scope| layout.labels.contains_key(&scope.start);
    let rank = |label: Label| layout.labels.get(&label).map_or(usize::MAX, |mark| mark.rank);
    let mut scopes: Vec<&Scope> = plan.scopes.iter().filter(has_code).collect();
    scopes.sort_by_key(|scope| rank(scope.start));
    let mut open_ends = Vec::new();
    for Scope { start, end, variables } in scopes {
        while open_ends.pop_if(|end| *end < rank(*start)).is_some() {
            entries.close();
        }
        open_ends.push(end.map_or(usize::MAX, rank));
        let range = [(At::LowPc, layout.link(Some(*start))), (At::HighPc, layout.link(*end))];
        entries.open(Tag::LexicalBlock, &range);
        describe(Tag::Variable, variables, layout, types, entries);
    }
    for _ in open_ends {
        entries.close();
    }
}

fn describe(tag: Tag, all: &[Variable], layout: &Layout, types: &Types, entries: &mut Entries) {
    for Variable { name, ty, home } in all {
        let mut attributes = vec![(At::Name, Value::Text(name)), (At::Type, Value::Type(*ty))];
        attributes.extend(location(*home, *ty, layout, types).map(|it| (At::Location, it)));
        entries.leaf(tag, &attributes);
    }
}

fn location(home: Home, ty: Type, layout: &Layout, types: &Types) -> Option<Value<'static>> {
    let align = types.ast.types.align(ty) as i64;
    let steps = match home {
        Home::Static(id) => return Some(Value::Global(id)),
        Home::Behind(pointer) => layout.value(pointer.index())?,
        Home::Local(local) if align <= FRAME_ALIGNMENT => layout.address(local.index(), 0)?,
        // It is rounded up into its slot, as `Lower::aligned` does.
        Home::Local(local) => {
            let mut steps = layout.address(local.index(), align - FRAME_ALIGNMENT)?;
            steps.push(OP_CONSTS);
            steps.put_signed(-align);
            steps.push(OP_AND);
            steps
        }
    };
    Some(Value::Expression(steps))
}
