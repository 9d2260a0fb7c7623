//! Objects that are made by the stages of `main.rs` alone.

use super::{Fragment, Object};
use crate::alloc_regs::{POOL, alloc_regs};
use crate::ast::{Ast, Definition, GlobalId};
use crate::machine::Code;
use crate::toolbox::x86::encode::encode;
use crate::toolbox::x86::relocation::{Kind, Relocation, Target};
use crate::{gen_ir::gen_ir, gen_x86::gen_x86, names::Names, source::Sources};

pub fn parsed(text: &str) -> Ast {
    let mut sources = Sources::default();
    let mut names = Names::default();
    let file = sources.add("sample", text.into());
    let tokens = crate::tokenize::tokenize(&mut sources, file, &mut names).unwrap();
    crate::parse::parse(&tokens, &names, None).unwrap()
}

pub fn code_of(ast: &Ast, definition: &Definition) -> Code {
    let mut function = gen_ir(ast, definition);
    let allocation = alloc_regs(&mut function, POOL.len());
    gen_x86(&function, &allocation)
}

pub fn compiled(ast: &Ast) -> Object<'_> {
    let mut object = Object::new(&ast.globals);
    add_all(ast, &mut object);
    object
}

pub fn add_all<'a>(ast: &'a Ast, object: &mut Object<'a>) {
    for definition in &ast.definitions {
        let code = code_of(ast, definition);
        object.add_function(Fragment::new(&code, encode(&code)));
    }
    for variable in crate::gen_data::variables(ast) {
        object.add_variable(variable);
    }
}

fn id_of(ast: &Ast, name: &str) -> GlobalId {
    GlobalId(ast.globals.iter().position(|global| global.symbol == name).unwrap() as u32)
}

#[test]
fn a_call_becomes_a_relocation() {
    let ast = parsed("void f(void) {} void g(void) { f(); }");
    let object = compiled(&ast);
    let caller = object.places[id_of(&ast, "g").index()].unwrap();
    // `push rbp` and `mov rbp, rsp` take four bytes, and the opcode of `call` one.
    let offset = caller.offset + 5;
    let target = Target::Global(id_of(&ast, "f"));
    let expected = Relocation { offset, kind: Kind::Call, target, addend: -4 };
    assert_eq!(object.sections[caller.section].relocations, [expected]);
}

#[test]
fn a_call_to_a_static_function_needs_no_linker() {
    let ast = parsed("static void f(void) {} void g(void) { f(); }");
    let mut object = compiled(&ast);
    object.settle();
    let caller = object.places[id_of(&ast, "g").index()].unwrap();
    let mut bytes = Vec::new();
    object.sections[caller.section].write(&mut bytes);
    let end = caller.offset as usize + 9;
    assert_eq!(bytes[end - 4..end], (-(end as i32)).to_le_bytes());
    assert_eq!(object.sections[caller.section].relocations, []);
}
