//! The abbreviations that programmers type, and what they stand for.

use std::borrow::Cow;

use super::{sure_start, term};

/// Only those with one common meaning: `pm`, `cd` and `tf` would mislead as often as help.
const ABBREVIATIONS: &[(&str, &str)] = &[
    ("a11y", "accessibility"),
    ("auth", "authentication"),
    ("config", "configuration"),
    ("cpp", "c++"),
    ("csharp", "c#"),
    ("db", "database"),
    ("deps", "dependencies"),
    ("docs", "documentation"),
    ("dotnet", ".net"),
    ("env", "environment"),
    ("gh", "github"),
    ("golang", "go"),
    ("i18n", "internationalization"),
    ("js", "javascript"),
    ("k8s", "kubernetes"),
    ("l10n", "localization"),
    ("md", "markdown"),
    ("ml", "machine learning"),
    ("mr", "merge request"),
    ("o11y", "observability"),
    ("perf", "performance"),
    ("postgres", "postgresql"),
    ("pptx", "powerpoint"),
    ("pr", "pull request"),
    ("prs", "pull request"),
    ("py", "python"),
    ("repo", "repository"),
    ("ts", "typescript"),
    ("vuln", "vulnerability"),
    ("xlsx", "excel"),
];

/// The terms of the other way to write the term `first`, or it and the `next` one together.
pub(crate) fn synonyms(first: &str, next: &str) -> Vec<Cow<'static, str>> {
    // Stemming the whole table would cost a short-lived process more than its search.
    let start = sure_start(first).as_bytes();
    let is_typed = |phrase: &str| {
        phrase.as_bytes().starts_with(start)
            && phrase.split(' ').zip([first, next]).all(|(word, typed)| term(word) == typed)
    };
    let has_start = |phrase: &str| phrase.as_bytes().first_chunk::<2>() == first.as_bytes().first_chunk();
    let other = ABBREVIATIONS
        .iter()
        .filter(|(short, long)| has_start(short) | has_start(long))
        .find_map(|&(short, long)| if is_typed(short) { Some(long) } else { is_typed(long).then_some(short) });
    other.map(|phrase| phrase.split(' ').map(term).collect()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_found_from_both_sides() {
        for phrase in ABBREVIATIONS.iter().flat_map(|&(short, long)| [short, long]) {
            let (first, next) = phrase.split_once(' ').unwrap_or((phrase, ""));
            assert!(!synonyms(&term(first), &term(next)).is_empty(), "{phrase}");
        }
        assert!(synonyms("pull", "up").is_empty());
    }
}
