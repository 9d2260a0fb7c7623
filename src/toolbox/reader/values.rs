//! The arguments that give a lab its inputs. The last for a name or a cell counts.
//!
//!     n=3         a variable
//!     a[8]=5      a cell of an array
//!     a=7,8,9     a[0], a[4] and a[8]

use super::arrays::CELLS;
use super::words::{is_name, is_name_part};
use crate::toolbox::base::message::complaint;
use std::collections::BTreeMap;

/// How far apart the offsets of a list are: the bytes of an `int`.
const STRIDE: usize = 4;

#[derive(Default)]
pub struct Values<'a> {
    pub numbers: BTreeMap<&'a str, i32>,
    /// By array and offset.
    pub cells: BTreeMap<(&'a str, i32), i32>,
}

impl<'a> Values<'a> {
    pub fn parse(arguments: &'a [String]) -> Result<Values<'a>, String> {
        let mut values = Values::default();
        for text in arguments {
            if values.add(text).is_none() {
                let forms = "NAME=INT, as in a=3; or for an array, a[4]=3 or a=1,2,3";
                return Err(complaint(format!("'{text}' is not an input: write {forms}")));
            }
        }
        Ok(values)
    }

    fn add(&mut self, text: &'a str) -> Option<()> {
        let (mut name, list) = text.split_once('=')?;
        let mut first = None;
        if let Some((array, offset)) = name.split_once('[') {
            name = array;
            first = Some(offset.strip_suffix(']')?.parse().ok()?);
        }
        if !is_name(name) || !name.chars().all(is_name_part) {
            return None;
        }
        if first.is_none() && !list.contains(',') {
            self.numbers.insert(name, list.parse().ok()?);
            return Some(());
        }
        let mut offsets = (first.unwrap_or(0)..CELLS).step_by(STRIDE);
        for value in list.split(',') {
            let offset = offsets.next().filter(|&offset| offset >= 0)?;
            self.cells.insert((name, offset), value.parse().ok()?);
        }
        Some(())
    }

    /// Refuses a number for an array, and cells for a variable.
    pub fn check_kinds(&self, variables: &[String], arrays: &[String]) -> Result<(), String> {
        if let Some(name) = arrays.iter().find(|name| self.numbers.contains_key(name.as_str())) {
            return Err(complaint(format!(
                "'{name}' is an array: write {name}[0]=3 or {name}=1,2"
            )));
        }
        match variables.iter().find(|name| self.cells_of(name).next().is_some()) {
            Some(name) => Err(complaint(format!("'{name}' is not an array: write {name}=3"))),
            None => Ok(()),
        }
    }

    /// The offsets and values that were given for an array.
    pub fn cells_of(&self, array: &'a str) -> impl Iterator<Item = (i32, i32)> {
        let cells = self.cells.range((array, 0)..(array, CELLS));
        cells.map(|(&(_, offset), &value)| (offset, value))
    }
}
