//! The temporaries of a lab that count as variables, because the lab was cut out of something.
//!
//!     t2 = t1 * 4         nothing writes t1, so it is an input
//!     t3 = t2 + 8         nothing reads t3, and the code does nothing else, so it is the result

use super::body::{Body, is_numbered};
use super::lab::is_temporary;
use crate::ir::{Op, Reg};
use crate::names::Names;

/// Such temporaries. Each gets its name, which `t.1` did not have.
pub fn promoted(body: &mut Body, names: &mut Names) -> Vec<Reg> {
    let mut is_written = vec![false; body.f.regs.len()];
    // Whether the text reads it below its last write.
    let mut is_used = is_written.clone();
    let mut has_effect = false;
    for inst in &body.f.insts {
        inst.op.uses(|reg| is_used[reg.index()] = true);
        if let Some(reg) = inst.op.def() {
            is_written[reg.index()] = true;
            is_used[reg.index()] = false;
            has_effect |= !is_temporary(&body.f.regs[reg.index()], names);
        }
        has_effect |= matches!(
            inst.op,
            Op::Store { .. } | Op::Copy { .. } | Op::Call { .. } | Op::Return(Some(_))
        );
    }
    let mut temporaries = body.spellings();
    temporaries.retain(|(_, name)| is_numbered(name, "t") || is_numbered(name, "t."));
    let has_unused = temporaries.iter().any(|(reg, _)| !is_used[reg.index()]);
    let mut promoted = Vec::new();
    for (reg, name) in temporaries {
        // In a loop all may be read again, and then all are results.
        let is_result = !has_effect && (!is_used[reg.index()] || !has_unused);
        if is_result || !is_written[reg.index()] {
            body.f.regs[reg.index()].name = names.intern(name.as_bytes());
            promoted.push(reg);
        }
    }
    promoted
}
