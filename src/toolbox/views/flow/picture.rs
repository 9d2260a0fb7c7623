//! The shape of a function for Graphviz: its graph, its dominator tree and its loop tree.
//!
//!     n1 [label="B1\l" + "L0:\l" + "if n <= 9 goto L2\l"]
//!     n5 [label="B1\l" + "frontier {B1}\l"]

use super::text::loop_facts;
use super::{Shape, name, set_of};
use crate::toolbox::views::dot::Graph;
use crate::toolbox::views::graphs::{draw_blocks, lines_by_block};

pub struct Picture {
    graph: Graph,
    /// How many numbers the nodes so far have taken.
    taken: usize,
}

impl Picture {
    pub fn new() -> Picture {
        Picture { graph: Graph::new(true), taken: 0 }
    }

    pub fn finish(self) -> String {
        self.graph.finish()
    }

    pub fn add_shape(&mut self, shape: &Shape) {
        self.add_blocks(shape, "blocks", lines_by_block(&shape.printer(), &shape.cfg));
        self.add_dominators(shape);
        if !shape.loops.loops.is_empty() {
            self.add_loops(shape);
        }
    }

    /// The control-flow graph, with these lines below each block's name.
    pub fn add_blocks(&mut self, shape: &Shape, title: &str, mut labels: Vec<Vec<String>>) {
        for (block, label) in labels.iter_mut().enumerate() {
            label.insert(0, name(block));
        }
        let first = self.open(shape, title);
        draw_blocks(&mut self.graph, first, shape.f, &shape.cfg, labels);
        self.graph.close();
    }

    fn add_dominators(&mut self, shape: &Shape) {
        let first = self.open(shape, "dominator tree");
        for &block in &shape.dominators.order {
            let frontier = format!("frontier {}", set_of(&shape.frontiers[block]));
            self.graph.node(first + block, &[name(block), frontier], "");
            if block != 0 {
                self.graph.edge(first + shape.dominators.parent[block], first + block, "");
            }
        }
        self.graph.close();
    }

    fn add_loops(&mut self, shape: &Shape) {
        let first = self.open(shape, "loop tree");
        for (id, found) in shape.loops.loops.iter().enumerate().rev() {
            self.graph.node(first + id, &loop_facts(shape, found.header), "");
            if let Some(parent) = found.parent {
                self.graph.edge(first + parent, first + id, "");
            }
        }
        self.graph.close();
    }

    /// Starts a frame with room for a node for each block, and returns the first one's number.
    fn open(&mut self, shape: &Shape, title: &str) -> usize {
        self.graph.open(&format!("{}: {title}", shape.symbol()));
        let first = self.taken;
        self.taken += shape.cfg.blocks().len();
        first
    }
}
