//! From an instruction to its block.

use crate::flow::Cfg;

impl Cfg {
    pub fn block_holding(&self, at: usize) -> usize {
        self.starts.partition_point(|&start| start <= at) - 1
    }
}
