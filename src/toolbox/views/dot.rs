//! Writes a graph in Graphviz's language. Every label is quoted, so that it stays text.
//!
//!     digraph {
//!       n0 [label="Neg : int"]
//!       n0 -> n1 [label=""]
//!     }

use std::fmt::Write;

/// Graphviz's reader refuses a very long string, and nobody could read it in a picture.
const MOST_CHARS: usize = 200;

pub struct Graph {
    text: String,
    arrow: &'static str,
}

impl Graph {
    pub fn new(is_directed: bool) -> Graph {
        let kind = if is_directed { "digraph" } else { "graph" };
        let arrow = if is_directed { "->" } else { "--" };
        let font = "fontname=monospace";
        let mut text = format!("{kind} {{\n");
        _ = writeln!(text, "  graph [{font} ordering=out]");
        _ = writeln!(text, "  node [{font} shape=box]");
        _ = writeln!(text, "  edge [{font}]");
        Graph { text, arrow }
    }

    /// `style` is ours, and is not quoted. Several lines are set flush left.
    pub fn node(&mut self, id: usize, lines: &[impl AsRef<str>], style: &str) {
        let end = if lines.len() > 1 { "\\l" } else { "" };
        let quoted: Vec<_> =
            lines.iter().map(|line| format!("\"{}{end}\"", escape(line.as_ref()))).collect();
        _ = writeln!(self.text, "  n{id} [label={}{style}]", quoted.join(" + "));
    }

    pub fn edge(&mut self, from: usize, to: usize, label: &str) {
        let label = match label {
            "" => String::new(),
            _ => format!(" [label=\" {}\"]", escape(label)),
        };
        _ = writeln!(self.text, "  n{from} {} n{to}{label}", self.arrow);
    }

    /// Puts a frame with a title round the nodes that follow, until `close`.
    pub fn open(&mut self, title: &str) {
        let id = self.text.len();
        _ = writeln!(self.text, "subgraph cluster{id} {{\n  label=\"{}\"", escape(title));
    }

    pub fn close(&mut self) {
        self.text += "}\n";
    }

    pub fn finish(self) -> String {
        self.text + "}\n"
    }
}

/// Within quotes, Graphviz still gives a meaning to a backslash and to `&name;`.
fn escape(text: &str) -> String {
    let mut shown: String = text.chars().take(MOST_CHARS).collect();
    if shown.len() < text.len() {
        shown += "...";
    }
    shown.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
