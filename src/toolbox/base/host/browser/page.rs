//! What minic can ask of the page's worker. `worker.js` has the other side.
//!
//! Each command runs in a fresh instance, and starts at `main` as a process does.

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// The command's parts are its arguments, joined by zeros, and then each file's name and bytes.
    safe fn part_count() -> usize;
    safe fn part_size(index: usize) -> usize;
    safe fn copy_part(index: usize, to: *mut u8);
    safe fn write(stream: usize, bytes: *const u8, size: usize);
    safe fn keep(name: *const u8, name_size: usize, bytes: *const u8, size: usize);
    safe fn mark(line: usize, kind: *const u8, kind_size: usize, text: *const u8, size: usize);
    /// In milliseconds, since 1970.
    pub safe fn now() -> f64;
    pub safe fn wait(milliseconds: f64);
    pub safe fn exit(status: i32) -> !;
}

fn part(index: usize) -> Vec<u8> {
    let mut bytes = vec![0; part_size(index)];
    copy_part(index, bytes.as_mut_ptr());
    bytes
}

pub fn arguments() -> Vec<Vec<u8>> {
    part(0).split(|&byte| byte == 0).map(Vec::from).collect()
}

/// The name and the bytes of each.
pub fn files() -> impl Iterator<Item = [Vec<u8>; 2]> {
    (1..part_count()).step_by(2).map(|index| [part(index), part(index + 1)])
}

/// Stream 1 is standard output, and 2 standard error.
pub fn print(stream: usize, bytes: &[u8]) {
    write(stream, bytes.as_ptr(), bytes.len());
}

pub fn hand_over(name: &[u8], bytes: &[u8]) {
    keep(name.as_ptr(), name.len(), bytes.as_ptr(), bytes.len());
}

pub fn mark_line(line: usize, severity: &str, message: &str) {
    mark(line, severity.as_ptr(), severity.len(), message.as_ptr(), message.len());
}
