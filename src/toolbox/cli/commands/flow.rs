//! `minic flow`.

use super::{Subcommand, deliver};
use crate::toolbox::base::message::complaint;
use crate::toolbox::cli::load;
use crate::toolbox::cli::options::Options;
use crate::toolbox::ir::dataflow::{ANALYSES, Analysis};
use crate::toolbox::views::flow::rounds::{ROOM, Worked};
use crate::toolbox::views::flow::{Shape, picture::Picture, text};
use crate::toolbox::views::placed;

pub const COMMAND: Subcommand = Subcommand {
    name: "flow",
    flags: &["--function=", "--analysis=", "--dot"],
    help: "show blocks, dominators, loops and data flow

  minic flow 'int f(int n) { while (n > 9) n = n / 2; return n; }'
  minic flow --analysis live lab.tac

  --function NAME   show only this function
  --analysis NAME   work a data-flow problem, round by round: live, reaching or
                    available
  --dot             draw it: pipe it to `dot -Tsvg`
  -O                show it after the passes

A block dominates another if every path from the entry to that one passes it.
Its frontier is where that ends: the blocks where its paths meet others.",
    run,
};

fn run(options: &Options) -> Result<(), String> {
    let analysis = options.value("--analysis").map(named).transpose()?;
    let program = load::optimized(options)?;
    let mut reports = Vec::new();
    let mut picture = Picture::new();
    let mut room = ROOM;
    for f in program.shown(options.function())? {
        let shape = Shape::new(&program, f)?;
        if let Some(analysis) = analysis {
            let worked = Worked::new(&shape, analysis, &mut room)?;
            if options.has("--dot") {
                picture.add_blocks(&shape, analysis.title, worked.labels());
            } else {
                reports.push(placed::text(&worked.report()));
            }
        } else if options.has("--dot") {
            picture.add_shape(&shape);
        } else {
            reports.push(placed::text(&text::report(&shape)));
        }
    }
    let text = if options.has("--dot") { picture.finish() } else { reports.join("\n") };
    deliver(options, &program.unit, text)
}

fn named(name: &str) -> Result<&'static Analysis, String> {
    ANALYSES.iter().find(|analysis| analysis.name == name).ok_or_else(|| {
        let known: Vec<&str> = ANALYSES.iter().map(|analysis| analysis.name).collect();
        complaint(format!("there is no analysis '{name}'; the choices are {}", known.join(", ")))
    })
}
