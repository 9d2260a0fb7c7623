//! Draws a function's frame as it lies in memory, with the high addresses on top.
//!
//!     [rbp+8]  | 8 bytes | the return address
//!     [rbp+0]  | 8 bytes | the caller's rbp
//!     [rbp-8]  | 8 bytes | spilled t.1
//!     [rbp-16] | 8 bytes | padding  <- rsp

use super::alloc::column;
use super::study::Study;
use super::verdict::place;
use crate::abi::{Place, RBP};
use crate::alloc_regs::Home;
use crate::arith::Width;
use crate::frame::stacked;
use crate::ir::{Base, Op, Reg};
use crate::machine::Loc;
use std::collections::BTreeMap;

/// What lies in each stretch of the frame, by the stretch's offset from rbp and its size.
#[derive(Default)]
pub struct Rooms(pub BTreeMap<(i64, i64), Vec<Tenant>>);

pub struct Tenant {
    /// What kind of thing it is, or all that there is to say of it.
    pub role: String,
    /// A value's name, and what the IR knows it by.
    pub value: Option<(String, Base)>,
}

impl Tenant {
    fn value(role: &str, name: &str, base: Base) -> Tenant {
        Tenant { role: role.into(), value: Some((name.into(), base)) }
    }

    pub fn words(&self) -> String {
        match &self.value {
            Some((name, _)) => format!("{} {name}", self.role),
            None => self.role.clone(),
        }
    }
}

impl<T: Into<String>> From<T> for Tenant {
    fn from(role: T) -> Tenant {
        Tenant { role: role.into(), value: None }
    }
}

impl Rooms {
    pub fn of(study: &Study) -> Rooms {
        let mut rooms = Rooms::default();
        add_callers_part(study, &mut rooms);
        add_own_part(study, &mut rooms);
        rooms
    }

    /// Things that are never alive together may have the same room.
    fn add(&mut self, loc: Loc, size: u64, tenant: Tenant) {
        if let Loc::Mem { offset, .. } = loc {
            self.0.entry((offset.into(), size as i64)).or_default().push(tenant);
        }
    }

    /// Fills the gaps from `bottom` up to rbp.
    fn pad(&mut self, mut bottom: i64) {
        let taken: Vec<(i64, i64)> = self.0.keys().copied().collect();
        for (offset, size) in taken {
            if bottom < offset && offset <= 0 {
                self.0.insert((bottom, offset - bottom), vec!["padding".into()]);
            }
            bottom = bottom.max(offset + size);
        }
    }
}

/// No line names more than `most` tenants.
pub fn drawing(study: &Study, most: usize) -> Vec<String> {
    if study.frame.is_empty {
        return vec!["nothing is kept on the stack".into()];
    }
    let mut rooms = Rooms::of(study);
    rooms.pad(-i64::from(study.frame.size));
    let address = |offset: i64| place(Loc::at(RBP, offset as i32));
    let address_width = column(rooms.0.keys().map(|&(offset, _)| address(offset).len()));
    let size_width = column(rooms.0.keys().map(|(_, size)| size.to_string().len()));
    let mut lines = Vec::new();
    for (&(offset, size), tenants) in rooms.0.iter().rev() {
        let mut text = tenants.iter().take(most).map(Tenant::words).collect::<Vec<_>>().join(", ");
        if tenants.len() > most {
            text += &format!(", ... {} more", tenants.len() - most);
        }
        let address = address(offset);
        lines.push(format!("{address:address_width$} | {size:size_width$} bytes | {text}"));
    }
    if let Some(lowest) = lines.last_mut() {
        *lowest += "  <- rsp";
    }
    lines
}

/// What the call left, and the registers that are to be given back as they were.
fn add_callers_part(study: &Study, rooms: &mut Rooms) {
    // A lab has no caller.
    if study.program.lab_of(&study.f).is_none() {
        for inst in &study.f.insts {
            if let Op::Param { dst, place: Place::Stack(offset) } = inst.op {
                let tenant =
                    Tenant::value("the argument", &study.names[dst.index()], Base::Reg(dst));
                rooms.add(stacked(offset), inst.width.bytes().max(8), tenant);
            }
        }
    }
    rooms.add(Loc::at(RBP, 8), 8, "the return address".into());
    rooms.add(Loc::at(RBP, 0), 8, "the caller's rbp".into());
    for (count, register) in (1..).zip(&study.frame.saved) {
        let tenant = format!("the caller's {}", register.name(Width::I64));
        rooms.add(Loc::at(RBP, -8 * count), 8, tenant.into());
    }
}

fn add_own_part(study: &Study, rooms: &mut Rooms) {
    let frame = &study.frame;
    let mut waiting = Vec::new();
    for call in 0..study.allocation.calls.len() {
        for &(register, word) in &frame.around_calls[call] {
            if !waiting.contains(&register) {
                waiting.push(register);
                rooms.add(word, 8, format!("{} during a call", place(register)).into());
            }
        }
    }
    for &reg in &study.values {
        if study.allocation.homes[reg] == Home::Spilled {
            let ty = study.f.regs[reg].ty;
            let tenant = Tenant::value("spilled", &study.names[reg], Base::Reg(Reg(reg as u32)));
            rooms.add(frame.homes[reg], ty.width().bytes().max(8), tenant);
        }
    }
    for (index, slot) in study.f.slots.iter().enumerate() {
        let tenant =
            Tenant::value("slot", study.naming.slot(index as u32), Base::Slot(index as u32));
        rooms.add(frame.slots[index], slot.size, tenant);
    }
}
