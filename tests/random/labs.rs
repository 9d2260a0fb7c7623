//! Random three-address code keeps its meaning, whatever the passes do to it.
use {crate::common::*, crate::model::*};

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

#[test]
fn the_interpreter_agrees_with_the_model() {
    let dir = Scratch::new();
    let inputs: Vec<String> =
        start().iter().map(|(name, value)| format!("{name}={value}")).collect();
    for seed in 0..60 {
        let (lab, mut memory) = (random_lab(seed), start());
        let level = ["-O0", "-O"][seed as usize % 2];
        let run = minic().args(["run", level, &dir.write("lab.tac", &lab)]).args(&inputs).output();
        for line in
            String::from_utf8(run.unwrap().stdout).unwrap().replace("return", "_result =").lines()
        {
            let (name, value) = line.split_once(" = ").unwrap();
            memory.insert(name.into(), value.parse().unwrap());
        }
        assert_eq!(memory, meaning(&lab), "seed {seed}:\n{lab}");
    }
}

#[test]
fn every_mark_means_the_same_on_every_machine() {
    let dir = Scratch::new();
    let built = dir.path("prog");
    let all_passes = "-O2 -fnarrow -fstrength -fcmov";
    for seed in crate::generate::seeds(8) {
        let lab = crate::generate::narrow::lab(seed);
        let source = dir.write("lab.tac", &lab.code);
        for flags in ["-O0", "-O2", all_passes, "-O2 --regs 0"] {
            let mut args: Vec<&str> = flags.split(' ').collect();
            args.push(&source);
            args.extend(lab.inputs.iter().map(String::as_str));
            let context = format!("seed {seed}, {flags}:\n{}", lab.code);
            if !flags.contains("--regs") {
                assert_eq!(output(&[&["run"], &args[..]].concat()), lab.printed, "{context}");
            }
            output(&[&["-o", &built], &args[..]].concat());
            let native = std::process::Command::new(&built).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&native.stdout), lab.printed, "{context}");
        }
    }
}
