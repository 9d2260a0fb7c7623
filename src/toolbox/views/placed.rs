//! A line of a view, with the places in the source that it is about.
//!
//! A command prints only the text. The page also lights the places.

use crate::source::Pos;

pub struct Placed {
    pub text: String,
    pub places: Vec<Pos>,
}

impl Placed {
    pub fn new(text: String, places: impl IntoIterator<Item = Pos>) -> Placed {
        Placed { text, places: places.into_iter().collect() }
    }
}

impl From<String> for Placed {
    fn from(text: String) -> Placed {
        Placed::new(text, [])
    }
}

pub fn text(lines: &[Placed]) -> String {
    lines.iter().flat_map(|line| [&line.text, "\n"]).collect()
}
