//! Each instruction beside its bytes, and what the linker is to fill in.
//!
//!        4  48 01 f7                        add rdi, rsi
//!        7  e8 00 00 00 00                  call puts
//!        8     R_X86_64_PLT32 puts-4

use crate::asm::Asm;
use crate::globals::Global;
use crate::machine::{Code, Item, Loc};
use crate::toolbox::x86::encode::{Hole, encode, parts};

/// Room for ten bytes. Few instructions have more.
const BYTES_COLUMNS: usize = 30;

/// Offsets count from the function's start.
pub fn listing(code: &Code, globals: &[Global], shows_fields: bool) -> String {
    let encoded = encode(code);
    let mut holes = encoded.holes.iter().peekable();
    let mut out =
        format!("{}: {} bytes\n", globals[code.global.index()].symbol, encoded.bytes.len());
    for (index, line) in code.lines.iter().enumerate() {
        let text = || printed(code, globals, |asm| asm.item(code, &line.item));
        let instruction = match &line.item {
            Item::Instruction(instruction) => instruction,
            Item::Label(_) => {
                out += &format!("{:6}  {:BYTES_COLUMNS$}{}", "", "", text());
                continue;
            }
            Item::Table(_) | Item::Frame(_) => continue,
        };
        let bytes = encoded.bytes_of(index);
        out += &format!("{:6x}  {:BYTES_COLUMNS$}{}", encoded.starts[index], hex(bytes), text());
        if shows_fields {
            for (name, part) in parts(instruction, bytes) {
                out += &format!("{:11}{name:14}{}\n", "", field(name, part));
            }
        }
        if let Some((_, hole)) = holes.next_if(|(owner, _)| *owner == index) {
            let offset = encoded.starts[index + 1] - u32::from(hole.from_end);
            out += &format!("{offset:6x}     {}\n", relocation(hole, code, globals));
        }
    }
    out
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
}

/// ModRM and SIB are three numbers each.
fn field(name: &str, bytes: &[u8]) -> String {
    let [high, middle, low] = match name {
        "ModRM" => ["mod", "reg", "rm"],
        "SIB" => ["scale", "index", "base"],
        _ => return hex(bytes),
    };
    let bits = format!("{:08b}", bytes[0]);
    format!("{}  {high}={} {middle}={} {low}={}", hex(bytes), &bits[..2], &bits[2..5], &bits[5..])
}

fn relocation(hole: &Hole, code: &Code, globals: &[Global]) -> String {
    let target = match hole.target {
        Loc::Global { id, .. } | Loc::Got(id) | Loc::ThreadEntry(id) | Loc::Function(id) => {
            &globals[id.index()].symbol
        }
        Loc::Table(label) => &printed(code, globals, |asm| _ = asm.label(label)),
        other => unreachable!("{other:?} leaves no hole"),
    };
    match hole.addend() {
        0 => format!("{} {target}", hole.kind.name()),
        addend => format!("{} {target}{addend:+}", hole.kind.name()),
    }
}

fn printed(code: &Code, globals: &[Global], print: impl FnOnce(&mut Asm)) -> String {
    let mut asm = Asm::new(globals);
    asm.function = code.global;
    print(&mut asm);
    String::from_utf8_lossy(&asm.out).into_owned()
}
