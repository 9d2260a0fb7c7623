//! Ways to run a program: the interpreter, the stack machine, the risc machine and the x86 itself.

pub mod compare;
pub mod cpu;
pub mod native;
pub mod process;
pub mod risc;
pub mod run;
pub mod stack;
