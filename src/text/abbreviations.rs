//! The abbreviations that programmers type, and what they stand for.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::term;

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

/// The terms of one spelling, and those of the other.
type Rewrite = (Vec<String>, Vec<String>);

/// By the first term of the spelling that was typed.
static REWRITES: LazyLock<HashMap<String, Rewrite>> = LazyLock::new(|| {
    let terms = |phrase: &str| phrase.split(' ').map(|word| term(word).into_owned()).collect::<Vec<_>>();
    let both_ways = ABBREVIATIONS
        .iter()
        .rev()
        .flat_map(|&(short, long)| [(terms(short), terms(long)), (terms(long), terms(short))]);
    both_ways.map(|(typed, other)| (typed[0].clone(), (typed, other))).collect()
});

/// The terms of the other way to write `term`, or `term` and the `next` one together.
pub(crate) fn synonyms(term: &str, next: &str) -> &'static [String] {
    let rewrite = REWRITES.get(term).filter(|(typed, _)| typed.get(1).is_none_or(|second| second == next));
    rewrite.map_or(&[], |(_, other)| other)
}
