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
    let mut names = names::Names::default();
    let tokens = tokenize::tokenize(text, &mut names)?;
    let ast = parse::parse(&tokens, &names)?;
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

    pub fn fail<T>(pos: Pos, message: impl Into<String>) -> Result<T> {
        Err(Error::new(pos, message))
    }
}

/// Interned spellings. Each distinct spelling gets a number once, in the lexer, and from then on
/// names are compared, and index tables, as numbers.
pub mod names {
    use std::collections::HashMap;
    use std::hash::{BuildHasherDefault, Hasher};

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct Name(pub u32);

    /// Makes a constant for each spelling that the compiler knows. They are interned first, in
    /// this order, so their numbers are known in advance and a `match` can use them.
    macro_rules! spellings {
    ($($name:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Order { $($name),* }
        $(pub const $name: Name = Name(Order::$name as u32);)*
        const KNOWN: &[&str] = &[$($text),*];
    };
}

    spellings! {
        EMPTY ""
        LPAREN "("  RPAREN ")"  LBRACKET "["  RBRACKET "]"  LBRACE "{"  RBRACE "}"
        PLUS "+"  MINUS "-"  STAR "*"  SLASH "/"  PERCENT "%"  SHL "<<"  SHR ">>"
        AMP "&"  PIPE "|"  CARET "^"  TILDE "~"  BANG "!"  AND_AND "&&"  OR_OR "||"
        EQ "=="  NE "!="  LT "<"  LE "<="  GT ">"  GE ">="  INCREMENT "++"  DECREMENT "--"
        ASSIGN "="  PLUS_ASSIGN "+="  MINUS_ASSIGN "-="  STAR_ASSIGN "*="  SLASH_ASSIGN "/="
        PERCENT_ASSIGN "%="  SHL_ASSIGN "<<="  SHR_ASSIGN ">>="  AMP_ASSIGN "&="
        PIPE_ASSIGN "|="  CARET_ASSIGN "^="  QUESTION "?"  COLON ":"  SEMICOLON ";"  COMMA ","
        DOT "."  ARROW "->"  ELLIPSIS "..."  HASH "#"  HASH_HASH "##"
    }

    #[derive(Clone)]
    pub struct Names {
        spellings: Vec<Box<[u8]>>,
        numbers: FastMap<Box<[u8]>, Name>,
    }

    impl Default for Names {
        fn default() -> Names {
            let mut names = Names { spellings: Vec::new(), numbers: FastMap::default() };
            for text in KNOWN {
                names.intern(text.as_bytes());
            }
            names
        }
    }

    impl Names {
        pub fn intern(&mut self, text: &[u8]) -> Name {
            if let Some(&name) = self.numbers.get(text) {
                return name;
            }
            let name = Name(self.spellings.len() as u32);
            self.spellings.push(text.into());
            self.numbers.insert(text.into(), name);
            name
        }

        pub fn bytes(&self, name: Name) -> &[u8] {
            &self.spellings[name.0 as usize]
        }

        pub fn text(&self, name: Name) -> std::borrow::Cow<'_, str> {
            String::from_utf8_lossy(self.bytes(name))
        }
    }

    /// A hash map for short keys, on which the standard hasher is several times slower.
    pub type FastMap<K, V> = HashMap<K, V, BuildHasherDefault<FastHasher>>;

    #[derive(Default)]
    pub struct FastHasher(u64);

    impl Hasher for FastHasher {
        fn write(&mut self, bytes: &[u8]) {
            let (words, rest) = bytes.as_chunks();
            words.iter().for_each(|&word| self.write_u64(u64::from_le_bytes(word)));
            self.write_u64(rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }

        fn write_u64(&mut self, word: u64) {
            self.0 = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
        }

        fn finish(&self) -> u64 {
            self.0
        }
    }
}

/// Stage 1: cuts the text into tokens, so that no later stage thinks about spaces or comments.
///
///     x += 12; // why        Word(x)  Punct(+=)  Number(12)  Punct(;)  End
///
/// The lexer only finds where tokens end. What a number is worth, and whether a stray byte is an
/// error, is for the parser to say.
pub mod tokenize {
    use crate::{names::*, source::*};

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum TokenKind {
        Word,
        Number,
        Punct,
        Stray,
        End,
    }

    #[derive(Clone, Copy, Debug)]
    pub struct Token {
        pub kind: TokenKind,
        pub name: Name,
        pub pos: Pos,
    }

