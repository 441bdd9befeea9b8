//! Puts arguments into a skill's body, in one pass, so that nothing put in is read again.

use std::borrow::Cow;

use crate::discover::{Arguments, Numbered};

pub(super) struct Substitution<'a> {
    pub(super) syntax: Arguments,
    /// All that the user typed.
    pub(super) arguments: &'a str,
    /// Whether the skill has `arguments` or `argument-hint`.
    pub(super) declares_arguments: bool,
    /// The names in `arguments`, in order.
    pub(super) names: &'a [String],
    pub(super) variables: &'a [(&'a str, String)],
}

/// What a `$` starts.
enum Placeholder<'a> {
    All,
    /// A word by its place, and whether it stays as written if there is no such word.
    Word(usize, bool),
    Text(&'a str),
}

impl Substitution<'_> {
    /// The body with its placeholders filled, and any arguments that none took at its end.
    pub(super) fn apply(&self, body: &str) -> String {
        // An apostrophe inside a word is prose.
        let has_quotes =
            self.syntax.shell_style && self.arguments.split_whitespace().any(|word| word.starts_with(['"', '\'']));
        let quoted =
            has_quotes.then(|| shlex::split(&self.arguments.replace('\\', "\\\\").replace('#', "\\#"))).flatten();
        let words = quoted.unwrap_or_else(|| self.arguments.split_whitespace().map(str::to_owned).collect());
        let placeholders: Vec<_> =
            body.match_indices('$').filter_map(|(at, _)| Some((at, self.placeholder(&body[at + 1..])?))).collect();
        let is_escaped = |at: usize| body[..at].ends_with('\\');
        let places = placeholders.iter().filter_map(|(at, (placeholder, _))| match placeholder {
            Placeholder::Word(place, _) if !is_escaped(*at) => Some(*place),
            _ => None,
        });
        let takes_rest = places.max().filter(|_| self.syntax.highest_takes_rest);

        let mut taken = vec![false; words.len()];
        let (mut filled, mut done) = (String::with_capacity(body.len() + self.arguments.len()), 0);
        for (at, (placeholder, length)) in placeholders {
            let written = &body[at..=at + length];
            filled.push_str(&body[done..at - usize::from(is_escaped(at))]);
            done = at + written.len();
            filled.push_str(&match placeholder {
                _ if is_escaped(at) => Cow::Borrowed(written),
                Placeholder::Text(text) => text.into(),
                Placeholder::All => {
                    taken.fill(true);
                    self.arguments.into()
                }
                Placeholder::Word(place, keeps) if place >= words.len() => if keeps { written } else { "" }.into(),
                Placeholder::Word(place, _) => {
                    let end = if takes_rest == Some(place) { words.len() } else { place + 1 };
                    taken[place..end].fill(true);
                    words[place..end].join(" ").into()
                }
            });
        }
        filled.push_str(&body[done..]);

        let left: Vec<_> =
            words.iter().zip(&taken).filter(|(_, taken)| !**taken).map(|(word, _)| word.as_str()).collect();
        if left.is_empty() {
            return filled;
        }
        let left = if left.len() == words.len() { self.arguments.to_owned() } else { left.join(" ") };
        format!("{}\n\nARGUMENTS: {left}\n", filled.trim_end())
    }

    /// The placeholder that `text`, which follows a `$`, starts with, and its length.
    fn placeholder(&self, text: &str) -> Option<(Placeholder<'_>, usize)> {
        let syntax = self.syntax;
        let braced = text.strip_prefix('{');
        let inner = braced.unwrap_or(text);
        let name = &inner[..inner.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(inner.len())];
        let digits = &text[..text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len())];
        if !digits.is_empty() {
            let is_read = syntax.numbered == Numbered::Always
                || syntax.numbered == Numbered::IfDeclared && self.declares_arguments;
            let place =
                digits.parse::<usize>().ok().filter(|_| is_read && digits.len() == 1)?.checked_sub(syntax.first)?;
            return Some((Placeholder::Word(place, syntax.keeps_missing), 1));
        }
        let length =
            if braced.is_some() { inner[name.len()..].starts_with('}').then_some(name.len() + 2)? } else { name.len() };
        if name == "ARGUMENTS" {
            let subscript = text[length..]
                .strip_prefix('[')
                .and_then(|rest| rest.get(..rest.bytes().take(4).position(|byte| byte == b']')?));
            return Some(match subscript.and_then(|number| Some((number.parse().ok()?, number.len()))) {
                Some((place, digits)) => (Placeholder::Word(place, syntax.keeps_missing), length + digits + 2),
                None => (Placeholder::All, length),
            });
        }
        let variable =
            self.variables.iter().find(|(known, _)| *known == name).map(|(_, value)| Placeholder::Text(value));
        let named = || {
            self.names
                .iter()
                .position(|known| known == name)
                .filter(|_| syntax.numbered != Numbered::Never && !name.is_empty())
        };
        Some((variable.or_else(|| named().map(|place| Placeholder::Word(place, false)))?, length))
    }
}

