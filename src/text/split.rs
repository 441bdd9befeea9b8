//! Finds the words in folded text.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;
use wide::u8x16;

/// How a token relates to what was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A word as written, or two neighbouring characters of a script that has no spaces.
    Word,
    /// A piece of a word: `effect` of `useEffect`, or one ideograph.
    Part,
    /// Two words without the mark between them: `nextjs` of `next.js`.
    Joined,
}

/// Calls `visit` with the byte range of each word of folded `text`, in order.
///
/// Chinese, Japanese and Korean yield overlapping pairs of characters.
#[inline]
pub(crate) fn words(text: &str, mut visit: impl FnMut(Range<usize>)) {
    let bytes = text.as_bytes();
    let mut open_run = None;
    let mut ascii = true;
    // Finding word edges as bits avoids a mispredicted branch at each one. The last block is
    // short or empty, so its padding closes the last run.
    for base in (0..=bytes.len()).step_by(64) {
        let (in_word, block_is_ascii) = word_bytes(&bytes[base..]);
        ascii = block_is_ascii && (ascii || open_run.is_none());
        let mut edges = in_word ^ (in_word << 1 | u64::from(open_run.is_some()));
        while edges != 0 {
            let at = base + edges.trailing_zeros() as usize;
            edges &= edges - 1;
            match open_run.take() {
                None => open_run = Some(at),
                Some(start) if ascii || bytes[start..at].is_ascii() => visit(with_symbols(bytes, start..at)),
                Some(start) => split_mixed_run(text, start..at, &mut visit),
            }
        }
        ascii |= block_is_ascii && open_run.is_some_and(|start| start >= base);
    }
}

/// Calls `visit` with each word of folded `text`, followed by its parts and its joined form.
pub(crate) fn tokens(text: &str, mut visit: impl FnMut(&str, Role)) {
    let mut previous: Option<Range<usize>> = None;
    words(text, |range| {
        let word = &text[range.clone()];
        visit(word, Role::Word);
        if word.starts_with(is_ideographic) {
            let overlaps = previous.as_ref().is_some_and(|before| before.end > range.start);
            for (at, c) in word.char_indices().skip(usize::from(overlaps)) {
                if c.len_utf8() < word.len() {
                    visit(&word[at..at + c.len_utf8()], Role::Part);
                }
            }
        } else {
            let mut start = 0;
            for hump in (1..word.len()).filter(|&at| is_hump(word, at)) {
                visit(&word[start..hump], Role::Part);
                start = hump;
            }
            if start > 0 {
                visit(&word[start..], Role::Part);
            }
            if let Some(before) = &previous
                && matches!(text.get(before.end..range.start), Some("." | "-" | "_"))
            {
                visit(&[&text[before.clone()], word].concat(), Role::Joined);
            }
        }
        previous = Some(range);
    });
}

/// Whether `c` belongs to a script whose words are not set apart by spaces alone.
pub(crate) fn is_ideographic(c: char) -> bool {
    matches!(c,
        '\u{e01}'..='\u{e4e}' // Thai
        | '\u{3005}'..='\u{3007}' // iteration marks
        | '\u{3041}'..='\u{3096}' // hiragana
        | '\u{30a1}'..='\u{30fa}' | '\u{30fc}' // katakana and its long vowel
        | '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' | '\u{20000}'..='\u{323af}' // Han
        | '\u{ac00}'..='\u{d7a3}' // Hangul
    )
}

/// Whether a new part of `useEffect` or `HTTPServer` starts at a byte. `PDFs` has none.
#[inline]
pub(super) fn is_hump(word: &str, at: usize) -> bool {
    let bytes = word.as_bytes();
    at > 0
        && bytes[at].is_ascii_uppercase()
        && (bytes[at - 1].is_ascii_lowercase()
            || bytes[at - 1].is_ascii_uppercase()
                && bytes.get(at + 1..at + 3).is_some_and(|next| next.iter().all(u8::is_ascii_lowercase)))
}

