//! Tells the front matter from the body, also where a fence is missing or misplaced.

use super::entries::{key_of, lines};
use super::keys::is_telling;
use crate::Problem;

/// How far down a misplaced opening fence may be.
const PREAMBLE_LINES: usize = 12;

/// Front matter, and the line of the file on which it starts.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub(super) text: &'a str,
    pub(super) first_line: usize,
}

pub(super) struct Parts<'a> {
    pub(super) front_matter: Option<Block<'a>>,
    pub(super) body: String,
}

pub(super) fn split<'a>(text: &'a str, repairs: &mut Vec<Problem>) -> Parts<'a> {
    let Some((preamble, rest)) = open(text, repairs) else {
        return Parts { front_matter: None, body: text.to_owned() };
    };
    let first_line = lines(&text[..text.len() - rest.len()]).count() + 1;
    let (block, body) = close(rest).unwrap_or_else(|| {
        let repair = Problem::repaired("the front matter is never closed", "end it with a line of `---`");
        repairs.push(repair.on_line(first_line));
        rest.split_at(yaml_length(rest))
    });
    let body = if preamble.trim().is_empty() { body.to_owned() } else { [preamble, body].concat() };
    Parts { front_matter: Some(Block { text: block, first_line }), body }
}

/// Editors that prettify text turn three hyphens into a dash, and TOML is fenced by plus signs.
fn is_fence(line: &str) -> bool {
    let line = line.split(" #").next().unwrap_or(line).trim_end().trim_start_matches('\u{feff}');
    line.trim_matches(['-', '–', '—']).is_empty() && line.len() >= 3 || line == "+++"
}

fn has_telling_key(line: &str) -> bool {
    key_of(line).is_some_and(|(key, _)| is_telling(key))
}

/// What precedes the opening fence, and what follows it.
fn open<'a>(text: &'a str, repairs: &mut Vec<Problem>) -> Option<(&'a str, &'a str)> {
    let remedy = "start the file with a line of `---`";
    let written = lines(text).zip(1..).filter(|(line, _)| !line.trim().is_empty());
    for (line, number) in written.take(PREAMBLE_LINES) {
        let at = line.as_ptr().addr() - text.as_ptr().addr();
        let (before, after) = (&text[..at], &text[at + line.len()..]);
        let is_first = before.trim().is_empty();
        if is_fence(line.trim_start()) && (is_first || is_stray_front_matter(before, after)) {
            if number > 1 {
                repairs.push(Problem::repaired("the front matter is not at the top", remedy).on_line(number));
            }
            return Some((before, after));
        }
        if is_first && key_of(line).is_some() && starts_with_keys(&text[at..]) {
            repairs.push(Problem::repaired("the front matter has no opening fence", remedy).on_line(number));
            return Some((before, &text[at..]));
        }
    }
    None
}

fn starts_with_keys(text: &str) -> bool {
    lines(&text[..yaml_length(text)]).any(has_telling_key)
}

/// Whether keys that follow a title or a comment are the skill's own, not an example in a code block.
fn is_stray_front_matter(before: &str, after: &str) -> bool {
    let is_example = before.contains("```") && !before.trim_start().starts_with("```");
    !is_example && lines(&after[..yaml_length(after)]).any(|line| has_telling_key(&line.to_lowercase()))
}

/// The front matter and the body, if a fence parts them.
fn close(text: &str) -> Option<(&str, &str)> {
    let mut end = 0;
    let fence = lines(text).find(|line| {
        let closes = is_fence(line) || line.trim_end() == "...";
        end += if closes { 0 } else { line.len() };
        closes
    })?;
    // A fence that follows headings and prose is a horizontal rule in the body.
    let beyond_yaml = &text[yaml_length(&text[..end])..end];
    let is_rule = beyond_yaml.trim_start().starts_with('#')
        && lines(beyond_yaml).any(|line| is_prose(line) && !line.starts_with('#'))
        && !lines(beyond_yaml).any(has_telling_key);
    (!is_rule).then(|| (&text[..end], &text[end + fence.len()..]))
}

fn is_prose(line: &str) -> bool {
    !line.starts_with(char::is_whitespace) && !line.starts_with("- ") && key_of(line).is_none()
}

/// The bytes at the start of `text` that look like YAML: up to the first paragraph of prose.
fn yaml_length(text: &str) -> usize {
    let (mut length, mut end, mut after_gap, mut after_heading) = (0, 0, false, false);
    for line in lines(text).take_while(|line| !is_fence(line)) {
        end += line.len();
        if line.trim().is_empty() || line.starts_with('#') {
            after_heading |= line.starts_with('#');
            after_gap = true;
        } else if (after_gap || length == 0) && is_prose(line) || after_heading && key_of(line.trim_start()).is_none() {
            break;
        } else {
            (length, after_gap, after_heading) = (end, false, false);
        }
    }
    length
}
