//! Puts the page together: its frame, its style, its scripts and its data.

use super::json::Json;
use crate::toolbox::views::legend::rules;
use crate::toolbox::x86::allocators::Method;

/// What draws the panes.
const SCRIPT: &str = concat!(
    include_str!("script/data.js"),
    include_str!("script/listings.js"),
    include_str!("script/graph.js"),
    include_str!("script/loops.js"),
    include_str!("script/chart.js"),
    include_str!("script/light.js"),
    include_str!("script/choose.js"),
);

/// What a page adds to the parts that all have.
#[derive(Default)]
pub struct Extras<'a> {
    /// What else the browser is to allow.
    pub policy: &'a str,
    /// More HTML, which the script puts in its places.
    pub parts: &'a str,
    pub style: &'a str,
    pub legend: &'a str,
    pub script: &'a str,
}

pub fn explain(data: &Json, method: Method) -> String {
    let script = include_str!("script/address.js");
    fill(data, Extras { legend: &legend(method), script, ..Extras::default() })
}

/// One pass fills all the gaps, so that nothing in a program is taken for a word to fill in.
pub fn fill(data: &Json, extras: Extras) -> String {
    let mut page = String::new();
    for piece in include_str!("page.html").split(['{', '}']) {
        page.extend(match piece {
            "policy" => [extras.policy, ""],
            "style" => [include_str!("page.css"), extras.style],
            "legend" => [extras.legend, ""],
            "parts" => [extras.parts, ""],
            "data" => [data.text(), ""],
            "script" => [SCRIPT, extras.script],
            _ => [piece, ""],
        });
    }
    page
}

/// What *why?* opens: the rules of an allocator.
pub fn legend(method: Method) -> String {
    let name = match method {
        Method::Priority => return include_str!("priority.html").into(),
        Method::Colouring => "graph colouring",
        Method::LinearScan => "linear scan",
    };
    let mut html = format!("<h3>How {name} chooses homes</h3>\n");
    for paragraph in rules(method) {
        html += &format!("<p>{paragraph}</p>\n");
    }
    html
}
