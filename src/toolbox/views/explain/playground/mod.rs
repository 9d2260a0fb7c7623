//! The playground: the same page, with an editor and the compiler itself beside the panes.
//!
//! Its scripts ask the compiler for `explain --json` and for `run`, as a shell would.

use super::json::Json;
use super::page::{self, Extras};
use crate::alloc_regs::POOL;
use crate::toolbox::opt::{PASSES, Pass};
use crate::toolbox::x86::allocators::Method;

const SCRIPT: &str = concat!(
    include_str!("runner.js"),
    include_str!("editor.js"),
    include_str!("indent.js"),
    include_str!("options.js"),
    include_str!("views.js"),
    include_str!("follow.js"),
    include_str!("inputs.js"),
    include_str!("console.js"),
    include_str!("machine.js"),
    include_str!("stepping.js"),
    include_str!("moves.js"),
    include_str!("work.js"),
    include_str!("drafts.js"),
    include_str!("links.js"),
    include_str!("start.js"),
);

/// `compiler` is minic as gzipped wasm. Each example has a file's name and its text.
pub fn page(compiler: &[u8], examples: Vec<[String; 2]>) -> String {
    let example =
        |[name, text]: [String; 2]| Json::object([("name", name.into()), ("text", text.into())]);
    let setup = Json::object([
        ("welcome", include_str!("welcome.c").into()),
        ("examples", Json::array(examples.into_iter().map(example))),
        ("registers", POOL.len().into()),
        ("passes", Json::array(PASSES.iter().map(describe))),
    ]);
    let parts = format!(
        "{}<script type=\"text/plain\" id=\"worker\">\n{}</script>\n\
         <script type=\"text/plain\" id=\"compiler\">{}</script>\n\
         <script type=\"application/json\" id=\"setup\">{}</script>\n",
        include_str!("parts.html"),
        include_str!("worker.js"),
        base64(compiler),
        setup.text()
    );
    let extras = Extras {
        policy: " 'wasm-unsafe-eval'; worker-src blob:",
        parts: &parts,
        style: include_str!("playground.css"),
        script: SCRIPT,
        legend: &legends(),
    };
    let nothing = ["source", "registers", "functions", "glossary", "stages"];
    page::fill(&Json::object(nothing.map(|key| (key, Json::array(Vec::<Json>::new())))), extras)
}

fn describe(pass: &Pass) -> Json {
    Json::object([
        ("name", pass.name.into()),
        ("about", pass.about.into()),
        ("isPlain", pass.is_plain.into()),
    ])
}

/// The page shows the one for the allocator that is chosen.
fn legends() -> String {
    let methods = [
        ("priority", Method::Priority),
        ("colouring", Method::Colouring),
        ("linear-scan", Method::LinearScan),
    ];
    methods
        .map(|(name, it)| format!("<div class=\"{name}\">\n{}</div>\n", page::legend(it)))
        .concat()
}

/// Each three bytes become four letters. `atob` needs no `=` after the last.
fn base64(bytes: &[u8]) -> String {
    const LETTERS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut text = String::new();
    for group in bytes.chunks(3) {
        let mut word = [0; 4];
        word[..group.len()].copy_from_slice(group);
        for index in 0..=group.len() {
            let six_bits = u32::from_be_bytes(word) >> (26 - 6 * index) & 63;
            text.push(LETTERS[six_bits as usize].into());
        }
    }
    text
}

#[test]
fn base64_is_that_of_rfc_4648() {
    assert_eq!(
        ["f", "fo", "foobar"].map(|text| base64(text.as_bytes())),
        ["Zg", "Zm8", "Zm9vYmFy"]
    );
}
