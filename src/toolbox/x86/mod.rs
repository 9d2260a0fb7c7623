//! What the toolbox adds to `gen_x86`.

pub mod canary;
pub mod debug;
pub mod extra;
pub mod fuse;
pub mod landings;
pub mod peephole;
pub mod probes;
pub mod tables;
pub mod unwind;

#[cfg(test)]
pub mod blob;
#[cfg(test)]
pub mod elf;
#[cfg(test)]
pub mod encode;
#[cfg(test)]
pub mod frames;
#[cfg(test)]
pub mod link;
#[cfg(test)]
pub mod object;
#[cfg(test)]
mod put;
#[cfg(test)]
pub mod relocation;