/// One bit for each of the first 64 bytes that may be part of a word, and whether all are ASCII.
#[inline]
fn word_bytes(bytes: &[u8]) -> (u64, bool) {
    let block = bytes.first_chunk::<64>().copied().unwrap_or_else(|| {
        let mut padded = [0; 64];
        padded[..bytes.len()].copy_from_slice(bytes);
        padded
    });
    let within = |lanes: u8x16, first: u8, last: u8| {
        let offset = lanes - u8x16::splat(first);
        offset.min(u8x16::splat(last - first)).simd_eq(offset)
    };
    let (mut in_word, mut high) = (0, 0);
    for (index, lanes) in block.as_chunks::<16>().0.iter().enumerate() {
        let lanes = u8x16::from_array(*lanes);
        let letters = within(lanes | u8x16::splat(0x20), b'a', b'z');
        in_word |= u64::from((letters | within(lanes, b'0', b'9') | lanes).to_bitmask()) << (index * 16);
        high |= lanes.to_bitmask();
    }
    (in_word, high == 0)
}

/// Widens a word to take in the symbols that tell `c++`, `c#` and `.net` from `c` and `net`.
#[inline]
fn with_symbols(text: &[u8], Range { start, end }: Range<usize>) -> Range<usize> {
    if start > 0 && text[start - 1] == b'.' && text[start..end].eq_ignore_ascii_case(b"net") {
        return start - 1..end;
    }
    match &text[end..] {
        [b'+', b'+', ..] if end - start == 1 => start..end + 2,
        [b'#', ..] if end - start == 1 => start..end + 1,
        _ => start..end,
    }
}

/// Splits a run that holds non-ASCII characters, of which any may be punctuation.
#[inline(never)]
fn split_mixed_run(text: &str, run: Range<usize>, visit: &mut impl FnMut(Range<usize>)) {
    // Tables and arrows are drawn with these, and Unicode's own tables are slow to dismiss them.
    let is_alphanumeric = |c: char| !matches!(c, '\u{2000}'..='\u{2bff}') && c.is_alphanumeric();
    let is_letter = |c: char| !is_ideographic(c) && (is_alphanumeric(c) || is_combining_mark(c));
    let mut chars = text[run.clone()].char_indices().map(|(at, c)| (run.start + at, c)).peekable();
    while let Some((mut start, first)) = chars.next() {
        let mut end = start + first.len_utf8();
        if is_ideographic(first) {
            let mut alone = true;
            while let Some((at, c)) = chars.next_if(|&(_, c)| is_ideographic(c)) {
                visit(start..at + c.len_utf8());
                (start, alone) = (at, false);
            }
            if alone {
                visit(start..end);
            }
        } else if is_alphanumeric(first) {
            while let Some((at, c)) = chars.next_if(|&(_, c)| is_letter(c)) {
                end = at + c.len_utf8();
            }
            visit(with_symbols(text.as_bytes(), start..end));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_tokens(text: &str) -> String {
        let mut found = Vec::new();
        tokens(text, |token, _| found.push(token.to_owned()));
        found.join(" ")
    }

    #[test]
    fn compounds_yield_their_other_spellings() {
        assert_eq!(all_tokens("Next.js, useEffect"), "Next js Nextjs useEffect use Effect");
        assert_eq!(all_tokens("HTTPServer PDFs"), "HTTPServer HTTP Server PDFs");
        assert_eq!(all_tokens("C++17 c# C asp.NET"), "C++ 17 c# C asp .NET");
        assert_eq!(all_tokens("用pdf整理会"), "用 pdf 整理 整 理 理会 会");
    }

    #[test]
    fn block_scan_agrees_with_a_scan_by_character() {
        let pieces = ["a", "Zq", "9", " ", "-", "c++", "#", ".net", "é", "会", "—", "\n", "wordwordwordword", "@[`{/:"];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let kinds = rng.usize(2..=pieces.len());
            let text: String = (0..rng.usize(..120)).map(|_| pieces[rng.usize(..kinds)]).collect();
            let (mut fast, mut slow) = (Vec::new(), Vec::new());
            words(&text, |range| fast.push(range));
            split_mixed_run(&text, 0..text.len(), &mut |range| slow.push(range));
            assert_eq!(fast, slow, "{text:?}");
        }
    }
}
