//! Holds every form of instruction against GNU as.

use super::{encode, fields};
use crate::abi::{RBP, RSP, Register};
use crate::arith::Width::{self, F32, F64, F80, I8, I16, I32, I64};
use crate::asm::Asm;
use crate::ast::GlobalId;
use crate::globals::Global;
use crate::ir::Label;
use crate::machine::Mnemonic::{self, *};
use crate::machine::{Code, Flags, Instruction, Item, Line, Loc};
use std::process::Command;

const WIDTHS: [Width; 4] = [I8, I16, I32, I64];

/// The code that GNU as makes of `text`.
fn assembled(text: &[u8]) -> Vec<u8> {
    let name = format!("minic-{}-{:?}", std::process::id(), std::thread::current().id());
    let folder = std::env::temp_dir().join(name);
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("a.s"), [b".intel_syntax noprefix\n", text].concat()).unwrap();
    let script = "as --fatal-warnings a.s -o a.o && objcopy -O binary -j .text a.o code";
    Command::new("sh").args(["-c", script]).current_dir(&folder).status().unwrap();
    let code = std::fs::read(folder.join("code"));
    std::fs::remove_dir_all(&folder).unwrap();
    code.expect("the assembler should accept every instruction")
}

/// The instructions to be tried.
#[derive(Default)]
struct Trial(Vec<Instruction>);

impl Trial {
    fn bare(&mut self, mnemonics: &[Mnemonic]) {
        for &mnemonic in mnemonics {
            self.0.push(Instruction::new(mnemonic, I64, []));
        }
    }

    fn each(&mut self, mnemonic: Mnemonic, width: Width, operands: &[Loc]) {
        for &operand in operands {
            self.0.push(Instruction::new(mnemonic, width, [operand]));
        }
    }

    fn pairs(&mut self, mnemonic: Mnemonic, widths: [Width; 2], tos: &[Loc], froms: &[Loc]) {
        for &to in tos {
            for &from in froms {
                self.0.push(Instruction::mixed(mnemonic, (to, widths[0]), (from, widths[1])));
            }
        }
    }

    fn check(self) {
        let globals = [Global { symbol: "elsewhere".into(), ..Global::default() }];
        let mut asm = Asm::new(&globals);
        for instruction in &self.0 {
            asm.instruction(instruction);
        }
        let theirs = assembled(&asm.out);
        let mut ours = Vec::new();
        for (instruction, text) in self.0.iter().zip(str::from_utf8(&asm.out).unwrap().lines()) {
            let start = ours.len();
            fields::write(instruction, &mut ours);
            assert_eq!(Some(&ours[start..]), theirs.get(start..ours.len()), "{text}");
        }
        assert_eq!(ours.len(), theirs.len());
    }
}

fn registers() -> Vec<Loc> {
    (0..16).map(Register).map(Loc::Reg).collect()
}

#[test]
fn operations_on_registers() {
    let mut trial = Trial::default();
    trial.bare(&[Cdq, Cqo, Leave, Ret]);
    trial.each(Push, I64, &registers());
    for width in WIDTHS {
        for mnemonic in [Mov, Add, Or, And, Sub, Xor, Cmp] {
            trial.pairs(mnemonic, [width; 2], &registers(), &registers());
        }
        for mnemonic in [Not, Neg, Mul, Div, Idiv] {
            trial.each(mnemonic, width, &registers());
        }
    }
    trial.check();
}

/// One address of each shape.
fn memory() -> Vec<Loc> {
    let indexed = Loc::at(Register(13), 300).indexed(Some((Register(12), I32)));
    let global = Loc::Global { id: GlobalId(0), offset: 8 };
    let based = [Loc::at(Register(7), 0), Loc::at(RBP, -8), Loc::at(RSP, 0)];
    [&based[..], &[indexed, Loc::Thread(40), global, Loc::Got(GlobalId(0))]].concat()
}

/// Whatever ModRM's `rm` can name.
fn places() -> Vec<Loc> {
    [registers(), memory()].concat()
}

#[test]
fn every_shape_of_address() {
    let mut addresses = Vec::new();
    for base in (0..16).map(Register) {
        for offset in [0, 1, -1, 127, 128, -128, -129, i32::MAX, i32::MIN] {
            addresses.push(Loc::at(base, offset));
            for index in (0..16).map(Register).filter(|&index| index != RSP) {
                let scaled = |scale| Loc::at(base, offset).indexed(Some((index, scale)));
                addresses.extend(WIDTHS.map(scaled));
            }
        }
    }
    let mut trial = Trial::default();
    trial.pairs(Lea, [I32; 2], &registers()[..1], &addresses);
    trial.pairs(Lea, [I64; 2], &registers()[15..], &addresses);
    trial.check();
}

