//! Turns `/name some arguments` into the message that a host sends.

use std::path::{Path, PathBuf};

use super::completion::{SIGILS, SKILL_PREFIX};
use super::substitute::{Substitution, without_commands};
use super::view::check_length;
use super::{Commands, Skill, View};
use crate::index::{Row, Scope, relative_to};
use crate::query::Audience;
use crate::{Error, Result, limits, skill, text};

const PLUGIN_ROOT_VARIABLES: [&str; 5] =
    ["CLAUDE_PLUGIN_ROOT", "CODEX_PLUGIN_ROOT", "CURSOR_PLUGIN_ROOT", "O4_PLUGIN_ROOT", "PLUGIN_ROOT"];

/// An invocation, ready to send.
#[derive(Debug)]
#[non_exhaustive]
pub struct Expansion<'a> {
    /// The skill that was invoked.
    pub skill: Skill<'a>,
    /// What the user typed beside its name.
    pub arguments: String,
    /// The text to send.
    pub message: String,
    /// Whether the skill asks, with `context: fork`, to run apart from the conversation.
    pub fork: bool,
    /// Whether this host shows the message to the user and does not send it to the model.
    pub show_to_user_only: bool,
}

impl<'a> View<'a> {
    /// Expands `/name arguments`, `@name` or `$name`, or a `/skill:name` anywhere in a prompt.
    /// Nothing is run.
    pub fn expand(&self, line: &str) -> Result<Expansion<'a>> {
        self.expand_with(&Commands::default(), line)
    }

    /// Like [`View::expand`], but a name that a host's command has needs `/skill:` before it.
    pub fn expand_with(&self, commands: &Commands, line: &str) -> Result<Expansion<'a>> {
        check_length(line)?;
        let (skill, arguments) = self.open_to(Audience::User).invoked(commands, line.trim())?;
        let rules = self.snapshot.host.rules();
        if skill.body.matches('$').count().saturating_mul(arguments.len()) > limits::EXPANSION_BYTES {
            return Err(Error::Refused(format!(
                "the message could pass {} MiB; shorten the arguments",
                limits::EXPANSION_BYTES >> 20
            )));
        }

        let display = |path: &Path| text::printable_line(&path.to_string_lossy()).into_owned();
        let folder = skill.folder.as_deref().map(display);
        let mut variables: Vec<_> = folder.iter().map(|folder| ("CLAUDE_SKILL_DIR", folder.clone())).collect();
        if let Some(root) = plugin_root(&skill.row) {
            variables.extend(PLUGIN_ROOT_VARIABLES.map(|name| (name, display(&root))));
            variables.push(("CWD", display(&self.snapshot.working_directory)));
        }
        let body = without_commands(&skill.body);
        let body = if folder.is_some() { body.replace("{baseDir}", "${CLAUDE_SKILL_DIR}") } else { body };
        let substitution = Substitution {
            syntax: rules.arguments,
            arguments: &arguments,
            declares_arguments: skill.row.argument_hint().is_some(),
            names: &skill::argument_names(&skill.frontmatter),
            variables: &variables,
        };
        let mut message = substitution.apply(body.trim_start_matches(['\r', '\n']));
        if let Some(folder) = folder.filter(|_| !skill.files.is_empty()) {
            message = format!("This skill's files are in {folder}, and its relative paths start there.\n\n{message}");
        }
        Ok(Expansion {
            fork: skill.frontmatter.get("context").is_some_and(|context| context == "fork"),
            show_to_user_only: rules.shows_user_only_skills && !skill.row.model_invocable(),
            skill,
            arguments,
            message,
        })
    }

    /// The skill that a line invokes, and the rest of the line.
    fn invoked(&self, commands: &Commands, line: &str) -> Result<(Skill<'a>, String)> {
        let words = || line.split_whitespace().map(|word| (word.as_ptr().addr() - line.as_ptr().addr(), word));
        let leading = words().next().filter(|(_, word)| word.starts_with(SIGILS));
        let is_mention = |word: &str| self.snapshot.host.rules().mention.is_some_and(|sigil| word.starts_with(sigil));
        let explicit =
            words().find(|(_, word)| word.strip_prefix(SIGILS).is_some_and(|name| name.starts_with(SKILL_PREFIX)));
        let load = |(start, word): (usize, &str)| {
            if commands.claims(&word[1..]) {
                return Err(Error::Refused(format!(
                    "{word} is the host's own; write /{SKILL_PREFIX}{} for the skill",
                    &word[1..]
                )));
            }
            let skill = self.load(word).or_else(|error| {
                self.load(word.trim_end_matches([',', '.', ';', ':', '!', '?', ')'])).map_err(|_| error)
            })?;
            let around = [line[..start].trim_end(), line[start + word.len()..].trim_start()];
            Ok((skill, around.join(" ").trim().to_owned()))
        };
        // A prompt may well start with a path or a mention.
        match (leading.map(load), explicit) {
            (Some(Err(Error::NotFound { .. })) | None, Some(explicit)) => load(explicit),
            (Some(leading), _) => leading,
            (None, None) => words()
                .filter(|(_, word)| is_mention(word))
                .find_map(|word| load(word).ok())
                .ok_or(Error::NotAnInvocation),
        }
    }
}

/// The folder of the installed plugin that ships the skill, or a copy of it.
fn plugin_root(row: &Row<'_>) -> Option<PathBuf> {
    let above = |file: &Path, relative: &str| file.ancestors().nth(relative.split('/').count()).map(Path::to_owned);
    let file = row.file()?;
    if row.scope() == Scope::Plugin {
        return above(&file, row.relative_path()?);
    }
    let copy = row.details().locations.into_iter().find(|copy| copy.source.starts_with("plugin/"))?;
    above(copy.path?.as_ref(), relative_to(&copy.id, &copy.source)?)
}
