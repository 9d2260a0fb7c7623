//! The everyday cases of the instructions, as typed operations that have nothing left to decide.
//!
//!     DIV.i32 v2, v0, 10        DivInt { dst: 2, lhs: 0, rhs: ZERO, constant: 10 }
//!
//! An operation that meets anything unusual, such as an unset bit or a bad address, changes
//! nothing and gives up. `step` then does its instruction in full, so all faults are found there.

use super::code::Code;
use super::crossing::Stacked;
use super::registers::Window;
use crate::arith::Cond;
use crate::source::Pos;
use crate::toolbox::machines::process::Places;
use crate::toolbox::machines::process::memory::Memory;
use crate::toolbox::machines::process::origin::{Cause, Origin};
use crate::toolbox::machines::process::stop::Site;
use crate::toolbox::machines::process::value::Value;

/// Every operation has the operands `a = lhs` and `b = rhs + constant`. One that is not wanted is
/// the register that holds zero.
#[derive(Clone, Copy, Default)]
pub struct Operation {
    pub action: Action,
    /// How many upper bits of the operands mean nothing.
    pub spare: u8,
    pub dst: u16,
    pub lhs: u16,
    pub rhs: u16,
    pub constant: i32,
    /// The index of an instruction, a function, a place or a switch; or the size of an element.
    pub index: u32,
    pub offset: i64,
    /// The instruction to go on with. It lies past any jump, and past any others that this does.
    pub then: u32,
}

#[derive(Clone, Copy, Default)]
#[repr(u8)]
#[rustfmt::skip]
pub enum Action {
    #[default]
    GiveUp,
    // Makes a variable unset. `index` is where it is declared.
    Declare,
    // `a + offset`: a copy, a constant or an address.
    Offset,
    // `a + b * index + offset`.
    Element,
    // The whole call that checks the index `a + offset` against the length `b`.
    Within,
    // `b` if `a` is not zero, and else the register `index`. Only optimised code has this.
    Select,
    Add, Sub, Mul, And, Or, Xor,
    // These give up where a signed number would overflow.
    AddInt, SubInt, MulInt, AddLong, SubLong, MulLong,
    DivInt, RemInt, DivLong, RemLong, DivUnsigned, RemUnsigned,
    Shl, Shr, UShr, RotateInt, RotateLong, SignExtend, ZeroExtend,
    Compare(Cond),
    AddDouble, SubDouble, MulDouble, DivDouble, AddFloat, SubFloat, MulFloat, DivFloat,
    // Flips the bits of `offset`.
    Negate,
    ToDouble, ToFloat, DoubleToFloat, FloatToDouble, DoubleToInt, FloatToInt,
    LoadI8, LoadU8, LoadI16, LoadU16, LoadI32, LoadU32, Load64,
    Store8, Store16, Store32, Store64,
    Jump, JumpEq, JumpNe, JumpLt, JumpLe, JumpGt, JumpGe, JumpULt, JumpULe, JumpUGt, JumpUGe,
    // These jump if the condition comes out as the flag.
    JumpDouble(Cond, bool), JumpFloat(Cond, bool),
    Switch, Receive,
    // These first put `b` in the place `dst`: extended, and then masked by `offset`.
    Send, Call, Return,
    // Sends the struct at `a`, of `index` bytes, to `offset` among the stack arguments.
    SendBlock,
    // With `offset` bytes of those.
    CallWithStack,
}

/// Why the operations have stopped, if none has given up.
pub enum Pause {
    /// Of the function with this number.
    Call(u32),
    /// The same, and how many bytes of arguments are on the stack.
    CallWithStack(u32, u32),
    Return,
}

