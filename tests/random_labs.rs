//! Random three-address code keeps its meaning, whatever the passes do to it.
mod common;
mod model;
use {common::*, model::*};

#[test]
fn optimised_labs_mean_the_same() {
    let dir = Scratch::new();
    for seed in 0..150 {
        let lab = random_lab(seed);
        let better = output(&["opt", &dir.write("lab.tac", &lab)]);
        assert_eq!(meaning(&better), meaning(&lab), "seed {seed}:\n{lab}\n{better}");
        let again = output(&["opt", &dir.write("lab.tac", &better)]);
        assert_eq!(meaning(&again), meaning(&lab), "seed {seed}:\n{better}\n{again}");
    }
}
