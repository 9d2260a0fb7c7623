//! The jump through a table, for a switch whose dense cases the `tables` pass has marked.
//!
//!     cmp rdi, 4              cmp rax, 7
//!     jge .L9                 ja .Ldefault
//!     cmp rdi, 0              lea rcx, [rip+.Ltable]
//!     je ...                  jmp [rcx+rax*8]

use crate::abi::{RAX, RCX};
use crate::arith::Width::I64;
use crate::gen_x86::{AX, CX, X86};
use crate::ir::Switch;
use crate::machine::{Flags, Item, Loc, Mnemonic, Table};

/// Prints a switch that has dense cases.
pub fn print(x86: &mut X86, value: Loc, switch: &Switch) {
    let cases = &switch.ranges[switch.dense.clone()];
    let default = switch.targets[switch.ranges.len()];
    let (low, _) = cases[0];
    let (_, high) = cases[cases.len() - 1];
    let has_outliers = cases.len() < switch.ranges.len();
    let table = x86.new_label();
    let elsewhere = if has_outliers { x86.new_label() } else { default };
    let index = if low == 0 {
        x86.register(value, RAX)
    } else {
        x86.two_address(Mnemonic::Sub, I64, AX, value, Loc::Imm(low));
        RAX
    };
    // Below `low`, the difference is a huge unsigned number, so one comparison guards both ends.
    x86.ins(Mnemonic::Cmp, I64, [Loc::Reg(index), Loc::Imm(high - low)]);
    x86.jump_if(Flags::Above, elsewhere);
    x86.ins(Mnemonic::Lea, I64, [CX, Loc::Table(table)]);
    x86.ins(Mnemonic::Jmp, I64, [Loc::at(RCX, 0).indexed(Some((index, I64)))]);
    let target_of = |value: i64| {
        let case = switch.ranges.partition_point(|&(_, end)| end < value);
        if switch.ranges[case].0 <= value { switch.targets[case] } else { default }
    };
    x86.code.tables.push(Table { label: table, targets: (low..=high).map(target_of).collect() });
    x86.add(Item::Table(x86.code.tables.len() - 1));
    if has_outliers {
        x86.label(elsewhere);
        let value = x86.in_reg(value, AX);
        x86.search(value, switch, 0..switch.ranges.len());
    }
}
