//! `--target risc`: a load/store machine with four registers, as courses use to teach code
//! generation. Variables live in memory.
//!
//!     x = y + z           load r1, y
//!                         load r2, z
//!                         add r1, r1, r2
//!                         store x, r1
//!
//! `lower` picks the instructions, for a machine with any number of registers. `assign` makes do
//! with four.

mod assign;
mod lower;
mod peephole;

use crate::ir::{Function, Label, Reg};
use crate::toolbox::base::message::complaint;
use crate::toolbox::ir::program::Program;
use crate::toolbox::ir::tac::naming::Naming;
use crate::toolbox::reader::risc::REGISTERS;
use crate::toolbox::reader::values::Values;
use crate::toolbox::report;

/// What one instruction computed or loaded. Each is written once, and is dead by the next label.
type Value = usize;

enum Code {
    /// From a name in memory, or a constant.
    Load(Value, String),
    Store(String, Value),
    Compute(&'static str, Value, [Value; 2]),
    /// Gives 1 if the branch with this name would be taken, and else 0.
    Test(&'static str, Value, [Value; 2]),
    Branch(&'static str, [Value; 2], String),
    Jump(String),
    Label(String),
}

impl Code {
    fn reads(&self) -> &[Value] {
        match self {
            Code::Store(_, value) => std::slice::from_ref(value),
            Code::Compute(.., both) | Code::Test(.., both) | Code::Branch(_, both, _) => both,
            Code::Load(..) | Code::Jump(_) | Code::Label(_) => &[],
        }
    }

    fn reads_mut(&mut self) -> &mut [Value] {
        match self {
            Code::Store(_, value) => std::slice::from_mut(value),
            Code::Compute(.., both) | Code::Test(.., both) | Code::Branch(_, both, _) => both,
            Code::Load(..) | Code::Jump(_) | Code::Label(_) => &mut [],
        }
    }
}

/// `inputs` are arguments such as `a=3`, `is_tidied` asks for the peephole, and `limit` for fewer
/// registers than there are.
pub fn compile(
    program: &Program,
    inputs: &[String],
    is_tidied: bool,
    limit: Option<usize>,
) -> Result<String, String> {
    let registers = limit.unwrap_or(REGISTERS.len());
    if !(2..=REGISTERS.len()).contains(&registers) {
        return Err(complaint(
            "for risc, '--regs' takes 2, 3 or 4: 'add' needs two, and it has four",
        ));
    }
    let f = only_function(program)?;
    let naming = &Naming::new(program, f);
    let own = &own_prefix(f, naming);
    let code = lower::lower(program, f, naming, own);
    let mut code = code.map_err(|error| report::error(&program.unit, &error))?;
    let values = code.len();
    if is_tidied {
        peephole::tidy(&mut code);
    }
    let mut text = String::new();
    let inputs = Values::parse(inputs)?;
    if !inputs.cells.is_empty() {
        return Err(complaint("the risc target has no arrays"));
    }
    for (name, value) in inputs.numbers {
        text += &format!("load r1, {value}\nstore {name}, r1\n");
    }
    Ok(text + &assign::assign(&code, values, own, registers))
}

/// The lab, or else the one function that there is.
fn only_function(program: &Program) -> Result<&Function, String> {
    if let Some(lab) = program.functions.iter().find(|f| program.lab_of(f).is_some()) {
        return Ok(lab);
    }
    match program.shown(None)?[..] {
        [only] => Ok(only),
        _ => Err(complaint("the risc target has no calls, so it takes one function")),
    }
}

/// Underscores that start none of the function's names, so that names made with them are new.
fn own_prefix(f: &Function, naming: &Naming) -> String {
    let regs = (0..f.regs.len() as u32).map(|reg| naming.reg(Reg(reg)));
    let labels = (0..f.labels).map(|label| naming.label(Label(label)));
    let underscores = |name: &str| name.len() - name.trim_start_matches('_').len();
    "_".repeat(1 + regs.chain(labels).map(underscores).max().unwrap_or(0))
}
