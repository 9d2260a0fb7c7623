//! Guesses which word was meant.
//!
//!     cuont        count, which is one slip away

/// No slip is looked for in a longer word, since comparing costs the square of the length.
const LONGEST: usize = 64;

/// The word that is the fewest slips from `typed`, if few enough. The first wins a tie.
pub fn nearest<T: AsRef<str>>(typed: &str, words: impl IntoIterator<Item = T>) -> Option<T> {
    let letters = |word: &str| word.to_lowercase().chars().collect::<Vec<char>>();
    let ours = letters(typed);
    let allowed = (ours.len() / 3).min(3);
    let rate = |word: T| {
        let theirs = letters(word.as_ref());
        // Names with a leading underscore are the system's own.
        let is_reserved = word.as_ref().starts_with('_') && !typed.starts_with('_');
        if is_reserved
            || word.as_ref() == typed
            || ours.len() > LONGEST
            || ours.len().abs_diff(theirs.len()) > allowed
        {
            return None;
        }
        // Any two short names are a slip apart, but `fi` for `if` is still worth a guess.
        let is_swap = matches!(ours[..], [a, b] if theirs == [b, a]);
        Some((slips(&ours, &theirs), word)).filter(|&(slips, _)| slips <= allowed || is_swap)
    };
    words.into_iter().filter_map(rate).min_by_key(|&(slips, _)| slips).map(|(_, word)| word)
}

/// How many letters must be added, dropped, changed or swapped with the next, to make `a` into `b`.
fn slips(a: &[char], b: &[char]) -> usize {
    // The answer for the first i letters of one and the first j of the other.
    let mut table: Vec<Vec<usize>> = (0..=a.len()).map(|i| (i..=i + b.len()).collect()).collect();
    for i in 1..=a.len() {
        for j in 1..=b.len() {
            let kept = table[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
            table[i][j] = kept.min(table[i - 1][j] + 1).min(table[i][j - 1] + 1);
            if i > 1 && j > 1 && (a[i - 2], a[i - 1]) == (b[j - 1], b[j - 2]) {
                table[i][j] = table[i][j].min(table[i - 2][j - 2] + 1);
            }
        }
    }
    table[a.len()][b.len()]
}
