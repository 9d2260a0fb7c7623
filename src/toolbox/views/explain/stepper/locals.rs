//! Names the pieces of a frame of minic's own, down to each element and member.
//!
//!     struct { int x; char tag; } p[2];        p[0].x  p[0].tag  p[1].x  p[1].tag

use super::{registers::type_to_show, stack::Piece};
use crate::ir::{Base, Inst};
use crate::toolbox::ir::program::Program;
use crate::toolbox::views::frame::{Rooms, Tenant};
use crate::toolbox::views::study::Study;
use crate::types::Type;
use std::ops::Range;

/// Of a larger variable, only the start is shown.
const MOST_PIECES: usize = 64;

/// Each with its offset from rbp, when the function has come to the instruction `at` of its IR.
pub fn pieces(study: &Study, at: usize) -> Vec<(i64, Piece)> {
    let rooms = Rooms::of(study).0;
    let mut claims = Vec::new();
    for (&(offset, size), tenants) in &rooms {
        claims.extend(tenants.iter().map(|tenant| (offset..offset + size, tenant)));
    }
    // Things that are never alive together may share a room. It goes to the last to be mentioned.
    claims.sort_by_cached_key(|(_, tenant)| since_mention(&study.f.insts[..=at], tenant));
    let mut taken: Vec<Range<i64>> = Vec::new();
    let mut all = Vec::new();
    for (room, tenant) in claims {
        if taken.iter().all(|other| other.end <= room.start || room.end <= other.start) {
            all.extend(cut_up(study, room.clone(), tenant));
            taken.push(room);
        }
    }
    all
}

fn since_mention(insts: &[Inst], tenant: &Tenant) -> usize {
    let Some((_, base)) = tenant.value else { return usize::MAX };
    let mentions = |inst: &Inst| {
        inst.op.def().map(Base::Reg) == Some(base)
            || inst.op.address().is_some_and(|it| it.base == base)
    };
    insts.iter().rev().position(mentions).unwrap_or(usize::MAX)
}

fn cut_up(study: &Study, room: Range<i64>, tenant: &Tenant) -> Vec<(i64, Piece)> {
    let mut found = Vec::new();
    let Some((name, Base::Slot(slot))) = &tenant.value else {
        let ty = match tenant.value {
            Some((_, Base::Reg(reg))) => type_to_show(study, reg.index()),
            _ => None,
        };
        return vec![(room.start, Piece { name: tenant.words(), size: 8, ty })];
    };
    split(study.program, room.start, name.clone(), study.f.slots[*slot as usize].ty, &mut found);
    if found.len() > MOST_PIECES {
        let rest = found[MOST_PIECES].0;
        found.truncate(MOST_PIECES);
        let name = format!("\u{2026} the rest of {name}");
        found.push((rest, Piece { name, size: (room.end - rest).max(1) as u64, ty: None }));
    }
    found
}

fn split(program: &Program, offset: i64, name: String, ty: Type, out: &mut Vec<(i64, Piece)>) {
    let types = &program.ast.types;
    let size = types.size(ty).unwrap_or(0);
    if out.len() > MOST_PIECES || size == 0 {
        return;
    }
    // What is aligned more than the frame lies somewhere within its room.
    let is_in_place = types.align(ty) <= 16;
    if let Some(element) = types.element(ty).filter(|_| is_in_place) {
        let stride = types.size(element).unwrap_or(size);
        for index in (0..size / stride).take(MOST_PIECES + 1) {
            let at = offset + (index * stride) as i64;
            split(program, at, format!("{name}[{index}]"), element, out);
        }
    } else if let Some(record) = types.record(ty)
        && is_in_place
        && !types.is_union(ty)
        && record.members.iter().all(|member| member.bits.is_none())
    {
        for member in &record.members {
            let name = format!("{name}.{}", program.unit.names.text(member.name));
            split(program, offset + member.offset as i64, name, member.ty, out);
        }
    } else {
        let ty = Some(ty).filter(|&ty| types.is_scalar(ty) && size <= 8);
        out.push((offset, Piece { name, size: 1 << size.min(8).ilog2(), ty }));
    }
}
