//! ELF, the format of Linux's objects, programs and libraries.
//!
//! The names in capitals are those of the specification, and of `<elf.h>`.

pub mod records;
pub mod relocatable;
pub mod shared;
mod symbols;
#[cfg(test)]
mod tests;
