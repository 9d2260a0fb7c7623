//! How to read `minic alloc`: the rules of the allocator that ran, in a few lines.

use crate::toolbox::x86::allocators::Method;

const WEIGHTS: &str = "\
A weight adds up a value's uses (reads, writes and its declaration), each times how often it is
expected to run: 1 at the entry, half as often after a fork, and 4 times as often in a loop.";

const PRIORITY: &str = "\
Short-lived values choose first, then the heaviest; of equals, the one that starts first.
A slot costs one move a use. Only r12 to r15 survive a call, and each costs a push; any other
register costs two moves, a store and a load, times the calls that are expected.";

const COLOURING: &str = "\
A value with fewer neighbours than registers leaves the graph, the first born first. If none can,
the candidate is the one of least weight / neighbours. They choose in the opposite order.
A value that is live across a call may have only r12 to r15.";

const LINEAR_SCAN: &str = "\
[2, 5] is an interval of rows. The active ones have registers, and are listed by their ends.
If no register is free, then of the new one and the holders, the last to end is spilled.
A value that is live across a call may have only r12 to r15, and looks only at their holders.";

const SIGNS: &str = "# marks a constant. In the ranges, = is a register, ~ a spill and C a call.";

pub fn legend(method: Method) -> Vec<String> {
    let parts = rules(method).iter().chain(&[SIGNS]);
    parts.flat_map(|part| part.lines()).map(String::from).collect()
}

/// A paragraph each. The explain page shows them too.
pub fn rules(method: Method) -> &'static [&'static str] {
    match method {
        Method::Priority => &[WEIGHTS, PRIORITY],
        Method::Colouring => &[WEIGHTS, COLOURING],
        Method::LinearScan => &[LINEAR_SCAN],
    }
}
