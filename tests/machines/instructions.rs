//! Each instruction of the x86 interpreter, beside the real processor, on edge and random operands.
use crate::common::*;
use crate::generate::{Random, seeds};
use assert_cmd::Command;

/// A condition for each flag: carry, zero, sign, overflow and parity.
const ALL: &str = "c z s o p";
const CONDITIONS: &str =
    "e ne z nz s ns o no p np pe po b nb c nc ae nae be nbe a na l nl ge nge le nle g ng";

/// A, C and D stand for rax, rcx and rdx at each size, and M for memory.
const SIZES: [[&str; 4]; 4] = [
    ["al", "cl", "dl", "byte ptr [rbx]"],
    ["ax", "cx", "dx", "word ptr [rbx]"],
    ["eax", "ecx", "edx", "dword ptr [rbx]"],
    ["rax", "rcx", "rdx", "qword ptr [rbx]"],
];

/// Names, ways to give them operands, the least size, and the flags that are defined afterwards.
const INTEGER: &[(&str, &str, usize, &str)] = &[
    ("mov add adc sub sbb cmp and or xor test", "A,C/A,A/A,M/M,C/A,-3/M,100", 0, ALL),
    ("inc dec neg not", "A/M", 0, ALL),
    ("xchg", "A,C/A,M/M,C", 0, ALL),
    ("shl shr sar rol ror", "A/M,1/A,0", 0, ALL),
    ("shl shr sar rol ror", "A,7/M,5", 0, "c z s p"),
    ("shl shr sar", "A,cl/M,cl", 0, "z s p"),
    ("shl shr sar", "A,cl", 2, "c"),
    ("rol ror", "A,cl/M,cl", 0, "c z s p"),
    ("mul imul", "C/M", 0, "c o"),
    ("imul", "A,C/A,M/A,-7/A,M,1000", 1, "c o"),
    ("movzx movsx", "A,cl/A,byte ptr [rbx]", 1, ALL),
    ("movzx movsx", "A,cx/A,word ptr [rbx]", 2, ALL),
    ("movsx movsxd", "A,ecx/A,dword ptr [rbx]", 3, ALL),
    ("lea", "A,[rcx+rdx*4-9]/A,[rdx*8]", 1, ALL),
    ("bswap", "A", 2, ALL),
    ("bt", "A,C/M,37", 1, "c z"),
    ("cbw cwde cdqe cwd cdq cqo", "", 3, ALL),
    ("mov add xor xchg", "ah,cl/dl,ch/ah,byte ptr [rbx]", 3, ALL),
    ("or C,1; xor edx,edx; movzx eax,al; div", "C", 0, ""),
    ("or C,2; and C,-2; cwd; idiv", "cx", 1, ""),
    ("or C,2; and C,-2; cdq; idiv", "ecx", 2, ""),
    ("or C,2; and C,-2; cqo; idiv", "C", 3, ""),
    ("or C,1; xor edx,edx; or C,2; shr A; inc edx; div", "C", 1, ""),
    ("cvtsi2ss cvtsi2sd", "xmm0,C/xmm0,M", 2, ALL),
    ("cvttss2si cvttsd2si", "A,xmm1/A,[rbx]", 2, ALL),
    ("movd", "xmm0,C/A,xmm1", 2, ALL),
    ("movmskpd", "A,xmm1", 2, ALL),
    ("movlps movlpd", "xmm0,[rbx]/[rbx],xmm1", 3, ALL),
];

const PAIRS: &str = "movaps movups movdqa movdqu movss movsd movq andps andnpd por pxor ucomiss \
    comisd cvtss2sd cvtsd2ss paddb paddw paddd paddq psubb psubw psubd psubq pmullw pmuludq \
    pcmpeqb pcmpeqw pcmpeqd pcmpgtb pcmpgtw pcmpgtd punpcklbw punpcklwd punpckldq punpcklqdq \
    punpckhbw punpckhwd punpckhdq punpckhqdq unpcklps unpckhpd packsswb packssdw";
const STEMS: &str = "add sub mul div sqrt min max cmpeq cmplt cmple cmpneq cmpnlt cmpnle cmpunord";