/// Runs operations from `next` on, and leaves that where the function is to go on.
#[inline(always)]
pub fn run(
    code: &Code,
    next: &mut usize,
    mut registers: Window,
    memory: &mut Memory,
    places: &mut Places,
    outgoing: &mut Vec<(i32, Stacked)>,
) -> Option<Pause> {
    use Action::*;
    let operations = &code.operations[..];
    // A run most often starts by taking parameters or a result, and that needs no dispatch.
    while let op @ Operation { action: Receive, .. } = &operations[*next] {
        registers.set(op.dst, take(&places[op.index as usize])?);
        *next = op.then as usize;
    }
    loop {
        let op = &operations[*next];
        if !registers.are_set(op.lhs, op.rhs) {
            return None;
        }
        let a = registers.get(op.lhs);
        let b = registers.get(op.rhs).wrapping_add(op.constant.into());
        let address = || a.wrapping_add(op.offset);
        // With the bits that matter moved to the top, all widths compare alike.
        let top = |value: i64| value.wrapping_shl(op.spare.into());
        let signed = |value: i64| top(value).wrapping_shr(op.spare.into());
        let unsigned = |value: i64| (top(value) as u64).wrapping_shr(op.spare.into());
        let count = || if (b as u32) < 64 - u32::from(op.spare) { Some(b as u32) } else { None };
        let mut send = || fill(&mut places[usize::from(op.dst)], signed(b) & op.offset);
        // These two are macros, since they go on with the loop.
        macro_rules! jump_if {
            ($condition:expr) => {{
                if $condition {
                    *next = op.index as usize;
                } else {
                    // Or the compiler would choose without a jump, which nothing can predict.
                    std::hint::black_box(());
                    *next = op.then as usize;
                }
                continue;
            }};
        }
        macro_rules! only {
            ($effect:expr) => {{
                $effect;
                *next = op.then as usize;
                continue;
            }};
        }
        let result = match op.action {
            GiveUp => return None,
            Declare => {
                let site = Site { file: code.file, pos: Pos(op.index) };
                only!(registers.forget(op.dst, Origin::new(Cause::Variable, site)))
            }
            Offset => address(),
            Element => address().checked_add(signed(b).checked_mul(op.index.into())?)?,
            Within => {
                Some(signed(a).wrapping_add(op.offset)).filter(|index| (0..b).contains(index))?
            }
            Select if a as i32 != 0 => b,
            Select => registers.get(op.index as u16),
            Add => a.wrapping_add(b),
            Sub => a.wrapping_sub(b),
            Mul => a.wrapping_mul(b),
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            AddInt => (a as i32).checked_add(b as i32)?.into(),
            SubInt => (a as i32).checked_sub(b as i32)?.into(),
            MulInt => (a as i32).checked_mul(b as i32)?.into(),
            AddLong => a.checked_add(b)?,
            SubLong => a.checked_sub(b)?,
            MulLong => a.checked_mul(b)?,
            DivInt => (a as i32).checked_div(b as i32)?.into(),
            RemInt => (a as i32).checked_rem(b as i32)?.into(),
            DivLong => a.checked_div(b)?,
            RemLong => a.checked_rem(b)?,
            DivUnsigned => unsigned(a).checked_div(unsigned(b))? as i64,
            RemUnsigned => unsigned(a).checked_rem(unsigned(b))? as i64,
            Shl => a << count()?,
            Shr => signed(a) >> count()?,
            UShr => (unsigned(a) >> count()?) as i64,
            RotateInt => (a as i32).rotate_left(b as u32).into(),
            RotateLong => a.rotate_left(b as u32),
            SignExtend => signed(a),
            ZeroExtend => unsigned(a) as i64,
            Compare(cond) if cond.is_unsigned() => cond.holds(unsigned(a).cmp(&unsigned(b))).into(),
            Compare(cond) => cond.holds(top(a).cmp(&top(b))).into(),
            AddDouble => of_double(double(a) + double(b)),
            SubDouble => of_double(double(a) - double(b)),
            MulDouble => of_double(double(a) * double(b)),
            DivDouble => of_double(double(a) / double(b)),
            AddFloat => of_float(float(a) + float(b)),
            SubFloat => of_float(float(a) - float(b)),
            MulFloat => of_float(float(a) * float(b)),
            DivFloat => of_float(float(a) / float(b)),
            Negate => a ^ op.offset,
            ToDouble => of_double(signed(a) as f64),
            ToFloat => of_float(signed(a) as f32),
            DoubleToFloat => of_float(double(a) as f32),
            FloatToDouble => of_double(float(a).into()),
            DoubleToInt => whole(double(a))?,
            FloatToInt => whole(float(a).into())?,
            LoadI8 => i8::from_le_bytes(memory.peek(address())?).into(),
            LoadU8 => u8::from_le_bytes(memory.peek(address())?).into(),
            LoadI16 => i16::from_le_bytes(memory.peek(address())?).into(),
            LoadU16 => u16::from_le_bytes(memory.peek(address())?).into(),
            LoadI32 => i32::from_le_bytes(memory.peek(address())?).into(),
            LoadU32 => u32::from_le_bytes(memory.peek(address())?).into(),
            Load64 => i64::from_le_bytes(memory.peek(address())?),
            Store8 => only!(memory.poke(address(), (b as u8).to_le_bytes())?),
            Store16 => only!(memory.poke(address(), (b as u16).to_le_bytes())?),
            Store32 => only!(memory.poke(address(), (b as u32).to_le_bytes())?),
            Store64 => only!(memory.poke(address(), b.to_le_bytes())?),
            Jump => jump_if!(true),
            JumpEq => jump_if!(top(a) == top(b)),
            JumpNe => jump_if!(top(a) != top(b)),
            JumpLt => jump_if!(top(a) < top(b)),
            JumpLe => jump_if!(top(a) <= top(b)),
            JumpGt => jump_if!(top(a) > top(b)),
            JumpGe => jump_if!(top(a) >= top(b)),
            JumpULt => jump_if!((top(a) as u64) < top(b) as u64),
            JumpULe => jump_if!(top(a) as u64 <= top(b) as u64),
            JumpUGt => jump_if!(top(a) as u64 > top(b) as u64),
            JumpUGe => jump_if!(top(a) as u64 >= top(b) as u64),
            JumpDouble(cond, when) => jump_if!(holds(cond, double(a), double(b))? == when),
            JumpFloat(cond, when) => jump_if!(holds(cond, float(a), float(b))? == when),
            Switch => {
                *next = code.case(op.index, a);
                continue;
            }
            Send => only!(send()),
            Receive => take(&places[op.index as usize])?,
            Call => {
                send();
                *next = op.then as usize;
                return Some(Pause::Call(op.index));
            }
            SendBlock => {
                only!(outgoing.push((op.offset as i32, Stacked::Block(a, op.index as usize))))
            }
            CallWithStack => {
                *next = op.then as usize;
                return Some(Pause::CallWithStack(op.index, op.offset as u32));
            }
            Return => {
                send();
                return Some(Pause::Return);
            }
        };
        registers.set(op.dst, result);
        *next = op.then as usize;
    }
}

fn take(place: &Value) -> Option<i64> {
    if place.unset == 0 { Some(place.bits as i64) } else { None }
}

fn fill(place: &mut Value, word: i64) {
    place.bits = word as u128;
    place.unset = 0;
}

/// Unless one of them is a NaN.
fn holds<T: PartialOrd>(cond: Cond, a: T, b: T) -> Option<bool> {
    Some(cond.holds(a.partial_cmp(&b)?))
}

fn double(bits: i64) -> f64 {
    f64::from_bits(bits as u64)
}

fn float(bits: i64) -> f32 {
    f32::from_bits(bits as u32)
}

fn of_double(value: f64) -> i64 {
    value.to_bits() as i64
}

fn of_float(value: f32) -> i64 {
    value.to_bits().into()
}

/// Without its fraction, if even an `int` holds that.
fn whole(value: f64) -> Option<i64> {
    if value.abs() < i32::MAX.into() { Some(value as i64) } else { None }
}
