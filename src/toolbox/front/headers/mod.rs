//! The headers that are part of the binary, so that minic needs no installing.
//!
//! Some belong to the compiler, such as `<stddef.h>`. Those in `library/` stand in for glibc's on a
//! host that has none. They declare what the interpreter has, with glibc's types and constants.

use std::path::Path;

/// The folders that they seem to be in.
pub const FOLDER: &str = "<minic>";
pub const LIBRARY_FOLDER: &str = "<minic>/library";

macro_rules! with_texts {
    ($($path:literal)*) => { &[$(($path, include_str!($path))),*] };
}

const HEADERS: &[(&str, &str)] = with_texts! {
    "bits/link.h" "float.h" "iso646.h" "limits.h" "stdalign.h" "stdarg.h" "stdbool.h" "stddef.h"
    "stdatomic.h" "stdnoreturn.h" "tgmath.h"
    "library/features.h" "library/sys/types.h" "library/stdint.h" "library/inttypes.h"
    "library/stdio.h" "library/stdlib.h" "library/alloca.h" "library/string.h" "library/strings.h"
    "library/ctype.h" "library/assert.h" "library/errno.h" "library/math.h" "library/time.h"
    "library/sys/time.h" "library/setjmp.h" "library/signal.h" "library/locale.h"
    "library/unistd.h" "library/fcntl.h"
};

/// The standard's headers for what minic leaves out, and what each one needs.
const REFUSED: &[(&str, &str)] = &[("complex.h", "_Complex")];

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
