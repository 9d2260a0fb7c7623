//! Unfolding: inlines a small recursive function into itself.
//!
//!     if n == 0 return            if n == 0 return
//!     call walk(n - 1)            if n - 1 == 0 goto L
//!     ...                         call walk(n - 2)
//!                                 ...
//!                                 L: ...
//!
//! In a tree of calls most are leaves, which do nothing but return. Now each call does several
//! levels, and most leaves cost only their test.

use super::splice::splice_all;
use super::tail::own_calls;
use crate::ast::Ast;
use crate::ir::Function;

/// The most instructions that the function may grow to.
const LONGEST: usize = 120;
const MOST_COPIES: usize = 2;

pub fn unfold(f: &mut Function, ast: &Ast) {
    if 2 * f.insts.len() > LONGEST || own_calls(f, ast).is_empty() {
        return;
    }
    let original = f.clone();
    for _ in 0..MOST_COPIES {
        let calls = own_calls(f, ast);
        if f.insts.len() + calls.len() * original.insts.len() > LONGEST {
            return;
        }
        splice_all(f, calls.into_iter().map(|at| (at, &original)).collect());
    }
}
