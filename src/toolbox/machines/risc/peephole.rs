//! Drops the loads and stores that change nothing.
//!
//!     load v0, x              load v0, x
//!     store x, v0             add v2, v0, v0          x holds v0 already
//!     load v1, x                                      and so does a register
//!     add v2, v0, v1
//!
//! This runs before values have registers, so it does not matter which register a value is in.

use super::{Code, Value};
use std::collections::HashMap;

pub fn tidy(code: &mut Vec<Code>) {
    // For each value, the earlier one that stands in for it, or else itself.
    let mut same: Vec<Value> = (0..code.len()).collect();
    // The value that each name, or constant, is known to stand for.
    let mut known: HashMap<String, Value> = HashMap::new();
    for mut each in std::mem::take(code) {
        for value in each.reads_mut() {
            *value = same[*value];
        }
        match &each {
            Code::Load(value, name) => {
                if let Some(&earlier) = known.get(name) {
                    same[*value] = earlier;
                    continue;
                }
                known.insert(name.clone(), *value);
            }
            Code::Store(name, value) => {
                if known.get(name) == Some(value) {
                    continue;
                }
                known.insert(name.clone(), *value);
            }
            // Other paths come in here, with other things in the registers.
            Code::Label(_) => known = HashMap::new(),
            _ => {}
        }
        code.push(each);
    }
}
