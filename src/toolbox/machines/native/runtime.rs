//! What a C compiler's start-up files would add to the program: one more object, made on the spot.

use crate::abi::{RSP, Register};
use crate::arith::Width;
use crate::ast::{Ast, GlobalId};
use crate::gen_x86::{BP, CX, DX, SP};
use crate::globals::{Global, Visibility};
use crate::machine::Mnemonic::{And, Call, Lea, Mov, Push};
use crate::machine::{Code, Instruction, Item, Line, Loc};
use crate::tokenize::tokenize;
use crate::toolbox::build::pipeline;
use crate::toolbox::build::settings::Settings;
use crate::toolbox::front::unit::Unit;
use crate::toolbox::machines::process::library::answer::ANSWER;
use crate::toolbox::x86::encode::encode;
use crate::toolbox::x86::object::{Fragment, Object};
use crate::types::Type;

/// Where the program starts. No name in C has a dot.
pub const ENTRY: &str = "minic.start";

pub struct Runtime {
    unit: Unit,
    ast: Ast,
    start: Code,
}

impl Runtime {
    /// `answer` is the type of the value that is to be printed, if there is one.
    pub fn new(answer: Option<Type>) -> Runtime {
        let mut text = String::from(include_str!("stand_ins.c"));
        if let Some(ty) = answer {
            text += &format!("typedef {} Value;\n{}", spelling(ty), include_str!("answer.c"));
        }
        let mut unit = Unit::default();
        let file = unit.sources.add("<runtime>", text.into());
        unit.tokens = tokenize(&mut unit.sources, file, &mut unit.names).expect("it is C");
        let mut ast = pipeline::parse(&mut unit, &Settings::default()).expect("it is C");
        for definition in &ast.definitions {
            // The program's own function of that name would come first.
            let global = &mut ast.globals[definition.global.index()];
            global.is_weak = true;
            global.visibility = Some(Visibility::Hidden);
            if global.symbol == "answer" {
                global.symbol = ANSWER.into();
            }
        }
        let start = start(&mut ast);
        Runtime { unit, ast, start }
    }

    pub fn object(&self) -> Object<'_> {
        let functions = pipeline::lower(&self.ast);
        let mut object = pipeline::object(&self.unit, &self.ast, functions, &Settings::default());
        object.add_function(Fragment::new(&self.start, encode(&self.start)));
        object
    }
}

/// The system leaves the count of arguments on top of the stack, and the arguments after it.
/// The loader leaves in rdx a function to be called at the end. glibc does the rest.
fn start(ast: &mut Ast) -> Code {
    let mut declare = |symbol: &str| -> GlobalId {
        ast.new_global(Global { symbol: symbol.into(), ..Global::default() })
    };
    let [rsi, rdi, r8, r9] = [6, 7, 8, 9].map(|number| Loc::Reg(Register(number)));
    let two = |mnemonic, to, from| Instruction::new(mnemonic, Width::I64, [to, from]);
    let one = |mnemonic, operand| Instruction::new(mnemonic, Width::I64, [operand]);
    let instructions = [
        two(Mov, BP, Loc::Imm(0)),
        two(Mov, r9, DX),
        two(Mov, rdi, Loc::Got(declare("main"))),
        two(Mov, rsi, Loc::at(RSP, 0)),
        two(Lea, DX, Loc::at(RSP, 8)),
        two(Mov, CX, Loc::Imm(0)),
        two(Mov, r8, Loc::Imm(0)),
        // The last argument is the end of the stack. Two pushes keep it aligned.
        two(And, SP, Loc::Imm(-16)),
        one(Push, BP),
        one(Push, SP),
        one(Call, Loc::Function(declare("__libc_start_main"))),
    ];
    let lines = instructions.map(|it| Line { item: Item::Instruction(it), origin: None });
    Code { global: declare(ENTRY), lines: lines.into(), tables: Vec::new(), labels: 0 }
}

/// A type of C that holds the same values as the arithmetic type `ty`.
fn spelling(ty: Type) -> String {
    let sign = if ty.is_signed() { "signed" } else { "unsigned" };
    match ty.width() {
        Width::I8 => format!("{sign} char"),
        Width::I16 => format!("{sign} short"),
        Width::I32 => format!("{sign} int"),
        Width::I64 => format!("{sign} long"),
        Width::F32 => "float".into(),
        Width::F64 => "double".into(),
        Width::F80 => "long double".into(),
    }
}