#[test]
fn operations_on_memory() {
    let mut trial = Trial::default();
    for width in WIDTHS {
        for mnemonic in [Mov, Add, Or, And, Sub, Xor, Cmp] {
            trial.pairs(mnemonic, [width; 2], &registers(), &memory());
            trial.pairs(mnemonic, [width; 2], &memory(), &registers());
        }
        for mnemonic in [Not, Neg, Mul, Div, Idiv] {
            trial.each(mnemonic, width, &places());
        }
    }
    trial.check();
}

/// The constants on both sides of each limit, as far as an operation of this width takes them.
fn constants(width: Width) -> Vec<Loc> {
    let range = match width {
        I64 => i64::from(i32::MIN)..1 << 31,
        _ => -1 << (width.bits() - 1)..1 << width.bits(),
    };
    let limits = [0, 7, 8, 15, 16, 31, 32].map(|bits| 1 << bits);
    let near = limits.into_iter().flat_map(|limit: i64| [limit - 1, limit, -limit, -limit - 1]);
    near.filter(|value| range.contains(value)).map(Loc::Imm).collect()
}

#[test]
fn constants_take_the_fewest_bytes() {
    let mut trial = Trial::default();
    let huge = [1 << 31, (1 << 32) - 1, 1 << 32, i64::MAX, i64::MIN].map(Loc::Imm);
    trial.pairs(Mov, [I64; 2], &registers(), &huge);
    trial.each(Bswap, I64, &registers());
    for width in WIDTHS {
        for mnemonic in [Mov, Add, Or, And, Sub, Xor, Cmp, Test] {
            trial.pairs(mnemonic, [width; 2], &places(), &constants(width));
        }
        trial.pairs(Test, [width; 2], &places(), &registers());
        trial.pairs(Test, [width; 2], &registers(), &memory());
        let counts = [Loc::Imm(0), Loc::Imm(1), Loc::Imm(7), Loc::Reg(Register(1))];
        for mnemonic in [Rol, Shl, Shr, Sar] {
            let shifted = if width == I8 { registers() } else { places() };
            trial.pairs(mnemonic, [width, I8], &shifted, &counts);
        }
    }
    for width in [I16, I32, I64] {
        trial.pairs(Imul, [width; 2], &registers(), &[places(), constants(width)].concat());
        for factor in [-129, -128, 127, 128] {
            trial.pairs(ImulBy(factor), [width; 2], &registers(), &places());
        }
    }
    trial.check();
}

fn all_flags() -> Vec<Flags> {
    use Flags::*;
    let signed = [Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, NoSign];
    let others = [Below, BelowOrEqual, Above, AboveOrEqual, Parity, NoParity];
    [&signed[..], &others[..]].concat()
}

#[test]
fn extensions_and_conditions() {
    let mut trial = Trial::default();
    trial.bare(&[Endbr64]);
    trial.pairs(Movsxd, [I64, I32], &registers(), &places());
    for widths in [[I32, I8], [I32, I16], [I64, I8], [I64, I16]] {
        trial.pairs(Movsx, widths, &registers(), &places());
        trial.pairs(Movzx, widths, &registers(), &places());
    }
    for flags in all_flags() {
        trial.each(SetIf(flags), I8, &places());
        trial.pairs(MoveIf(flags), [I64; 2], &registers(), &places());
    }
    trial.check();
}

#[test]
fn floats_and_doubles() {
    let xmm: Vec<Loc> = (16..32).map(Register).map(Loc::Reg).collect();
    let sources = [xmm.clone(), memory()].concat();
    let mut trial = Trial::default();
    for mnemonic in [Movss, Sqrtss, Addss, Mulss, Subss, Divss, Minss, Maxss, Ucomiss] {
        trial.pairs(mnemonic, [F32; 2], &xmm, &sources);
    }
    for mnemonic in [Movsd, Sqrtsd, Addsd, Mulsd, Subsd, Divsd, Ucomisd, Xorps, Andps] {
        trial.pairs(mnemonic, [F64; 2], &xmm, &sources);
    }
    for mnemonic in [Minsd, Maxsd, Movups, Movaps] {
        trial.pairs(mnemonic, [F64; 2], &xmm, &sources);
    }
    for mnemonic in [Movss, Movsd, Movups, Movaps] {
        trial.pairs(mnemonic, [I64; 2], &memory(), &xmm);
    }
    trial.pairs(Movq, [I64; 2], &xmm, &places());
    trial.pairs(Movq, [I64; 2], &places(), &xmm);
    trial.pairs(Mov, [F32; 2], &registers(), &places());
    trial.pairs(Cvtss2sd, [F64, F32], &xmm, &sources);
    trial.pairs(Cvtsd2ss, [F32, F64], &xmm, &sources);
    for integer in [I32, I64] {
        trial.pairs(Cvtsi2ss, [F32, integer], &xmm, &places());
        trial.pairs(Cvtsi2sd, [F64, integer], &xmm, &places());
        trial.pairs(Cvttss2si, [integer, F32], &registers(), &sources);
        trial.pairs(Cvttsd2si, [integer, F64], &registers(), &sources);
    }
    trial.check();
}

