//! The rest of `stdlib.h`: sorting, searching and a little arithmetic.
//!
//!     qsort(a, 3, 4, compare)        runs the program's `compare` on &a[1] and &a[2], ...

use super::{Controlling, Family, call_back};
use crate::abi::{RAX, RDX};
use crate::arith::{BinOp, Width};
use crate::ast::GlobalId;
use crate::toolbox::machines::process::Processor;
use crate::toolbox::machines::process::{
    Process, numbers::binary, numbers::overflow, object::Kind, stop::Result,
};

pub const FUNCTIONS: Family = &[
    ("abs", |m| abs(m, Width::I32)),
    ("labs llabs imaxabs", |m| abs(m, Width::I64)),
    ("div", div),
    ("ldiv lldiv", ldiv),
];

pub const CONTROLLING: Family<Controlling> = &[("qsort", qsort), ("bsearch", bsearch)];

/// The most negative number has no positive twin.
fn abs(m: &mut Process, width: Width) -> Result<i64> {
    let number = m.integer(0, width);
    if number >= 0 {
        return Ok(number);
    }
    if !m.wraps
        && let Some(finding) = overflow(BinOp::Sub, width, 0, number)
    {
        m.warn(finding);
    }
    Ok(width.extend(number.wrapping_neg(), true))
}

/// A struct of two `int`s is returned in one register, with the first in its lower half.
fn div(m: &mut Process) -> Result<i64> {
    let quotient = divide(m, BinOp::Div, Width::I32)?;
    let remainder = divide(m, BinOp::Rem, Width::I32)?;
    Ok((remainder << 32) | i64::from(quotient as u32))
}

/// A struct of two `long`s is returned in rax and rdx.
fn ldiv(m: &mut Process) -> Result<i64> {
    let quotient = divide(m, BinOp::Div, Width::I64)?;
    let remainder = divide(m, BinOp::Rem, Width::I64)?;
    m.places[RDX.0 as usize] = remainder.into();
    Ok(quotient)
}

fn divide(m: &Process, op: BinOp, width: Width) -> Result<i64> {
    Ok(binary(op, width, m.integer(0, width) as u128, m.integer(1, width) as u128)? as i64)
}

/// Sorts the elements' addresses, and moves the elements themselves only at the end.
fn qsort(cpu: &mut dyn Processor) -> Result<i64> {
    let m = cpu.process();
    let first = m.word(0);
    let count = m.size(1);
    let size = m.size(2);
    let compare = m.function_at(m.word(3))?;
    let bytes = count.saturating_mul(size);
    m.memory.allow_write(first, bytes)?;
    let addresses: Vec<i64> = (first..first + bytes as i64).step_by(size.max(1)).collect();
    let order = merge_sort(cpu, compare, &addresses)?;
    let m = cpu.process();
    let sorted = m.memory.allocate(Kind::Local, b"", bytes as u64)?;
    for (to, from) in (sorted..).step_by(size.max(1)).zip(order) {
        m.memory.copy(to, from, size)?;
    }
    m.memory.copy(first, sorted, bytes)?;
    m.memory.release(sorted);
    Ok(0)
}

/// What the program's function says of two elements.
fn order(cpu: &mut dyn Processor, compare: GlobalId, a: i64, b: i64) -> Result<i32> {
    call_back(cpu, compare, &[a, b])?;
    Ok(cpu.process().places[RAX.0 as usize].within(Width::I32).require("the order")? as i32)
}

/// Rust's own sort may panic if the program's comparison contradicts itself.
fn merge_sort(cpu: &mut dyn Processor, compare: GlobalId, items: &[i64]) -> Result<Vec<i64>> {
    if items.len() < 2 {
        return Ok(items.into());
    }
    let (left, right) = items.split_at(items.len() / 2);
    let left = merge_sort(cpu, compare, left)?;
    let right = merge_sort(cpu, compare, right)?;
    let mut merged = Vec::new();
    let mut next_left = 0;
    let mut next_right = 0;
    while next_left < left.len() && next_right < right.len() {
        if order(cpu, compare, left[next_left], right[next_right])? <= 0 {
            merged.push(left[next_left]);
            next_left += 1;
        } else {
            merged.push(right[next_right]);
            next_right += 1;
        }
    }
    merged.extend(&left[next_left..]);
    merged.extend(&right[next_right..]);
    Ok(merged)
}

fn bsearch(cpu: &mut dyn Processor) -> Result<i64> {
    let m = cpu.process();
    let key = m.word(0);
    let first = m.word(1);
    let size = m.word(3);
    let compare = m.function_at(m.word(4))?;
    let mut low = 0;
    let mut high = m.word(2);
    while low < high {
        let middle = low.midpoint(high);
        let element = first.wrapping_add(middle.wrapping_mul(size));
        match order(cpu, compare, key, element)? {
            0 => return Ok(element),
            ..0 => high = middle,
            1.. => low = middle + 1,
        }
    }
    Ok(0)
}
