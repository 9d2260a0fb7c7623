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

/// The data goes in last, so that nothing in it is taken for a word to fill in.
pub fn fill(data: &Json, extras: Extras) -> String {
    include_str!("page.html")
        .replacen("{style}\n", &[include_str!("page.css"), extras.style].concat(), 1)
        .replacen("{policy}", extras.policy, 1)
        .replacen("{parts}\n", extras.parts, 1)
        .replacen("{legend}\n", extras.legend, 1)
        .replacen("{script}\n", &[SCRIPT, extras.script].concat(), 1)
        .replacen("{data}", data.text(), 1)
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
