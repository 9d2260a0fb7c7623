//! Guesses what a line that cannot be read was meant to be, and shows how minic writes that.
//!
//!     x = f(a)        expected an operator before '('; minic writes 'x = call f(a, b)', or ...

use super::dialect::is_among;
use super::words::{Word, is_name};

const ANY: &str = "'x = y + z', 'x = a[i]', 'if x < y goto L', 'goto L', 'L:' and 'return x'";
const CALL: &str = "'x = call f(a, b)', or 'param a', 'param b' and 'x = call f, 2'";
const BRANCH: &str = "'if x < y goto L' or 'ifFalse x goto L', with one comparison at most";
const POINTER: &str = "an array by its name, with no address: 'x = a[t1]' and 'a[t1] = x'";
const ELEMENT: &str = "'x = a[t1]' and 'a[t1] = x', with one whole offset and no other operator";
const TALK: &str = "no input or output: 'run' takes inputs as x=3, and prints each variable";
const HEADING: &str = "'function f(a, b):' above a function, and nothing below it";
const LOGIC: &str = "'x = y & z' and 'x = y | z' for operands that are 0 or 1";
const ASSIGNMENT: &str = "'x = y + z', 'x = -y' or 'x = y', with whole numbers and one operator";

pub fn model(words: &[Word]) -> &'static str {
    let has = |list| words.iter().any(|(word, _)| is_among(list, word));
    match *words {
        [("if" | "ifFalse", _), ..] => BRANCH,
        [("goto", _), ..] => "'goto L' or 'goto 3'",
        [("return", _), ..] => "'return x' or 'return'",
        // These are minic's own, so the line is no other dialect's.
        [("switch" | "slot" | "copy" | "clear" | "undef" | "[" | "volatile", _), ..] => "",
        _ if has("@ convert mulhigh rotate swap") => "",
        [("*", _), ..] | [_, _, ("*" | "&" | "addr", _), ..] => POINTER,
        _ if has("call param lcall pushparam") => CALL,
        [(first, _), ..] if is_among("read write print input output", first) => TALK,
        [(first, _), ..] if is_among("func proc begin end beginfunc endfunc", first) => HEADING,
        [(name, _), ("(", _), ..] | [_, _, (name, _), ("(", _), ..] if is_name(name) => CALL,
        _ if has("[") => ELEMENT,
        [_, _, _, ("and" | "or", _), _] | [.., ("&", _), ("&", _), _] => LOGIC,
        [.., ("|", _), ("|", _), _] => LOGIC,
        [_, ("=", _), ..] => ASSIGNMENT,
        _ => ANY,
    }
}
