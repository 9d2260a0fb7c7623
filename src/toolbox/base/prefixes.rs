//! Keeps the build's folder out of what is built, so that a build elsewhere gives the same bytes.
//!
//!     -ffile-prefix-map=/home/ann=.        /home/ann/a.c is recorded as ./a.c

/// Pairs of an old prefix and a new one.
#[derive(Default)]
pub struct PrefixMap(Vec<(String, String)>);

impl PrefixMap {
    /// Obeys `-fOPTION=OLD=NEW`, if `arg` has that form.
    pub fn add(&mut self, arg: &str) -> Option<()> {
        let (_, pair) = arg.split_once('=')?;
        let (old, new) = pair.rsplit_once('=')?;
        self.0.push((old.into(), new.into()));
        Some(())
    }

    /// The last pair that fits is the one that counts.
    pub fn apply(&self, path: &str) -> String {
        for (old, new) in self.0.iter().rev() {
            if let Some(rest) = path.strip_prefix(old) {
                return format!("{new}{rest}");
            }
        }
        path.into()
    }
}
