//! Jump tables: a switch whose cases lie close together looks up where to go, in one step.
//!
//!     cmp rdi, 4              cmp rax, 7
//!     jge .L9                 ja .Ldefault
//!     cmp rdi, 0              lea rcx, [rip+.Ltable]
//!     je ...                  jmp [rcx+rax*8]

use crate::machine::{Flags, Item, Loc, Mnemonic, Table};
use crate::{abi::*, arith::Width::*, gen_x86::*, ir::*};

/// With fewer cases than this, comparing is as quick.
const FEWEST_CASES: usize = 5;
/// How many entries a table may have for each case.
const MOST_ENTRIES: u64 = 12;

/// Marks the dense cases of each switch, giving up outliers until the rest are dense.
pub fn choose(f: &mut Function) {
    for switch in &mut f.switches {
        let (ranges, mut dense) = (&switch.ranges, 0..switch.ranges.len());
        let gap = |from: usize, to: usize| ranges[to].1.abs_diff(ranges[from].0);
        while dense.len() >= FEWEST_CASES && !are_close(&ranges[dense.clone()]) {
            if gap(dense.start, dense.start + 1) > gap(dense.end - 2, dense.end - 1) {
                dense.start += 1
            } else {
                dense.end -= 1
            }
        }
        let is_worthwhile = dense.len() >= ranges.len() / 2 && fit(&ranges[dense.clone()]);
        switch.dense = if is_worthwhile { dense } else { 0..0 };
    }
}

/// Whether a table can hold these cases.
pub fn fit(cases: &[(i64, i64)]) -> bool {
    cases.len() >= FEWEST_CASES && are_close(cases) && cases[0].0.unsigned_abs() < 1 << 31
}

fn are_close(cases: &[(i64, i64)]) -> bool {
    cases[cases.len() - 1].1.abs_diff(cases[0].0) < MOST_ENTRIES * cases.len() as u64
}

/// Prints a switch that has dense cases.
pub fn print(x86: &mut X86, value: Loc, switch: &Switch) {
    let (cases, default) =
        (&switch.ranges[switch.dense.clone()], switch.targets[switch.ranges.len()]);
    let (low, high) = (cases[0].0, cases[cases.len() - 1].1);
    let (table, has_outliers) = (x86.new_label(), cases.len() < switch.ranges.len());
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
