//! minic: a C compiler for x86-64 Linux, in one file.
//!
//! Text becomes tokens, tokens a tree, the tree a flat list of instructions over any number of
//! virtual registers. Each of those is given a real home, and the list is printed as assembly.
//! Each stage and each shared data type is a module below, which uses only the modules above it.

use source::Result;
use std::io::Write;
use std::process::ExitCode;

/// The whole compiler.
fn compile(text: &[u8]) -> Result<String> {
    let tokens = tokenize::tokenize(text)?;
    let ast = parse::parse(&tokens)?;
    let mut function = gen_ir::gen_ir(&ast);
    let homes = alloc_regs::alloc_regs(&mut function);
    Ok(gen_x86::gen_x86(&function, &homes))
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

/// Compiles the one argument to standard output. Nothing is printed unless all went well.
fn run() -> Result<(), String> {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let [input] = &args[..] else { return Err("usage: minic 'C text'".into()) };
    let text = input.as_encoded_bytes();
    let assembly = compile(text).map_err(|error| error.render(text))?;
    std::io::stdout().write_all(assembly.as_ref()).map_err(|error| format!("minic: {error}"))
}

/// Places in the source text, and errors that point at them.
///
/// A place is one number. Its line and column are worked out only when a message needs them.
pub mod source {
    /// A byte offset into the source text.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Pos(pub u32);

    pub type Result<T, E = Box<Error>> = std::result::Result<T, E>;

    #[derive(Debug)]
    pub struct Error {
        pub pos: Pos,
        pub message: String,
    }

    impl Error {
        /// Boxed, so that the `Result` of every parser function stays small.
        #[cold]
        pub fn new(pos: Pos, message: impl Into<String>) -> Box<Error> {
            Box::new(Error { pos, message: message.into() })
        }

        /// The message, then the source line with a caret under the place.
        pub fn render(&self, text: &[u8]) -> String {
            let before = &text[..self.pos.0 as usize];
            let start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
            let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
            let column = before.len() - start + 1;
            let rest = String::from_utf8_lossy(&text[start..]);
            let shown = rest.lines().next().unwrap_or("");
            let heading = format!("<text>:{line}:{column}: error: {}", self.message);
            format!("{heading}\n{line:5} | {shown}\n      | {:>column$}", "^")
        }
    }
}

/// Stage 1: cuts the text into tokens, so that no later stage thinks about spaces.
///
///     12 + 34        Number(12)  Punct(+)  Number(34)  End
pub mod tokenize {
    use crate::source::*;

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum TokenKind {
        Number(i32),
        Punct(u8),
        End,
    }

    #[derive(Clone, Copy, Debug)]
    pub struct Token {
        pub kind: TokenKind,
        pub pos: Pos,
    }

    pub fn tokenize(text: &[u8]) -> Result<Vec<Token>> {
        let mut tokens = Vec::new();
        let mut rest = text.trim_ascii_start();
        while let Some(&first) = rest.first() {
            let pos = Pos((text.len() - rest.len()) as u32);
            let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let kind = if digits > 0 {
                let value = String::from_utf8_lossy(&rest[..digits]).parse();
                TokenKind::Number(value.map_err(|_| Error::new(pos, "this number is too large"))?)
            } else {
                TokenKind::Punct(first)
            };
            tokens.push(Token { kind, pos });
            rest = rest[digits.max(1)..].trim_ascii_start();
        }
        tokens.push(Token { kind: TokenKind::End, pos: Pos(text.len() as u32) });
        Ok(tokens)
    }
}

/// The machine's operators, which the tree and the IR share.
pub mod arith {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum BinOp {
        Add,
        Sub,
    }
}

/// The syntax tree.
///
/// Nodes lie side by side in one vector and name their children by index. Making one is a push,
/// and dropping a tree of any depth is one `free`.
pub mod ast {
    use crate::{arith::*, source::*};

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct NodeId(pub u32);

    #[derive(Clone, Copy, Debug)]
    pub struct Node {
        pub kind: Kind,
        pub pos: Pos,
    }

    #[derive(Clone, Copy, Debug)]
    pub enum Kind {
        Number(i64),
        Binary(BinOp, NodeId, NodeId),
    }

    #[derive(Default)]
    pub struct Ast {
        pub nodes: Vec<Node>,
        pub root: NodeId,
    }

    impl Ast {
        pub fn add(&mut self, kind: Kind, pos: Pos) -> NodeId {
            self.nodes.push(Node { kind, pos });
            NodeId(self.nodes.len() as u32 - 1)
        }
    }

    impl std::ops::Index<NodeId> for Ast {
        type Output = Node;
        fn index(&self, id: NodeId) -> &Node {
            &self.nodes[id.0 as usize]
        }
    }
}

/// Stage 2: builds the tree by recursive descent, one function for each rule of the grammar.
///
///     1 + 2 - 3        Sub(Add(1, 2), 3)
pub mod parse {
    use crate::{arith::*, ast::*, source::*, tokenize::*};

    pub fn parse(tokens: &[Token]) -> Result<Ast> {
        let mut parser = Parser { tokens, at: 0, ast: Ast::default() };
        parser.ast.root = parser.expr()?;
        match parser.next() {
            Token { kind: TokenKind::End, .. } => Ok(parser.ast),
            token => Err(Error::new(token.pos, "expected an operator")),
        }
    }

    struct Parser<'a> {
        tokens: &'a [Token],
        at: usize,
        ast: Ast,
    }

    impl Parser<'_> {
        fn peek(&self) -> Token {
            self.tokens[self.at]
        }

        fn next(&mut self) -> Token {
            let token = self.peek();
            self.at += usize::from(token.kind != TokenKind::End);
            token
        }

        /// expr = primary (("+" | "-") primary)*
        fn expr(&mut self) -> Result<NodeId> {
            let mut lhs = self.primary()?;
            loop {
                let op = match self.peek().kind {
                    TokenKind::Punct(b'+') => BinOp::Add,
                    TokenKind::Punct(b'-') => BinOp::Sub,
                    _ => return Ok(lhs),
                };
                let pos = self.next().pos;
                let rhs = self.primary()?;
                lhs = self.ast.add(Kind::Binary(op, lhs, rhs), pos);
            }
        }

        /// primary = number
        fn primary(&mut self) -> Result<NodeId> {
            let token = self.next();
            match token.kind {
                TokenKind::Number(value) => Ok(self.ast.add(Kind::Number(value.into()), token.pos)),
                _ => Err(Error::new(token.pos, "expected an expression")),
            }
        }
    }
}