#[test]
fn lanes() {
    let xmm: Vec<Loc> = (16..32).map(Register).map(Loc::Reg).collect();
    let floating = [Addps, Subps, Mulps, Divps, Addpd, Subpd, Mulpd, Divpd];
    let sums = [Paddb, Paddw, Paddd, Paddq, Psubb, Psubw, Psubd, Psubq];
    let others = [Pmullw, Pmuludq, Pand, Por, Pxor, Pcmpeqd, Pcmpgtd, Packsswb, Packssdw];
    let doublings = [Punpcklbw, Punpcklwd, Punpckldq, Punpcklqdq];
    let mut trial = Trial::default();
    for mnemonic in [&floating[..], &sums, &others, &[Pcmpeqw, Pcmpgtw], &doublings].concat() {
        trial.pairs(mnemonic, [I64; 2], &xmm, &xmm);
    }
    for mnemonic in [Psllw, Pslld, Psllq, Psraw, Psrlw, Psrad, Psrld, Psrlq, Psrldq] {
        trial.pairs(mnemonic, [I64; 2], &xmm, &[Loc::Imm(1), Loc::Imm(63)]);
    }
    trial.check();
}

#[test]
fn long_doubles() {
    let mut trial = Trial::default();
    trial.bare(&[Fchs, Faddp, Fmulp, Fsubp, Fdivp, Fucomip, Fdrop]);
    for width in [F32, F64, F80] {
        trial.each(Fld, width, &memory());
        trial.each(Fstp, width, &memory());
    }
    for width in [I16, I32, I64] {
        trial.each(Fild, width, &memory());
        trial.each(Fisttp, width, &memory());
    }
    trial.check();
}

#[test]
fn calls_and_far_jumps() {
    let function = [Loc::Function(GlobalId(0))];
    let mut trial = Trial::default();
    trial.each(Push, I64, &memory());
    for mnemonic in [Call, Jmp, UncheckedJmp] {
        trial.each(mnemonic, I64, &registers());
        trial.each(mnemonic, I64, &memory()[..4]);
    }
    for mnemonic in all_flags().into_iter().map(JumpIf).chain([Call, Jmp]) {
        trial.each(mnemonic, I64, &function);
    }
    trial.check();
}

#[test]
fn an_immediate_comes_between_a_hole_and_the_end() {
    let global = Loc::Global { id: GlobalId(0), offset: 0 };
    let store = Instruction::new(Mov, I16, [global, Loc::Imm(7)]);
    assert_eq!(fields::write(&store, &mut Vec::new()).unwrap().from_end, 6);
}

#[test]
fn a_hole_says_what_the_linker_may_do() {
    use crate::toolbox::x86::relocation::Kind;
    let kind = |instruction| fields::write(&instruction, &mut Vec::new()).unwrap().kind;
    let got = Loc::Got(GlobalId(0));
    let register = Loc::Reg(RBP);
    assert_eq!(kind(Instruction::new(Call, I64, [Loc::Function(GlobalId(0))])), Kind::Call);
    assert_eq!(kind(Instruction::new(Call, I64, [got])), Kind::RewritableGot);
    assert_eq!(kind(Instruction::new(Mov, I64, [register, got])), Kind::RewritableGotAfterRex);
    assert_eq!(kind(Instruction::new(Imul, I64, [register, got])), Kind::Got);
}

#[test]
fn jumps_are_short_wherever_they_fit() {
    const LABELS: u32 = 4000;
    let mut seed = 1_u32;
    let mut below = |limit: u32| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 16) % limit
    };
    let mut items = Vec::new();
    for label in 0..LABELS {
        let mnemonic = all_flags().get(below(20) as usize).map_or(Jmp, |&flags| JumpIf(flags));
        let target = (label + below(60)).saturating_sub(30).min(LABELS - 1);
        let filler = Item::Instruction(Instruction::new(Ret, I64, []));
        items.push(Item::Label(Label(label)));
        items.push(Item::Instruction(Instruction::new(mnemonic, I64, [Loc::Label(Label(target))])));
        items.extend(vec![filler; below(7) as usize]);
    }
    let lines = items.into_iter().map(|item| Line { item, origin: None }).collect();
    let code = Code { global: GlobalId(0), lines, tables: Vec::new(), labels: LABELS };
    let globals = [Global { symbol: "f".into(), ..Global::default() }];
    let mut asm = Asm::new(&globals);
    asm.code(&code);
    assert!(encode(&code).bytes == assembled(&asm.out));
}
