//! What the toolbox adds to `gen_x86`: passes on its instructions, and the way on to bytes.
//!
//!     instructions --encode--> bytes --object--> sections --elf--> a.o
//!                                                      --link-> a program, to be run at once

pub mod allocators;
pub mod aside;
pub mod blob;
pub mod canary;
pub mod debug;
pub mod dispatch;
pub mod elf;
pub mod encode;
pub mod extra;
pub mod frames;
pub mod fuse;
pub mod handover;
pub mod landings;
mod lanes;
pub mod link;
pub mod object;
mod packed;
pub mod peephole;
pub mod preludes;
pub mod probes;
mod put;
pub mod relocation;
mod spans;
pub mod tables;
pub mod unwind;
pub mod vectorise;