    pub fn tokenize(text: &[u8], names: &mut Names) -> Result<Vec<Token>> {
        let mut lexer = Lexer { at: 0 };
        let mut tokens = Vec::new();
        loop {
            let token = lexer.next(text, names)?;
            tokens.push(token);
            if token.kind == TokenKind::End {
                return Ok(tokens);
            }
        }
    }

    pub struct Lexer {
        at: usize,
    }

    impl Lexer {
        pub fn next(&mut self, text: &[u8], names: &mut Names) -> Result<Token> {
            self.skip_blanks(text)?;
            let (rest, pos) = (&text[self.at..], Pos(self.at as u32));
            let (kind, len) = measure(rest);
            self.at += len;
            let name = names.intern(&rest[..len]);
            Ok(Token { kind, name, pos })
        }

        fn skip_blanks(&mut self, text: &[u8]) -> Result<()> {
            loop {
                self.at += match &text[self.at..] {
                    [b' ' | b'\t'..=b'\r', ..] => 1,
                    rest @ [b'/', b'/', ..] => span(rest, |byte| byte != b'\n'),
                    [b'/', b'*', rest @ ..] => match rest.windows(2).position(|pair| pair == b"*/")
                    {
                        Some(len) => len + 4,
                        None => return fail(Pos(self.at as u32), "this comment is never closed"),
                    },
                    _ => return Ok(()),
                };
            }
        }
    }

    /// The kind and length of the token at the front of `text`. The longest one wins.
    pub fn measure(text: &[u8]) -> (TokenKind, usize) {
        match text {
            [] => (TokenKind::End, 0),
            [b'0'..=b'9', ..] => (TokenKind::Number, span(text, is_word)),
            [first, ..] if is_word(*first) => (TokenKind::Word, span(text, is_word)),
            [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] | [b'.', b'.', b'.', ..] => {
                (TokenKind::Punct, 3)
            }
            [b'-', b'>', ..] => (TokenKind::Punct, 2),
            [first, b'=', ..] if b"+-*/%&|^<>=!".contains(first) => (TokenKind::Punct, 2),
            [first, second, ..] if first == second && b"+-&|<>#".contains(first) => {
                (TokenKind::Punct, 2)
            }
            [b'!'..=b'~', ..] if !b"@`\\\"'".contains(&text[0]) => (TokenKind::Punct, 1),
            _ => (TokenKind::Stray, 1),
        }
    }

    fn is_word(byte: u8) -> bool {
        byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
    }

    /// How many bytes at the front of `text` pass the test.
    pub fn span(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
        text.iter().position(|&byte| !test(byte)).unwrap_or(text.len())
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
    use crate::{arith::*, ast::*, names::*, source::*, tokenize::*};

    pub fn parse(tokens: &[Token], names: &Names) -> Result<Ast> {
        let mut parser = Parser { tokens, at: 0, names, ast: Ast::default() };
        parser.ast.root = parser.expr()?;
        if parser.peek().kind != TokenKind::End {
            return parser.expected("an operator");
        }
        Ok(parser.ast)
    }

    struct Parser<'a> {
        tokens: &'a [Token],
        at: usize,
        names: &'a Names,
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

        /// The error for a token that does not fit here.
        fn expected<T>(&self, what: &str) -> Result<T> {
            let token = self.peek();
            let text = self.names.text(token.name);
            fail(
                token.pos,
                match token.kind {
                    TokenKind::End => format!("expected {what} at the end of the input"),
                    TokenKind::Stray => format!("stray '{}' in the program", text.escape_debug()),
                    _ => format!("expected {what} before '{text}'"),
                },
            )
        }

        /// expr = primary (("+" | "-") primary)*
        fn expr(&mut self) -> Result<NodeId> {
            let mut lhs = self.primary()?;
            loop {
                let op = match self.peek().name {
                    PLUS => BinOp::Add,
                    MINUS => BinOp::Sub,
                    _ => return Ok(lhs),
                };
                let pos = self.next().pos;
                let rhs = self.primary()?;
                lhs = self.ast.add(Kind::Binary(op, lhs, rhs), pos);
            }
        }

        /// primary = number
        fn primary(&mut self) -> Result<NodeId> {
            match self.peek().kind {
                TokenKind::Number => self.number(),
                _ => self.expected("an expression"),
            }
        }

        fn number(&mut self) -> Result<NodeId> {
            let token = self.next();
            let text = self.names.text(token.name);
            match text.parse::<i32>() {
                Ok(value) if text == "0" || !text.starts_with('0') => {
                    Ok(self.ast.add(Kind::Number(value.into()), token.pos))
                }
                _ => fail(token.pos, "expected a decimal number that fits in 'int'"),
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
