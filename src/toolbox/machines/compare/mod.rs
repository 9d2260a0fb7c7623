//! `minic compare`: tests an answer against its question, by running both on the same inputs.
//!
//!     x = a + a       x = a * 2       the programs agree on 398 inputs
//!     x = a + a       x = a * a       the programs differ on a=5
//!
//! The question sets the task. Its variables are those that count, and an input on which it does
//! not end is left out, just as an optimiser may drop a division whose result is not used.

mod inputs;
mod subject;
mod trial;

use crate::toolbox::base::message::{complaint, counted};
use crate::toolbox::ir::program::Program;
use crate::toolbox::reader::body::is_numbered;
use crate::toolbox::reader::values::Values;
use inputs::{Inputs, Spot};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use subject::Subject;
use trial::{Outcome, Stop};

const TRIALS: u64 = 1000;
/// The answer may take so many times the steps that the question may.
const PATIENCE: u64 = 10;

pub struct Verdict {
    pub agrees: bool,
    pub text: String,
    /// How many instructions the answer has, and how many it ran on average where both agreed.
    pub instructions: usize,
    pub steps: Option<f64>,
}

pub fn compare(both: [&Program; 2], given: &Values, most_steps: u64) -> Result<Verdict, String> {
    let question = Subject::new(both[0])?;
    let answer = Subject::new(both[1])?;
    check_given(given, [&question, &answer])?;
    let constants: BTreeSet<i32> = question.constants().chain(answer.constants()).collect();
    let constants = Vec::from_iter(constants);
    let outputs = question.outputs();
    let instructions = answer.instructions();
    let mut contest = Contest { question, answer, outputs, most_steps, tally: Tally::default() };
    for trial in 0..TRIALS {
        let mut inputs = Inputs::new(trial, given, &constants);
        if let Some(text) = contest.difference(&mut inputs) {
            return Ok(Verdict { agrees: false, text, instructions, steps: None });
        }
        if inputs.is_fixed() {
            break;
        }
    }
    let Tally { agreed, steps, .. } = &contest.tally;
    let steps = (!agreed.is_empty()).then(|| steps[1] as f64 / agreed.len() as f64);
    Ok(Verdict { agrees: steps.is_some(), text: contest.summary(), instructions, steps })
}

fn check_given(given: &Values, both: [&Subject; 2]) -> Result<(), String> {
    for subject in both {
        let arrays: Vec<String> = subject.arrays().iter().map(|&it| subject.name(it)).collect();
        given.check_kinds(&subject.variables(), &arrays)?;
    }
    let known: HashSet<String> = both.iter().flat_map(|subject| subject.names()).collect();
    let arrays = given.cells.keys().map(|(array, _)| array);
    for &name in given.numbers.keys().chain(arrays) {
        if !known.contains(name) && !is_numbered(name, "call.") {
            return Err(complaint(format!("neither program has an input '{name}'")));
        }
    }
    Ok(())
}

struct Contest<'a> {
    question: Subject<'a>,
    answer: Subject<'a>,
    outputs: Vec<String>,
    most_steps: u64,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    /// The inputs as text, so that one which is drawn twice counts once.
    agreed: HashSet<String>,
    /// The steps that each program took on those.
    steps: [u64; 2],
    /// For each way in which the question stopped: the first input that made it, and how many did.
    left_out: BTreeMap<Stop, (String, usize)>,
}

