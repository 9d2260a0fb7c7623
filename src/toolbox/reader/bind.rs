//! Makes a lab into a whole program: its inputs get values, and its exits print the variables.
//!
//!     PARAM a                 a = 3                  from the argument a=3
//!     x = a + 1               x = a + 1
//!     ARG x                   call printf("x = %d\n", x)
//!     RETURN                  return 0
//!
//! This comes after the passes, which therefore do not get to know the inputs.

use super::harness::Harness;
use super::values::Values;
use crate::ir::{Function, Op, Operand};
use crate::names::Names;
use crate::toolbox::base::message::{complaint, say};
use crate::toolbox::ir::program::Program;
use crate::toolbox::ir::runs::leading_params;
use crate::toolbox::ir::tac::lab::Lab;
use std::collections::HashMap;

/// `is_listing` says that the code will only be read, so that an input may be left out.
pub fn bind(program: &mut Program, arguments: &[String], is_listing: bool) -> Result<(), String> {
    let Program { unit, ast, functions, lab, .. } = program;
    let Some(lab) = lab.take() else {
        if let Some(stray) = arguments.first() {
            return Err(complaint(format!("'{stray}': only code outside a function has inputs")));
        }
        return Ok(());
    };
    let f = functions.iter_mut().find(|f| f.global == lab.global).expect("main is never dropped");
    let values = Values::parse(arguments)?;
    require_inputs(&lab, f, &unit.names, &values, is_listing)?;
    let insts = std::mem::take(&mut f.insts);
    let entry = leading_params(&insts).len();
    let pos = insts[0].pos;
    let mut out = Harness { ast, f, unit, pos, known: HashMap::new() };
    values.check_kinds(&out.names(&lab.variables), &out.names(&lab.arrays))?;
    for &array in &lab.arrays {
        out.create_array(array, &values);
    }
    for (at, mut inst) in insts.into_iter().enumerate() {
        out.pos = inst.pos;
        match &mut inst.op {
            Op::Param { dst, .. } if at < entry && lab.arrays.contains(dst) => continue,
            &mut Op::Param { dst, .. } if at < entry => {
                let value = values.numbers.get(&*out.name(dst)).copied().unwrap_or(0);
                inst.op = Op::Imm { dst, value: value.into() };
            }
            Op::Load { addr, .. } | Op::Store { addr, .. } => {
                if let Some(array) = lab.array_at(*addr) {
                    *addr = out.checked(array, *addr)?;
                }
            }
            Op::Return(result) => {
                out.f.insts.truncate(out.f.insts.len() - lab.results.len());
                out.print_all(&lab, *result)?;
                result.get_or_insert(Operand::Imm(0));
            }
            _ => {}
        }
        out.f.insts.push(inst);
    }
    Ok(())
}

fn require_inputs(
    lab: &Lab,
    f: &Function,
    names: &Names,
    values: &Values,
    is_listing: bool,
) -> Result<(), String> {
    let inputs = lab.inputs.iter().map(|reg| names.text(f.regs[reg.index()].name));
    let missing: Vec<_> = inputs.filter(|name| !values.numbers.contains_key(&**name)).collect();
    let Some(first) = missing.first() else { return Ok(()) };
    let all = missing.join("', '");
    let message = format!("no value for the input '{all}'");
    let advice = format!("add an argument such as {first}=3");
    // Who asks for assembly wants to read the code, which is the same whatever the inputs are.
    if is_listing {
        say(format!("minic: note: {message}, so 0 is used; {advice}"));
        return Ok(());
    }
    Err(complaint(format!("{message}; {advice}")))
}
