//! Names the pieces of a frame of minic's own, down to each element and member.
//!
//!     struct { int x; char tag; } p[2];        p[0].x  p[0].tag  p[1].x  p[1].tag

use super::stack::Piece;
use crate::toolbox::ir::program::Program;
use crate::toolbox::views::frame::{Rooms, Tenant};
use crate::toolbox::views::study::Study;
use crate::types::Type;

/// Of a larger variable, only the start is named.
const MOST_PIECES: usize = 32;

/// Each with its offset from rbp.
pub fn pieces(study: &Study) -> Vec<(i64, Piece)> {
    let mut all = Vec::new();
    let rooms = Rooms::of(study).0;
    let mut end = i64::MIN;
    for (&(offset, size), tenants) in &rooms {
        // Variables that are never alive together may overlap. Then neither's type is trusted.
        let next = rooms.range((offset, size + 1)..).next();
        let is_shared = offset < end || next.is_some_and(|(&(other, _), _)| other < offset + size);
        end = end.max(offset + size);
        let mut found = Vec::new();
        match &tenants[..] {
            [Tenant { value: Some((name, ty)), role }] if !is_shared && role == "slot" => {
                split(study.program, offset, name.clone(), *ty, &mut found);
            }
            [tenant @ Tenant { value: Some((_, ty)), .. }] if !is_shared && size == 8 => {
                found.push((offset, Piece { name: tenant.words(), size: 8, ty: Some(*ty) }));
            }
            _ => {
                let name = tenants.iter().map(Tenant::words).collect::<Vec<_>>().join(", or ");
                found.push((offset, Piece { name, size: 1 << size.clamp(1, 8).ilog2(), ty: None }));
            }
        }
        all.extend(found);
    }
    all
}

fn split(program: &Program, offset: i64, name: String, ty: Type, out: &mut Vec<(i64, Piece)>) {
    let types = &program.ast.types;
    let size = types.size(ty).unwrap_or(0);
    if out.len() >= MOST_PIECES || size == 0 {
        return;
    }
    // What is aligned more than the frame lies somewhere within its room.
    let is_in_place = types.align(ty) <= 16;
    if let Some(element) = types.element(ty).filter(|_| is_in_place) {
        let stride = types.size(element).unwrap_or(size);
        for index in (0..size / stride).take(MOST_PIECES) {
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