fn cases() -> Vec<(String, &'static str)> {
    let mut cases = Vec::new();
    let mut add = |names: &str, forms: &str, least: usize, flags| {
        let names: Vec<&str> =
            if names.contains(';') { vec![names] } else { names.split(' ').collect() };
        for name in names {
            for form in forms.split('/') {
                for [a, c, d, m] in &SIZES[least..] {
                    let text = format!("{name} {form}").replace('A', a).replace('C', c);
                    cases.push((text.replace('D', d).replace('M', m), flags));
                }
            }
        }
    };
    for &(names, forms, least, flags) in INTEGER {
        add(names, forms, least, flags);
    }
    for condition in CONDITIONS.split(' ') {
        add(&format!("set{condition}"), "al", 3, "");
        add(&format!("cmov{condition}"), "A,M", 2, "");
        add(&format!("j{condition} 1f; not rax; 1:"), "", 3, "");
    }
    let shapes = |stem| ["ss", "sd", "ps", "pd"].map(|shape| format!("{stem}{shape}"));
    for name in STEMS.split(' ').flat_map(shapes).chain([PAIRS.into()]) {
        add(&name, "xmm0,xmm1/xmm0,[rbx]/xmm0,xmm0", 3, ALL);
    }
    add("movaps movups movss movsd movq movd", "[rbx],xmm0", 3, "");
    add("psllw pslld psllq psrlw psrld psrlq psraw psrad psrldq", "xmm0,3/xmm0,20/xmm0,70", 3, "");
    add("pshufd shufps shufpd", "xmm0,xmm1,0x1b/xmm0,[rbx],0xc6", 3, "");
    cases
}

fn operand(random: &mut Random) -> u64 {
    let reals = [0.0, -0.0, 1.5, -2.5, 3e9, -1e19, 1e-310, 1e300, f64::INFINITY, f64::NAN];
    let edge = 1u64 << random.pick(&[0, 4, 7, 8, 15, 16, 31, 32, 63]);
    match random.below(6) {
        0 => edge - random.below(2) as u64,
        1 => edge.wrapping_neg(),
        2 => random.pick(&reals).to_bits(),
        3 => u64::from((random.pick(&reals) as f32).to_bits()) * 0x1_0000_0001,
        _ => random.bits() >> random.pick(&[0, 0, 32, 57]),
    }
}

/// For each case, it prints a hash of all that the instruction may change, over all the operands.
fn program(cases: &[(String, &str)], seed: u64) -> String {
    let mut text = String::from(
        ".intel_syntax noprefix; .globl main; main: push rbx; push r12; push r13; lea rbx, cell[rip]\n",
    );
    for (case, flags) in cases {
        text += "lea r12, values[rip]; xor r13d, r13d; 2: movups xmm0, [r12]; movups xmm1, [r12+16]
            movups [rbx], xmm1; mov rax, [r12]; mov rcx, [r12+8]; mov rdx, [r12+24]; cmp rdx, rcx\n";
        text += case;
        for flag in flags.split_terminator(' ') {
            text += &format!("\nset{flag} sil; movzx esi, sil; lea r13, [rsi+r13*2]");
        }
        text += "\nlea r11, 3f[rip]; jmp mix; 3: jb 2b
            lea rdi, line[rip]; mov rsi, r13; mov al, 0; call printf\n";
    }
    text += "pop r13; pop r12; pop rbx; xor eax, eax; ret\nmix: movups [rbx+16], xmm0\n";
    for part in ["rax", "rcx", "rdx", "[rbx]", "[rbx+8]", "[rbx+16]", "[rbx+24]"] {
        text += &format!("xor r13, {part}; imul r13, r13, 0x1b873593; rol r13, 29\n");
    }
    text += "add r12, 8; lea rax, last[rip]; cmp r12, rax; jmp r11
        .data; line: .string \"%lx\\n\"; .balign 16; cell: .zero 32\nvalues:\n";
    let mut random = Random(seed);
    for _ in 0..150 {
        text += &format!(".quad {}\n", operand(&mut random));
    }
    text + "last: .zero 32; .section .note.GNU-stack,\"\",@progbits\n"
}

#[test]
fn each_instruction_does_what_the_processor_does() {
    let cases = cases();
    let dir = Scratch::new();
    for seed in seeds(1) {
        let source = dir.write("a.s", program(&cases, seed));
        Command::new("cc").args([&source, "-o", &dir.path("real")]).assert().success();
        let real = Command::new(dir.path("real")).assert().success();
        let real = String::from_utf8_lossy(&real.get_output().stdout).into_owned();
        let own = output(&["run", &source]);
        assert_eq!([real.lines().count(), own.lines().count()], [cases.len(); 2]);
        let hashes = cases.iter().zip(real.lines().zip(own.lines()));
        let wrong: Vec<_> = hashes.filter(|(_, (a, b))| a != b).map(|(case, _)| &case.0).collect();
        assert!(wrong.is_empty(), "seed {seed}: {wrong:?}");
    }
}
