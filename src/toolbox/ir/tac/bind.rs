//! Makes a lab into a whole program: its inputs get values, and its exits print the variables.
//!
//!     PARAM a                 a = 3                  from the argument a=3
//!     x = a + 1               x = a + 1
//!     ARG x                   call printf("x = %d\n", x)
//!     RETURN                  return 0
//!
//! This comes after the passes, which therefore do not get to know the inputs.

use super::lab::Lab;
use super::symbols::function_type;
use super::words::{is_name, is_name_part};
use crate::abi::{Place, RDI, RSI};
use crate::arith::Width::{I32, I64};
use crate::ast::{Ast, GlobalId};
use crate::globals::{Global, State};
use crate::ir::{Address, Base, Callee, Function, Inst, Op, Operand, Reg};
use crate::names::Names;
use crate::source::Pos;
use crate::toolbox::base::message::{complaint, say};
use crate::toolbox::ir::program::Program;
use crate::toolbox::ir::runs::leading_params;
use crate::types::{Length, Shape, Type};
use std::collections::{BTreeMap, HashMap};

/// `is_listing` says that the code will only be read, so that an input may be left out.
pub fn bind(program: &mut Program, arguments: &[String], is_listing: bool) -> Result<(), String> {
    let Program { unit, ast, functions, lab, .. } = program;
    let Some(lab) = lab.take() else {
        if let Some(stray) = arguments.first() {
            return Err(complaint(format!("'{stray}': only code outside a function has inputs")));
        }
        return Ok(());
    };
    if !lab.arrays.is_empty() {
        return Err(complaint("a lab with arrays can be shown, but not run"));
    }
    let f = functions.iter_mut().find(|f| f.global == lab.global).expect("main is never dropped");
    let name = |f: &Function, reg: Reg| unit.names.text(f.regs[reg.index()].name);
    let values = values(arguments)?;
    require_inputs(&lab, f, &unit.names, &values, is_listing)?;
    let mut report = Report { printf: printf(ast)?, ast, f, formats: HashMap::new() };
    let insts = std::mem::take(&mut report.f.insts);
    let entry = leading_params(&insts).len();
    for (at, mut inst) in insts.into_iter().enumerate() {
        match inst.op {
            Op::Param { dst, .. } if at < entry => {
                let value = values.get(&*name(report.f, dst)).copied().unwrap_or(0);
                inst.op = Op::Imm { dst, value: value.into() };
            }
            Op::Return(result) => {
                report.f.insts.truncate(report.f.insts.len() - lab.variables.len());
                for &variable in &lab.variables {
                    let label = format!("{} =", name(report.f, variable));
                    report.print(&label, Operand::Reg(variable), inst.pos);
                }
                match result {
                    Some(result) => report.print("return", result, inst.pos),
                    None => inst.op = Op::Return(Some(Operand::Imm(0))),
                }
            }
            _ => {}
        }
        report.f.insts.push(inst);
    }
    Ok(())
}

/// The values in arguments such as `a=3`. The last for a name counts.
pub fn values(arguments: &[String]) -> Result<BTreeMap<&str, i32>, String> {
    let mut values = BTreeMap::new();
    for text in arguments {
        if let Some((name, value)) = text.split_once('=')
            && is_name(name)
            && name.chars().all(is_name_part)
            && let Ok(value) = value.parse()
        {
            values.insert(name, value);
        } else {
            return Err(complaint(format!("'{text}' is not an input: write NAME=INT, as in a=3")));
        }
    }
    Ok(values)
}

fn require_inputs(
    lab: &Lab,
    f: &Function,
    names: &Names,
    values: &BTreeMap<&str, i32>,
    is_listing: bool,
) -> Result<(), String> {
    let inputs = lab.inputs.iter().map(|reg| names.text(f.regs[reg.index()].name));
    let missing: Vec<_> = inputs.filter(|name| !values.contains_key(&**name)).collect();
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

fn printf(ast: &mut Ast) -> Result<GlobalId, String> {
    match ast.globals.iter().position(|global| global.symbol == "printf") {
        Some(index) if ast.globals[index].state == State::Declared => Ok(GlobalId(index as u32)),
        Some(_) => Err(complaint("'printf' cannot be defined here: it prints the variables")),
        None => {
            let ty = function_type(&mut ast.types, Vec::new());
            Ok(ast.new_global(Global { symbol: "printf".into(), ty, ..Global::default() }))
        }
    }
}

struct Report<'a> {
    ast: &'a mut Ast,
    f: &'a mut Function,
    printf: GlobalId,
    formats: HashMap<String, GlobalId>,
}

impl Report<'_> {
    fn print(&mut self, label: &str, value: Operand, pos: Pos) {
        let format = *self.formats.entry(label.into()).or_insert_with(|| {
            let bytes = format!("{label} %d\n\0").into_bytes();
            let ty = Shape::Array(Type::CHAR, Length::Fixed(bytes.len() as u64));
            let ty = self.ast.types.intern(ty);
            let id = self.ast.private_global(".L.report", ty, pos);
            self.ast.globals[id.index()].data.bytes = bytes;
            id
        });
        let dst = self.f.new_reg(Type::SIZE);
        let code = [
            (I64, Op::Lea { dst, addr: Address::of(Base::Global(format)) }),
            (I64, Op::Arg { src: Operand::Reg(dst), place: Place::Register(RDI) }),
            (I32, Op::Arg { src: value, place: Place::Register(RSI) }),
            (I64, Op::Call { callee: Callee::Direct(self.printf), stack: 0, floats: Some(0) }),
        ];
        self.f.insts.extend(code.map(|(width, op)| Inst { op, width, pos }));
    }
}