/// The intermediate representation: a flat list of instructions over virtual registers.
pub mod ir {
    use crate::{arith::*, source::*};

    /// A virtual register. There are as many as a function likes.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Reg(pub u32);

    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Op {
        /// Does nothing. Writing one deletes an instruction without moving the others.
        Nop,
        /// The register's value is not needed from here on.
        Kill(Reg),
        Imm {
            dst: Reg,
            value: i64,
        },
        Mov {
            dst: Reg,
            src: Reg,
        },
        Binary {
            op: BinOp,
            dst: Reg,
            lhs: Reg,
            rhs: Reg,
        },
        Return(Reg),
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Inst {
        pub op: Op,
        pub pos: Pos,
    }

    #[derive(Clone, Default)]
    pub struct Function {
        pub insts: Vec<Inst>,
        pub regs: u32,
    }

    impl Function {
        pub fn new_reg(&mut self) -> Reg {
            self.regs += 1;
            Reg(self.regs - 1)
        }
    }
}

/// Stage 3: flattens the tree into instructions, with a fresh virtual register for each result.
///
///     1 + 2        IMM v0, 1
///                  IMM v1, 2
///                  ADD v2, v0, v1
///                  KILL v0
///                  KILL v1
///                  RETURN v2
pub mod gen_ir {
    use crate::{ast::*, ir::*, source::*};

    pub fn gen_ir(ast: &Ast) -> Function {
        let mut lower = Lower { ast, f: Function::default(), pos: Pos(0) };
        let result = lower.value(ast.root);
        lower.emit(Op::Return(result));
        lower.f
    }

