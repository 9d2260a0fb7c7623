//! `-fstack-clash-protection`: touches each page by which the stack grows.
//!
//! Below the stack lies a page that faults. A big frame could step over it, into other memory.

use std::io::Write;

/// Two steps of this size, with no touch between them, cannot pass a page.
const SAFE_STEP: u64 = 2048;

/// Moves rsp to rax, a page at a time if that is down.
const WALK: &str = "  add rax, 4096
2:
  test [rsp], rax
  cmp rsp, rax
  jbe 3f
  sub rsp, 4096
  jmp 2b
3:
  lea rsp, [rax-4096]
  test [rsp], rax
";

/// Rewrites each instruction of one function that may move rsp far.
pub fn add_probes(text: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    for line in String::from_utf8_lossy(text).lines() {
        if let Some(Ok(bytes @ SAFE_STEP..)) = line.strip_prefix("  sub rsp, ").map(str::parse) {
            _ = write!(out, "  lea rax, [rsp-{bytes}]\n{WALK}");
        } else if let Some(target) = line.strip_prefix("  mov rsp, ") {
            _ = write!(out, "  mov rax, {target}\n{WALK}");
        } else {
            _ = writeln!(out, "{line}");
        }
    }
    out
}
