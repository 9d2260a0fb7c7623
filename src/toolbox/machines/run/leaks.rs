//! At exit, lists the heap blocks that the program could no longer have freed.
//!
//! It marks as a garbage collector would: from the globals and the running calls, through each word
//! that looks like a pointer. So a block that a global still points to is no leak.
//!
//!     warning: memory leak: 300 bytes in 3 blocks were allocated here and never freed

use super::machine::Machine;
use crate::toolbox::base::message::say;
use crate::toolbox::machines::process::address::BITS;
use crate::toolbox::machines::process::memory::Memory;
use crate::toolbox::machines::process::misuse::bytes;
use crate::toolbox::machines::process::object::{Kind, Object};
use crate::toolbox::machines::process::stop::{Site, show};
use std::collections::{BTreeMap, HashSet};

/// What has been lost of one place's allocations.
#[derive(Default)]
struct Loss {
    blocks: usize,
    size: usize,
}

struct Search<'m> {
    memory: &'m Memory<'m>,
    /// The start of each block that has been found.
    found: HashSet<i64>,
    unread: Vec<&'m [u8]>,
}

impl Machine<'_> {
    pub fn report_leaks(&self) {
        let is_block = |object: &&Object| object.kind == Kind::Heap;
        if !self.process.memory.live_objects().any(|object| is_block(&object)) {
            return;
        }
        let found = self.reachable_blocks();
        let mut losses: BTreeMap<Site, Loss> = BTreeMap::new();
        for block in self.process.memory.live_objects().filter(is_block) {
            if !found.contains(&block.start) {
                let loss = losses.entry(block.born).or_default();
                loss.blocks += 1;
                loss.size += block.size;
            }
        }
        for (site, Loss { blocks, size }) in losses {
            let size = bytes(size as i64);
            let message = match blocks {
                1 => format!("memory leak: a block of {size} was allocated here and never freed"),
                _ => format!(
                    "memory leak: {size} in {blocks} blocks were allocated here and never freed"
                ),
            };
            say(show(self.process.programs, site, "warning", &message));
        }
    }

    fn reachable_blocks(&self) -> HashSet<i64> {
        let memory = &self.process.memory;
        let mut search = Search { memory, found: HashSet::new(), unread: Vec::new() };
        for object in memory.live_objects() {
            if matches!(object.kind, Kind::Global | Kind::Local) {
                search.unread.push(&object.bytes);
            }
        }
        search.unread.extend(memory.arrays.iter().filter_map(|array| memory.rest(array.start)));
        for index in 0..self.frames.last().map_or(0, |frame| frame.end()) {
            search.follow(self.registers.get(index).bits as i64);
        }
        while let Some(bytes) = search.unread.pop() {
            // In a packed struct or a buffer, a pointer may start at any byte.
            for &word in bytes.array_windows() {
                search.follow(i64::from_le_bytes(word));
            }
        }
        search.found
    }
}

impl Search<'_> {
    fn follow(&mut self, word: i64) {
        // A program may keep a tag in the upper bits.
        let address = word & ((1 << BITS) - 1);
        // Most words are no pointers, so one counts only if it comes near its block.
        if let Some(block) = self.memory.object_near(address)
            && block.kind == Kind::Heap
            && block.owns(address)
            && self.found.insert(block.start)
        {
            self.unread.push(&block.bytes);
        }
    }
}
