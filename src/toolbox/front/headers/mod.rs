//! The headers that belong to the compiler rather than to the C library, such as `<stddef.h>`.
//! They are part of the binary, so minic needs no installing.

use std::path::Path;

/// The folder that they seem to be in.
pub const FOLDER: &str = "<minic>";

const HEADERS: &[(&str, &str)] = &[
    ("bits/link.h", include_str!("link.h")),
    ("float.h", include_str!("float.h")),
    ("iso646.h", include_str!("iso646.h")),
    ("limits.h", include_str!("limits.h")),
    ("stdalign.h", include_str!("stdalign.h")),
    ("stdarg.h", include_str!("stdarg.h")),
    ("stdbool.h", include_str!("stdbool.h")),
    ("stddef.h", include_str!("stddef.h")),
    ("stdnoreturn.h", include_str!("stdnoreturn.h")),
    ("tgmath.h", include_str!("tgmath.h")),
];

/// The standard's headers for what minic leaves out, and what each one needs.
const REFUSED: &[(&str, &str)] = &[("complex.h", "_Complex"), ("stdatomic.h", "_Atomic")];

/// The number and the text of the header at `path`, if it is one of these.
pub fn find(path: &Path) -> Option<(usize, &'static str)> {
    // Every `#include` asks, and comparing bytes is much quicker than taking a path apart.
    if !path.as_os_str().as_encoded_bytes().starts_with(FOLDER.as_bytes()) {
        return None;
    }
    let name = path.strip_prefix(FOLDER).ok()?;
    let index = HEADERS.iter().position(|(known, _)| name == *known)?;
    Some((index, HEADERS[index].1))
}

/// The missing feature that the standard header `name` needs.
pub fn refused(name: &Path) -> Option<&'static str> {
    REFUSED.iter().find(|(known, _)| name.as_os_str() == *known).map(|&(_, feature)| feature)
}
