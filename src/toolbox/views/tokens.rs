//! `minic tokens`: what the parser is given, after preprocessing.
//!
//!     1:1     Word    x
//!     1:3     Punct   +=

use super::placed::Placed;
use crate::toolbox::front::unit::Unit;

pub fn lines(unit: &Unit) -> Vec<Placed> {
    let mut out = Vec::new();
    for token in &unit.tokens {
        let site = unit.origins.site(token.pos);
        if unit.sources.file_at(site) == unit.main_file {
            let place = unit.sources.locate(site);
            let place = format!("{}:{}", place.line, place.column);
            let kind = format!("{:?}", token.kind);
            let line = format!("{place:7} {kind:7} {}", unit.names.text(token.name));
            out.push(Placed::new(line.trim_end().into(), [site]));
        }
    }
    out
}