    struct Lower<'a> {
        ast: &'a Ast,
        f: Function,
        pos: Pos,
    }

    impl Lower<'_> {
        fn emit(&mut self, op: Op) {
            self.f.insts.push(Inst { op, pos: self.pos });
        }

        /// Emits an instruction whose result goes to a fresh register.
        fn temp(&mut self, op: impl FnOnce(Reg) -> Op) -> Reg {
            let dst = self.f.new_reg();
            self.emit(op(dst));
            dst
        }

        /// Emits code that computes `node`, and returns the register that holds the result.
        fn value(&mut self, node: NodeId) -> Reg {
            self.pos = self.ast[node].pos;
            match self.ast[node].kind {
                Kind::Number(value) => self.temp(|dst| Op::Imm { dst, value }),
                Kind::Binary(op, lhs, rhs) => {
                    let (lhs, rhs) = (self.value(lhs), self.value(rhs));
                    let result = self.temp(|dst| Op::Binary { op, dst, lhs, rhs });
                    self.emit(Op::Kill(lhs));
                    self.emit(Op::Kill(rhs));
                    result
                }
            }
        }
    }
}

/// Stage 4: gives each virtual register a home.
///
/// A register is taken where its value is born and handed back at the value's KILL,
/// so a sum of any length needs only two:
///
///     IMM v0, 1         mov rdi, 1
///     IMM v1, 2         mov rsi, 2
///     ADD v2, v0, v1    add rdi, rsi
///     KILL v1           (rsi is free again)
pub mod alloc_regs {
    use crate::ir::*;

    /// The registers that values may live in, best first.
    pub const POOL: [&str; 8] = ["rdi", "rsi", "r10", "r11", "r12", "r13", "r14", "r15"];

    /// Returns, for each virtual register, its index in `POOL`.
    pub fn alloc_regs(f: &mut Function) -> Vec<usize> {
        let mut homes = vec![0; f.regs as usize];
        let mut owners: Vec<Option<Reg>> = Vec::new();
        for inst in &mut f.insts {
            match inst.op {
                Op::Kill(reg) => {
                    owners[homes[reg.0 as usize]].take_if(|owner| *owner == reg);
                    inst.op = Op::Nop;
                }
                // x86 overwrites the left operand, which dies here: the result inherits its home.
                Op::Binary { dst, lhs, .. } => {
                    homes[dst.0 as usize] = homes[lhs.0 as usize];
                    owners[homes[lhs.0 as usize]] = Some(dst);
                }
                Op::Imm { dst, .. } | Op::Mov { dst, .. } => {
                    let free = owners.iter().position(Option::is_none).unwrap_or(owners.len());
                    owners.resize(owners.len().max(free + 1), None);
                    owners[free] = Some(dst);
                    homes[dst.0 as usize] = free;
                }
                Op::Nop | Op::Return(_) => {}
            }
        }
        homes
    }
}

/// Stage 5: prints each instruction as x86-64 assembly, in Intel syntax.
pub mod gen_x86 {
    use crate::{alloc_regs::*, arith::*, ir::*};

    pub fn gen_x86(f: &Function, homes: &[usize]) -> String {
        let home = |reg: Reg| POOL[homes[reg.0 as usize]];
        let mut out = String::from(".intel_syntax noprefix\n.global main\nmain:\n");
        for inst in &f.insts {
            out += &match inst.op {
                Op::Nop | Op::Kill(_) => continue,
                Op::Imm { dst, value } => format!("  mov {}, {value}\n", home(dst)),
                Op::Mov { dst, src } => format!("  mov {}, {}\n", home(dst), home(src)),
                Op::Binary { op, dst, rhs, .. } => {
                    let name = if op == BinOp::Add { "add" } else { "sub" };
                    format!("  {name} {}, {}\n", home(dst), home(rhs))
                }
                Op::Return(src) => format!("  mov rax, {}\n  ret\n", home(src)),
            };
        }
        // Without this note the linker warns and makes the stack executable.
        out + ".section .note.GNU-stack,\"\",@progbits\n"
    }
}