/// Replaces each shell command that some hosts would run with a note that it was not run.
pub(super) fn without_commands(body: &str) -> String {
    let note = |command: &str| format!("[not run: `{}`]", command.trim());
    let mut safe = String::with_capacity(body.len());
    let mut in_code = false;
    for line in body.split_inclusive('\n') {
        let (content, text) = (line.trim(), line.trim_start());
        let (indent, ending) = (&line[..line.len() - text.len()], &text[content.len()..]);
        let is_fence = content.starts_with("```") || content.starts_with("~~~");
        in_code ^= is_fence;
        // `![` starts an image, and `!!!` or `! ` starts emphasis or an admonition.
        let command = content
            .strip_prefix('!')
            .filter(|rest| !in_code && rest.starts_with(|c: char| c.is_ascii_alphabetic() || "./~$".contains(c)));
        if let Some(command) = command {
            safe.extend([indent, &note(command), ending]);
        } else if is_fence && in_code && content.trim_start_matches(['`', '~']) == "!" {
            safe.extend([indent, "[not run:]\n", indent, content.trim_end_matches('!'), ending]);
        } else {
            let mut rest = line;
            while let Some((before, after)) = rest.split_once("!`") {
                // In `vec!` the backtick closes code; it does not open a command.
                match after.split_once('`').filter(|_| before.chars().next_back().is_none_or(char::is_whitespace)) {
                    Some((command, after)) => {
                        safe.extend([before, &note(command)]);
                        rest = after;
                    }
                    None => {
                        safe.extend([before, "!`"]);
                        rest = after;
                    }
                }
            }
            safe.push_str(rest);
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_pass_agrees_with_filling_piece_by_piece() {
        let syntax = crate::Host::default().rules().arguments;
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..2000 {
            let words: Vec<_> =
                (0..rng.usize(..4)).map(|_| rng.choice(["red", "$0", "$ARGUMENTS", "é", "\\"]).unwrap()).collect();
            let (arguments, declares_arguments) = (words.join(" "), rng.bool());
            let mut taken = vec![false; words.len()];
            let (mut body, mut expected) = (String::new(), String::new());
            for _ in 0..rng.usize(..8) {
                let piece =
                    rng.choice(["$ARGUMENTS", "$0", "$2", "$25", "$", "\\$ARGUMENTS", "$HOME", "語", "${"]).unwrap();
                let filled = match piece {
                    "$ARGUMENTS" => {
                        taken.fill(true);
                        &arguments
                    }
                    "$0" | "$2" if declares_arguments => {
                        let place = usize::from(piece == "$2") * 2;
                        taken.get_mut(place).into_iter().for_each(|taken| *taken = true);
                        words.get(place).copied().unwrap_or_default()
                    }
                    other => other.trim_start_matches('\\'),
                };
                body.extend([piece, ";"]);
                expected.extend([filled, ";"]);
            }
            let left: Vec<_> = words.iter().zip(taken).filter(|(_, taken)| !taken).map(|(word, _)| *word).collect();
            if !left.is_empty() {
                expected = format!("{expected}\n\nARGUMENTS: {}\n", left.join(" "));
            }
            let substitution =
                Substitution { syntax, arguments: &arguments, declares_arguments, names: &[], variables: &[] };
            assert_eq!(substitution.apply(&body), expected, "{body} with {arguments}");
        }
    }
}
