//! Everything that the compiler in `main.rs` can do without.

pub fn run() -> Result<(), String> {
    crate::alone()
}