impl Contest<'_> {
    /// Runs both programs. Returns the report if they differ, and else keeps count.
    fn difference(&mut self, inputs: &mut Inputs) -> Option<String> {
        let expected = match trial::run(&self.question, inputs, self.most_steps) {
            Ok(outcome) => outcome,
            Err(stop) => {
                let (_, count) =
                    self.tally.left_out.entry(stop).or_insert_with(|| (inputs.to_string(), 0));
                *count += 1;
                return None;
            }
        };
        let limit = self.most_steps.saturating_mul(PATIENCE);
        let found = match trial::run(&self.answer, inputs, limit) {
            Ok(outcome) => outcome,
            Err(stop) => {
                // More steps might have been enough, so that is not called a difference.
                let verb = if stop == Stop::OutOfSteps { "may differ" } else { "differ" };
                let ending = format!("ends after {}", counted(expected.steps as usize, "step"));
                let sides = self.sides([ending, stopping(&self.answer, stop, limit)]);
                return Some(format!("the programs {verb} on {inputs}\n{sides}"));
            }
        };
        if let Some(sides) = self.mismatch([&expected, &found], inputs) {
            return Some(format!("the programs differ on {inputs}\n{}", self.sides(sides)));
        }
        if self.tally.agreed.insert(inputs.to_string()) {
            self.tally.steps[0] += expected.steps;
            self.tally.steps[1] += found.steps;
        }
        None
    }

    /// The first thing that two runs left different, as each left it.
    fn mismatch(&self, both: [&Outcome; 2], inputs: &mut Inputs) -> Option<[String; 2]> {
        let [expected, found] = both;
        if expected.calls != found.calls {
            let same = expected.calls.iter().zip(&found.calls).take_while(|(a, b)| a == b).count();
            return Some(both.map(|outcome| match outcome.calls.get(same) {
                Some(call) => format!("call {} is {call}", same + 1),
                None => format!("there is no call {}", same + 1),
            }));
        }
        for spot in self.spots(both) {
            let values = both.map(|outcome| match outcome.spots.get(&spot) {
                Some(&value) => value,
                None => inputs.value(&spot),
            });
            if values[0] != values[1] {
                return Some(values.map(|value| format!("{spot} = {value}")));
            }
        }
        let spell = |outcome: &Outcome| match outcome.result {
            Some(result) => format!("returns {result}"),
            None => "returns nothing".into(),
        };
        (expected.result != found.result).then(|| both.map(spell))
    }

    /// The question's variables, and the cells that either run has written.
    fn spots(&self, both: [&Outcome; 2]) -> BTreeSet<Spot> {
        let written = both.iter().flat_map(|outcome| outcome.spots.keys());
        let cells = written.filter(|spot| matches!(spot, Spot::Cell(..))).cloned();
        self.outputs.iter().cloned().map(Spot::Variable).chain(cells).collect()
    }

    fn summary(&self) -> String {
        let Contest { question, answer, tally, .. } = self;
        let agreed = tally.agreed.len();
        let size = |subject: &Subject, steps: u64| {
            let written = counted(subject.instructions(), "instruction");
            format!("{written}, {:.1} run on average", steps as f64 / agreed as f64)
        };
        let mut text = format!("nothing was compared, as {} never ended\n", question.file);
        if agreed > 0 {
            let sizes = self.sides([size(question, tally.steps[0]), size(answer, tally.steps[1])]);
            text = format!("the programs agree on {}\n{sizes}", counted(agreed, "input"));
        }
        for (&stop, (example, count)) in &tally.left_out {
            let trials = counted(*count, "trial");
            let reason = stopping(question, stop, self.most_steps);
            text += &format!("left out: {trials} in which {} {reason}", question.file);
            text += &format!(", as on {}\n", shortened(example));
        }
        let ours: HashSet<&String> = self.outputs.iter().collect();
        let mut extra = answer.outputs();
        extra.retain(|name| !ours.contains(name));
        if !extra.is_empty() {
            text += &format!("not compared, as only {} has them: ", answer.file);
            text += &(extra.join(" ") + "\n");
        }
        text
    }

    /// A line about each program.
    fn sides(&self, [first, second]: [String; 2]) -> String {
        format!("  {}: {first}\n  {}: {second}\n", self.question.file, self.answer.file)
    }
}

fn stopping(subject: &Subject, stop: Stop, limit: u64) -> String {
    match stop {
        Stop::Fault(deed, pos) => {
            format!("{deed} at line {}", subject.program.unit.sources.locate(pos).line)
        }
        Stop::OutOfSteps => format!("has not ended after {}", counted(limit as usize, "step")),
    }
}

/// A run that does not end may have read thousands of cells.
fn shortened(inputs: &str) -> String {
    const MOST: usize = 12;
    match inputs.match_indices(' ').nth(MOST - 1) {
        Some((end, _)) => format!("{} ...", &inputs[..end]),
        None => inputs.into(),
    }
}
