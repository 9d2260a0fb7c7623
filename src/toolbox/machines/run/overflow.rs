//! Arithmetic that C leaves undefined and minic does not. It gets a warning, once for each place,
//! and the program goes on as the compiled one would.
//!
//!     warning: signed overflow: 2147483647 + 1 does not fit in 32 bits, and wraps to -2147483648

use super::machine::Machine;
use super::stop::{Finding, describe};
use crate::arith::{BinOp, Width};
use crate::toolbox::base::message::say;

const OVERFLOW_HELP: &str = "use a wider type, or an unsigned one if the number is meant to wrap";

impl Machine<'_> {
    /// Looks at the operands of the running instruction. A negation counts as `0 - rhs`.
    pub fn watch_arithmetic(&mut self, op: BinOp, width: Width, lhs: i64, rhs: i64) {
        let site = self.here();
        let Some(marks) = self.frame().code.marks else { return };
        if width.is_float() || self.warned.contains_key(&site) {
            return;
        }
        let lhs = width.extend(lhs, true);
        let rhs = width.extend(rhs, true);
        let finding = match op {
            BinOp::Shl | BinOp::Shr | BinOp::UShr => far_shift(width, rhs),
            _ if !self.wraps && marks.is_signed(site.pos, op, width) => {
                overflow(op, width, lhs, rhs)
            }
            _ => None,
        };
        if let Some(finding) = finding {
            self.warn(finding);
        }
    }

    /// Says what is wrong with the running instruction, unless its place has had a warning.
    /// Optimised code gets none.
    pub fn warn(&mut self, finding: Finding) {
        if !self.memory.is_watched || self.warned.insert(self.here(), ()).is_some() {
            return;
        }
        _ = self.flush_all();
        say(describe(self.programs, "warning", finding, &self.calls()));
    }
}

pub fn overflow(op: BinOp, width: Width, lhs: i64, rhs: i64) -> Option<Finding> {
    let a = i128::from(lhs);
    let b = i128::from(rhs);
    let (sign, exact) = match op {
        BinOp::Add => ('+', a + b),
        BinOp::Sub => ('-', a - b),
        _ => ('*', a * b),
    };
    let wrapped = width.extend(exact as i64, true);
    if exact == wrapped.into() {
        return None;
    }
    let bits = width.bits();
    let message = format!(
        "signed overflow: {a} {sign} {b} does not fit in {bits} bits, and wraps to {wrapped}"
    );
    Some(Finding::from(message).help(OVERFLOW_HELP))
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
