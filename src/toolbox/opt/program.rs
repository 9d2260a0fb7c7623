//! Runs the passes on a whole input, which may be a lab.

use super::{Pass, Watcher};
use crate::ir::Function;
use crate::toolbox::ir::program::Program;
use crate::toolbox::ir::tac::settle::settle;

/// Before each `dce` a lab's exits read the variables again, so that an assignment which is still
/// right stays where it was written.
pub fn optimize(program: &mut Program, passes: &[&Pass], mut watcher: Option<Watcher>) {
    let Program { functions, ast, lab, .. } = program;
    let Some(lab) = lab else {
        return super::optimize(functions, ast, passes, watcher);
    };
    let settle_if_lab = |f: &mut Function| {
        if f.global == lab.global {
            settle(lab, f);
        }
    };
    for stretch in passes.chunk_by(|_, next| !next.removes_unread_values()) {
        if let Some(watch) = &mut watcher {
            let mut watch_settled = |pass: &'static str, f: &Function| {
                let mut f = f.clone();
                settle_if_lab(&mut f);
                watch(pass, &f);
            };
            super::optimize(functions, ast, stretch, Some(&mut watch_settled));
        } else {
            super::optimize(functions, ast, stretch, None);
        }
        for f in functions.iter_mut() {
            settle_if_lab(f);
        }
    }
}
