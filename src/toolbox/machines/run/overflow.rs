//! Arithmetic that C leaves undefined and minic does not. It gets a warning, once for each place,
//! and the program goes on as the compiled one would.
//!
//!     warning: signed overflow: 2147483647 + 1 does not fit in 32 bits, and wraps to -2147483648

use super::machine::Machine;
use crate::arith::{BinOp, Width};
use crate::toolbox::machines::process::numbers::overflow;
use crate::toolbox::machines::process::stop::Finding;
use crate::toolbox::machines::process::warn;

impl Machine<'_> {
    /// Looks at the operands of the running instruction. A negation counts as `0 - rhs`.
    pub fn watch_arithmetic(&mut self, op: BinOp, width: Width, lhs: i64, rhs: i64) {
        let site = self.here();
        let Some(marks) = self.frame().code.marks else { return };
        if width.is_float() || self.process.warned.contains_key(&site) {
            return;
        }
        let lhs = width.extend(lhs, true);
        let rhs = width.extend(rhs, true);
        let finding = match op {
            BinOp::Shl | BinOp::Shr | BinOp::UShr => far_shift(width, rhs),
            _ if !self.process.wraps && marks.is_signed(site.pos, op, width) => {
                overflow(op, width, lhs, rhs)
            }
            _ => None,
        };
        if let Some(finding) = finding {
            warn(self, site, finding);
        }
    }
}

fn far_shift(width: Width, count: i64) -> Option<Finding> {
    let bits = i64::from(width.bits());
    if (0..bits).contains(&count) {
        return None;
    }
    let taken = count.rem_euclid(bits);
    let range = format!("a value of {bits} bits can be shifted by 0 to {}", bits - 1);
    Some(format!("shift too far: {range}, so {count} is taken as {taken}").into())
}
