//! Machines other than the x86: the interpreter, the stack machine and the risc machine.

pub mod risc;
pub mod run;
pub mod stack;
