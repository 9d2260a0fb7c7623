//! Guesses which word was meant.
//!
//!     cuont        count, which is one slip away

/// No slip is looked for in a longer word, since comparing costs the square of the length.
const LONGEST: usize = 64;
/// One slip is allowed for every so many letters, up to a limit.
const LETTERS_PER_SLIP: usize = 3;
const MOST_SLIPS: usize = 3;

/// The word that is the fewest slips from `typed`, if few enough. The first wins a tie.
pub fn nearest<T: AsRef<str>>(typed: &str, words: impl IntoIterator<Item = T>) -> Option<T> {
    let mut best = None;
    let mut fewest = usize::MAX;
    for word in words {
        if let Some(slips) = distance(typed, word.as_ref())
            && slips < fewest
        {
            fewest = slips;
            best = Some(word);
        }
    }
    best
}

/// How many slips `word` is from `typed`, if it may have been meant.
fn distance(typed: &str, word: &str) -> Option<usize> {
    // Names with a leading underscore are the system's own.
    let is_reserved = word.starts_with('_') && !typed.starts_with('_');
    if is_reserved || word == typed {
        return None;
    }
    let ours = letters(typed)?;
    let theirs: Vec<char> = word.to_lowercase().chars().collect();
    let allowed = MOST_SLIPS.min(ours.len() / LETTERS_PER_SLIP);
    if ours.len().abs_diff(theirs.len()) > allowed {
        return None;
    }
    // Any two short names are a slip apart, but `fi` for `if` is still worth a guess.
    let is_swap = matches!(ours[..], [a, b] if theirs == [b, a]);
    let slips = slips(&ours, &theirs);
    if slips <= allowed || is_swap { Some(slips) } else { None }
}

/// The letters in lower case, unless there are too many.
fn letters(word: &str) -> Option<Vec<char>> {
    if word.chars().nth(LONGEST).is_some() {
        return None;
    }
    Some(word.to_lowercase().chars().collect())
}

/// How many letters must be added, dropped, changed or swapped with the next, to make `a` into `b`.
fn slips(a: &[char], b: &[char]) -> usize {
    // The answer for the first i letters of one and the first j of the other.
    let mut table: Vec<Vec<usize>> = (0..=a.len()).map(|i| (i..=i + b.len()).collect()).collect();
    for i in 1..=a.len() {
        for j in 1..=b.len() {
            let changed = table[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
            let dropped = table[i - 1][j] + 1;
            let added = table[i][j - 1] + 1;
            table[i][j] = changed.min(dropped).min(added);
            if i > 1 && j > 1 && a[i - 2] == b[j - 1] && a[i - 1] == b[j - 2] {
                let swapped = table[i - 2][j - 2] + 1;
                table[i][j] = table[i][j].min(swapped);
            }
        }
    }
    table[a.len()][b.len()]
}
