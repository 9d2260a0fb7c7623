//! The checks that `rows` puts into the program, and their words.
//!
//!     grid[0][3]        out-of-bounds index: 3 is outside a row of 'grid', whose length is 3

use super::Family;
use crate::ast::{Kind, NodeId};
use crate::source::Pos;
use crate::toolbox::ir::program::Program;
use crate::toolbox::machines::process::Process;
use crate::toolbox::machines::process::address::count;
use crate::toolbox::machines::process::misuse::bytes;
use crate::toolbox::machines::process::stop::{Finding, Result, fault};

/// The built-in function that checks. It takes an index, a length and the array's node, and
/// returns the index.
pub const WITHIN: &str = "minic.within";

/// The same for an array that the library is given. It takes its address and its size, and returns
/// the address.
pub const FENCE: &str = "minic.fence";

pub const FUNCTIONS: Family = &[(WITHIN, within), (FENCE, fence)];

/// An array that lies inside a larger object, and that the coming call is given.
pub struct Fence {
    start: i64,
    /// In bytes.
    size: usize,
    /// How many calls are running. A later argument may call functions, which it does not bind.
    pub depth: usize,
    file: u32,
    array: NodeId,
}

const TEXT_HELP: &str = "an array needs room for all the characters and for the '\\0' after them";

const ROOM_HELP: &str = "a longer text would run past its end; give the array's own size";

pub const INDEX_HELP: &str = "indices start at 0, so the last is one less than the length";

fn within(m: &mut Process) -> Result<i64> {
    let index = m.word(0);
    let length = m.word(1);
    if (0..length).contains(&index) {
        return Ok(index);
    }
    let array = name(&m.programs[m.memory.now.file as usize], NodeId(m.int(2) as u32));
    let message =
        format!("out-of-bounds index: {index} is outside {array}, whose length is {length}");
    fault(Finding::from(message).help(INDEX_HELP))
}

fn fence(m: &mut Process) -> Result<i64> {
    let start = m.word(0);
    let array = NodeId(m.int(2) as u32);
    let depth = m.library.depth;
    m.library.fences.push(Fence { start, size: m.size(1), depth, file: m.memory.now.file, array });
    Ok(start)
}

impl Process<'_> {
    /// The array in which `size` bytes start but do not end.
    fn crossed_fence(&self, address: i64, size: usize) -> Option<&Fence> {
        let latest_first = self.library.fences.iter().rev();
        let mut own = latest_first.take_while(|fence| fence.depth == self.library.depth);
        own.find(|fence| {
            let offset = count(address.wrapping_sub(fence.start) as u64);
            offset < fence.size && size > fence.size - offset
        })
    }

    /// Sees that `size` bytes end in the array in which they start.
    pub(super) fn keep_inside(&self, verb: &str, address: i64, size: usize) -> Result<()> {
        let Some(fence) = self.crossed_fence(address, size) else { return Ok(()) };
        let array = name(&self.programs[fence.file as usize], fence.array);
        let access = format!("{verb} of {size} bytes at offset {}", address - fence.start);
        fault(format!("out-of-bounds {access} of {array}, which has {}", bytes(fence.size as i64)))
    }

    /// The same, unless they reach the end of the struct: `memset(s.first, 0, sizeof s)` means all.
    pub(super) fn keep_block_inside(&self, verb: &str, address: i64, size: usize) -> Result<()> {
        let Some(fence) = self.crossed_fence(address, size) else { return Ok(()) };
        let ast = &self.programs[fence.file as usize].ast;
        if let Kind::Member(whole, offset) = ast[fence.array].kind
            && let Some(end) = ast.types.size(ast[whole].ty)
            && size as u64 >= end - offset
        {
            return Ok(());
        }
        self.keep_inside(verb, address, size)
    }

    /// The bytes before the next zero, but at most `limit`.
    pub(super) fn text(&self, address: i64, limit: usize) -> Result<&[u8]> {
        let text = self.memory.string(address, limit)?;
        let size = limit.min(text.len() + 1);
        self.keep_inside("read", address, size).map_err(|stop| stop.help(TEXT_HELP))?;
        Ok(text)
    }

    /// Warns if a function is promised more room at `address` than there is. That does no harm until
    /// a longer text comes, which the learner's own trials may never bring.
    pub(super) fn watch_room(&mut self, address: i64, promised: usize) {
        let Some(rest) = self.memory.rest(address) else { return };
        if rest.len() < promised || self.crossed_fence(address, promised).is_some() {
            let message = format!("size too large: the array has no room for {promised} bytes");
            self.warn(Finding::from(message).help(ROOM_HELP));
        }
    }

    /// Writes `text` and then a zero.
    pub(super) fn put_text(&mut self, address: i64, text: &[u8]) -> Result<()> {
        self.keep_inside("write", address, text.len() + 1).map_err(|stop| stop.help(TEXT_HELP))?;
        let is_in_object = self.memory.write(address, 1).is_ok();
        let written = self.memory.put(address, &[text, &[0]].concat());
        written.map_err(|stop| if is_in_object { stop.help(TEXT_HELP) } else { stop })
    }
}

/// What to call the array that is this node.
fn name(program: &Program, array: NodeId) -> String {
    let whole = whole_name(program, array).unwrap_or_else(|| "an array".into());
    match program.ast[array].kind {
        Kind::Member(..) => whole,
        _ => format!("a row of {whole}"),
    }
}

/// The variable or the member from which subscripts have led to `node`.
fn whole_name(program: &Program, mut node: NodeId) -> Option<String> {
    let Program { unit, ast, .. } = program;
    while let Kind::Deref(inner) | Kind::Address(inner) | Kind::Binary(_, inner, _) = ast[node].kind
    {
        node = inner;
    }
    match ast[node].kind {
        Kind::Member(..) => member_name(program, node),
        Kind::Local(local) => {
            let definition = ast.definitions.iter().find(|it| node.0 <= it.body.0)?;
            Some(format!("'{}'", unit.names.text(definition.locals.get(local.index())?.name)))
        }
        Kind::Global(id) => Some(format!("'{}'", ast[id].symbol.split('.').next()?)),
        _ => None,
    }
}

/// Such as "the member 'next'", if the node is one.
pub fn member_name(Program { unit, ast, .. }: &Program, node: NodeId) -> Option<String> {
    let Kind::Member(whole, offset) = ast[node].kind else { return None };
    let mut members = ast.types.record(ast[whole].ty)?.members.iter();
    let size = ast.types.size(ast[node].ty);
    let member = members.find(|it| it.offset == offset && ast.types.size(it.ty) == size)?;
    Some(format!("the member '{}'", unit.names.text(member.name)))
}

/// The object that is read or written by the instruction which comes from `pos`.
pub fn accessed(Program { ast, .. }: &Program, pos: Pos) -> Option<NodeId> {
    let mut here =
        (0..ast.nodes.len() as u32).rev().map(NodeId).filter(|&node| ast[node].pos == pos);
    here.find_map(|node| match ast[node].kind {
        Kind::Assign(target, _) | Kind::Update { target, .. } => Some(target),
        Kind::Deref(_) | Kind::Member(..) => Some(node),
        _ => None,
    })
}
