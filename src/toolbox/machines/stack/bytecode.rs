//! The instructions of a stack machine. None names its operands: they are on top of the stack.
//!
//!     x * 2        Load(0)  Push(2)  Mul

use crate::arith::{BinOp, UnOp};
use crate::ast::{Ast, GlobalId};
use crate::{source::Pos, types::Type};

/// A value on the stack is always extended to 64 bits as its type says.
#[derive(Clone, Copy)]
pub enum Inst {
    Push(i64),
    /// The address of a string literal, which only the library can use.
    PushText(GlobalId),
    Load(usize),
    Store(usize),
    LoadGlobal(GlobalId),
    StoreGlobal(GlobalId),
    /// Each has the type of its operands.
    Binary(BinOp, Type),
    Unary(UnOp, Type),
    Convert(Type),
    Jump(usize),
    JumpIfFalse(usize),
    /// Takes this many arguments, and always leaves a result.
    Call(GlobalId, usize),
    Return,
    Drop,
}

/// One function.
#[derive(Default)]
pub struct Chunk {
    pub global: GlobalId,
    pub code: Vec<(Inst, Pos)>,
    /// The first slots are the parameters.
    pub params: usize,
    pub slots: usize,
}

impl Inst {
    /// An operator shows its type unless that is `int`.
    pub fn spell(self, ast: &Ast) -> String {
        let global = |id: GlobalId| &ast.globals[id.index()];
        let typed = |name: String, ty: Type| {
            // The type says what the `U` of `UDiv` does.
            let name = name.trim_start_matches('U');
            if ty == Type::INT { name.into() } else { format!("{name}({})", ast.types.spell(ty)) }
        };
        match self {
            Inst::Push(value) => format!("Push({value})"),
            Inst::PushText(id) => {
                let text = global(id).data.bytes.split(|&byte| byte == 0).next();
                format!("Push(\"{}\")", text.unwrap_or_default().escape_ascii())
            }
            Inst::Load(slot) => format!("Load({slot})"),
            Inst::Store(slot) => format!("Store({slot})"),
            Inst::LoadGlobal(id) => format!("LoadGlobal({})", global(id).symbol),
            Inst::StoreGlobal(id) => format!("StoreGlobal({})", global(id).symbol),
            Inst::Binary(BinOp::Compare(cond), ty) => typed(format!("{cond:?}"), ty),
            Inst::Binary(op, ty) => typed(format!("{op:?}"), ty),
            Inst::Unary(op, ty) => typed(format!("{op:?}"), ty),
            Inst::Convert(ty) => format!("Convert({})", ast.types.spell(ty)),
            Inst::Jump(target) => format!("Jump({target})"),
            Inst::JumpIfFalse(target) => format!("JumpIfFalse({target})"),
            Inst::Call(id, count) => format!("Call({}, {count})", global(id).symbol),
            Inst::Return => "Return".into(),
            Inst::Drop => "Drop".into(),
        }
    }
}
