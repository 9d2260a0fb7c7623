//! On random graphs, `minic flow` agrees with the definitions, which speak of paths.
use crate::common::*;
use crate::generate::Random;
use std::collections::{BTreeMap, BTreeSet};

const VARIABLES: [&str; 3] = ["a", "b", "c"];
/// Blocks 1 to this one have code. Block 0 is the entry, and the exit comes last.
const LAST: usize = 7;
const EXIT: usize = LAST + 1;

type Facts = BTreeSet<String>;

/// Each block is `x = y + z` once or twice, and a jump to anywhere. Most cycles have several ways in.
struct Graph {
    text: String,
    succs: Vec<Vec<usize>>,
    code: Vec<Vec<[&'static str; 3]>>,
}

fn random_graph(seed: u64) -> Graph {
    let mut random = Random(seed);
    let mut below = |limit: usize| random.bits() as usize % limit;
    let mut graph = Graph { text: String::new(), succs: vec![vec![1]], code: vec![vec![]] };
    for block in 1..=LAST {
        let code: Vec<_> = (0..1 + below(2)).map(|_| [0; 3].map(|_| VARIABLES[below(3)])).collect();
        graph.text += &format!("l{block}:\n");
        for [x, y, z] in &code {
            graph.text += &format!("{x} = {y} + {z}\n");
        }
        let target = 1 + below(EXIT);
        graph.text += &format!("if a < b goto l{target}\n");
        graph.succs.push(vec![block + 1, target]);
        graph.code.push(code);
    }
    graph.text += &format!("l{EXIT}:\nreturn c\n");
    graph.succs.push(vec![]);
    graph.code.push(vec![]);
    graph
}

impl Graph {
    /// The blocks at whose head some path from `starts` arrives, through blocks that are open.
    fn arrivals(&self, starts: &[usize], is_open: impl Fn(usize) -> bool) -> BTreeSet<usize> {
        let mut seen = BTreeSet::new();
        let mut work = starts.to_vec();
        while let Some(block) = work.pop() {
            if seen.insert(block) && is_open(block) {
                work.extend(&self.succs[block]);
            }
        }
        seen
    }

    fn writes(&self, block: usize, variable: &str) -> bool {
        self.code[block].iter().any(|[x, ..]| *x == variable)
    }

    fn dominates(&self, block: usize, other: usize) -> bool {
        block == other || !self.arrivals(&[0], |each| each != block).contains(&other)
    }

    fn frontier(&self, block: usize) -> Facts {
        let dominated = (0..=EXIT).filter(|&other| self.dominates(block, other));
        let next = dominated.flat_map(|other| self.succs[other].clone());
        let ends = next.filter(|&next| next == block || !self.dominates(block, next));
        ends.map(|end| format!("B{end}")).collect()
    }

    fn live(&self, block: usize) -> Facts {
        let reads_first = |block: usize, variable: &str| {
            let mention = self.code[block].iter().find(|line| line.contains(&variable));
            let at_the_end = block == EXIT || block > 0 && variable != "c";
            mention.map_or(at_the_end, |line| line[1..].contains(&variable))
        };
        let is_live = |variable: &&str| {
            let arrivals = self.arrivals(&[block], |each| !self.writes(each, variable));
            arrivals.iter().any(|&each| reads_first(each, variable))
        };
        VARIABLES.into_iter().filter(is_live).map(String::from).collect()
    }

    fn reaching(&self, block: usize) -> Facts {
        let mut facts = Facts::new();
        let mut number = 0;
        for (source, code) in self.code.iter().enumerate() {
            for (at, [x, ..]) in code.iter().enumerate() {
                number += 1;
                let is_last = code[at + 1..].iter().all(|[later, ..]| later != x);
                let arrivals = self.arrivals(&self.succs[source], |each| !self.writes(each, x));
                if is_last && arrivals.contains(&block) {
                    facts.insert(format!("d{number}"));
                }
            }
        }
        facts
    }

    /// An expression is missing if a path from the entry, or from a kill, does not work it out.
    fn available(&self, block: usize) -> Facts {
        let mut facts = Facts::new();
        for [_, y, z] in self.code.concat() {
            let last_word = |block: usize| {
                self.code[block].iter().rev().find_map(|line| match line {
                    [x, ..] if *x == y || *x == z => Some(false),
                    _ => (line[1..] == [y, z]).then_some(true),
                })
            };
            let mut starts = vec![0];
            for killer in (0..=EXIT).filter(|&each| last_word(each) == Some(false)) {
                starts.extend(&self.succs[killer]);
            }
            if !self.arrivals(&starts, |each| last_word(each) != Some(true)).contains(&block) {
                facts.insert(format!("{y} + {z}"));
            }
        }
        facts
    }
}

/// For each block, the set in `column` of the last table that has one for it.
fn sets(report: &str, column: usize) -> BTreeMap<usize, Facts> {
    let mut sets = BTreeMap::new();
    for row in report.lines().filter_map(|line| line.strip_prefix("    B")) {
        let Some(set) = row.split('{').nth(1 + column) else { continue };
        let members = set.split('}').next().unwrap().split(", ");
        let members = members.filter(|name| !name.is_empty() && !name.ends_with("@entry"));
        let block = row.split(' ').next().unwrap().parse().unwrap();
        sets.insert(block, members.map(String::from).collect());
    }
    sets
}

#[test]
fn frontiers_and_analyses_agree_with_the_paths() {
    let dir = Scratch::new();
    let mut irreducible = 0;
    for seed in crate::generate::seeds(40) {
        let graph = random_graph(seed);
        let lab = dir.write("lab.tac", &graph.text);
        let check = |options: &[&str], column: usize, by_paths: fn(&Graph, usize) -> Facts| {
            let report = output(&[&["flow", &lab], options].concat());
            let expected = (0..=EXIT).map(|block| (block, by_paths(&graph, block))).collect();
            assert_eq!(sets(&report, column), expected, "seed {seed}:\n{report}");
            report
        };
        irreducible += check(&[], 0, Graph::frontier).matches("irreducible").count();
        check(&["--analysis=live"], 1, Graph::live);
        check(&["--analysis=reaching"], 0, Graph::reaching);
        check(&["--analysis=available"], 0, Graph::available);
    }
    assert!(irreducible > 0);
}
