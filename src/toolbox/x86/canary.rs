//! `-fstack-protector`: stops a program that has written past an array, before it returns.
//!
//!     mov rax, fs:40           a random word, which the C library picks at the start
//!     mov [rbp-8], rax         goes between the arrays and the return address,
//!     ...
//!     mov rax, [rbp-8]
//!     sub rax, fs:40           and must still be there at the end.
//!
//! An overflow runs upwards. So the arrays lie right below the canary, and all else below them.

use crate::alloc_regs::Allocation;
use crate::arith::Width::I64;
use crate::ast::{Ast, GlobalId};
use crate::frame::{Frame, aligned_for_calls, place_spills, place_waiting};
use crate::gen_x86::{AX, X86};
use crate::globals::Global;
use crate::ir::{Address, Base, Function, Op, Slot};
use crate::machine::{Flags, Loc, Mnemonic};
use crate::types::{Type, Types};
use std::collections::HashSet;

/// Which functions get a canary.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Protect {
    #[default]
    None,
    /// Those with something on the stack that a pointer can reach.
    Exposed,
    All,
}

impl Protect {
    pub fn covers(self, f: &Function) -> bool {
        let has_slots = || f.slots.iter().any(|slot| slot.size > 0);
        let has_arrays = || f.insts.iter().any(|inst| matches!(inst.op, Op::SetStack(_)));
        match self {
            Protect::None => false,
            Protect::Exposed => has_slots() || has_arrays(),
            Protect::All => true,
        }
    }
}

const CANARY: Address = Address { base: Base::Slot(0), index: None, offset: 0 };

/// Where glibc keeps the word.
const SECRET: Loc = Loc::Thread(40);

/// The library's function that reports a changed canary, and ends the program.
const ALARM: &str = "__stack_chk_fail";

pub fn alarm_in(ast: &Ast) -> Option<GlobalId> {
    ast.global_ids().find(|&id| ast[id].symbol == ALARM)
}

pub fn declare_alarm(ast: &mut Ast, protect: Protect) {
    if protect != Protect::None && alarm_in(ast).is_none() {
        ast.new_global(Global { symbol: ALARM.into(), ..Global::default() });
    }
}

/// Makes room for the canary as the first slot, which lies above all the others.
pub fn add_slot(f: &mut Function, types: &Types) {
    sort_into_layers(f, types);
    f.slots.insert(0, Slot { size: 8, align: 8, ty: Type::LONG, ..Slot::default() });
    for inst in &mut f.insts {
        if let Op::Lea { addr, .. } | Op::Load { addr, .. } | Op::Store { addr, .. } = &mut inst.op
            && let Base::Slot(slot) = &mut addr.base
        {
            *slot += 1;
        }
    }
}

/// What a slot holds. The more likely it is to overflow, the nearer to the canary it lies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Characters,
    OtherArray,
    NoArray,
}

fn layer_of(ty: Type, types: &Types) -> Layer {
    let mut layer = Layer::NoArray;
    let mut seen = HashSet::new();
    let mut parts = vec![ty];
    while let Some(part) = parts.pop() {
        if let Some(element) = types.element(part) {
            let is_character = types.size(element) == Some(1);
            layer = layer.min(if is_character { Layer::Characters } else { Layer::OtherArray });
            parts.push(element);
        } else if let Some(record) = types.record(part)
            && seen.insert(part)
        {
            parts.extend(record.members.iter().map(|member| member.ty));
        }
    }
    layer
}

/// Gives each layer a copy of the tree of scopes, so that blocks still share their room within it.
fn sort_into_layers(f: &mut Function, types: &Types) {
    let tree = f.scopes.clone();
    let roots = [0, add_tree(f, &tree), add_tree(f, &tree)];
    for slot in &mut f.slots {
        slot.scope += roots[layer_of(slot.ty, types) as usize];
    }
}

/// Adds scopes that lie below all those so far, and returns the number of their root.
fn add_tree(f: &mut Function, tree: &[Option<u32>]) -> u32 {
    // A scope with no parent starts below all that come before the last one that has a parent.
    f.scopes.extend([Some(0), None]);
    let start = f.scopes.len() as u32;
    f.scopes.push(Some(start));
    let root = start + 1;
    f.scopes.extend(tree.iter().map(|parent| parent.map(|parent| root + parent)));
    root
}

/// Moves the values that have no register from above the canary to below the slots.
pub fn shelter_values(frame: &mut Frame, f: &Function, allocation: &Allocation) {
    frame.around_calls = place_waiting(allocation, &mut frame.size);
    place_spills(f, allocation, &mut frame.homes, &mut frame.size);
    frame.size = aligned_for_calls(frame.size);
}

pub fn set(x86: &mut X86) {
    let slot = x86.address(CANARY);
    x86.ins(Mnemonic::Mov, I64, [AX, SECRET]);
    x86.ins(Mnemonic::Mov, I64, [slot, AX]);
}

pub fn check(x86: &mut X86, alarm: GlobalId) {
    let slot = x86.address(CANARY);
    let intact = x86.new_label();
    x86.ins(Mnemonic::Mov, I64, [AX, slot]);
    x86.ins(Mnemonic::Sub, I64, [AX, SECRET]);
    x86.jump_if(Flags::Equal, intact);
    x86.ins(Mnemonic::Call, I64, [Loc::Function(alarm)]);
    x86.label(intact);
}
