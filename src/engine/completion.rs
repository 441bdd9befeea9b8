//! The slash popup: skills, and the host's own commands among them.

use serde::{Deserialize, Serialize};
use skillfind_index_schema::Record;

use super::view::check_length;
use super::{Page, View};
use crate::index::build::in_memory;
use crate::index::{Doc, Index, Row, command_word};
use crate::query::{self, Audience, Filter, Sieve, Tier};
use crate::{Result, text};

/// What marks a word as an invocation.
pub(super) const SIGILS: [char; 3] = ['/', '@', '$'];
/// After the sigil, it says that a skill is meant and nothing else.
pub(super) const SKILL_PREFIX: &str = "skill:";

/// What a host's own popup entry is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum CommandKind {
    #[default]
    Command,
    Agent,
}

/// One of a host's own popup entries.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Command {
    /// Its name, without a slash.
    pub name: String,
    /// What it does.
    #[serde(default)]
    pub description: String,
    /// What to type after it.
    #[serde(default)]
    pub argument_hint: Option<String>,
    /// Whether it is a command or an agent.
    #[serde(default)]
    pub kind: CommandKind,
}

/// A host's commands and agents, indexed so that they complete just as skills do.
#[derive(Default)]
pub struct Commands {
    commands: Vec<Command>,
    index: Option<Index>,
}

impl Commands {
    /// Indexes them. Do it once, not for each keystroke.
    pub fn new(mut commands: Vec<Command>) -> Result<Self> {
        commands
            .iter_mut()
            .for_each(|command| command.name = crate::skill::one_line(command.name.trim_start_matches(SIGILS)));
        let record = |(at, command): (usize, &Command)| Record {
            id: at.to_string(),
            name: command.name.clone(),
            description: command.description.clone(),
            ..Record::default()
        };
        let index =
            (!commands.is_empty()).then(|| in_memory(commands.iter().enumerate().map(record).collect())).transpose()?;
        Ok(Self { commands, index })
    }

    /// Whether one of them has this name, and so wins it from any skill.
    pub(super) fn claims(&self, name: &str) -> bool {
        self.commands.iter().any(|command| command_word(&command.name).eq_ignore_ascii_case(name))
    }

    fn complete(&self, typed: &str, wanted: usize) -> Vec<(Tier, &Index, Doc, Option<&Command>)> {
        let Some(index) = &self.index else { return Vec::new() };
        let command = |doc| index.row(doc).id().parse().ok().and_then(|at: usize| self.commands.get(at));
        let found = query::complete(index, &Sieve::new(index, &Filter::default()), typed, wanted);
        found.into_iter().map(|(doc, tier)| (tier, index, doc, command(doc))).collect()
    }
}

/// What a popup row stands for.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Item<'a> {
    Skill(Row<'a>),
    Command(&'a Command),
}

impl<'a> Item<'a> {
    /// Its name.
    pub fn name(&self) -> &'a str {
        match self {
            Self::Skill(row) => row.name(),
            Self::Command(command) => &command.name,
        }
    }

    /// What it does.
    pub fn description(&self) -> &'a str {
        match self {
            Self::Skill(row) => row.description(),
            Self::Command(command) => &command.description,
        }
    }

    /// What to type after it.
    pub fn argument_hint(&self) -> Option<&'a str> {
        match self {
            Self::Skill(row) => row.argument_hint(),
            Self::Command(command) => command.argument_hint.as_deref(),
        }
    }
}

/// One row of a popup.
#[derive(Debug)]
#[non_exhaustive]
pub struct Completion<'a> {
    /// The skill or command.
    pub item: Item<'a>,
    /// One word to put in place of the one being typed, with the same sigil. It invokes this very
    /// skill, whatever namesakes it has.
    pub insert: String,
    /// How it matched. Enter should run a row unasked only up to [`Tier::Word`].
    pub tier: Tier,
    /// The characters of its name that matched, counted from 0.
    pub positions: Vec<u32>,
}

impl Completion<'_> {
    /// The bytes that matched in `shown`, which ends with the name, character for character.
    pub fn matches_in(&self, shown: &str) -> Vec<std::ops::Range<usize>> {
        let before_name = shown.chars().count().saturating_sub(self.item.name().chars().count());
        let name = shown.char_indices().skip(before_name).zip(0..);
        name.filter(|(_, position)| self.positions.contains(position))
            .map(|((at, c), _)| at..at + c.len_utf8())
            .collect()
    }
}

/// One page of a popup.
#[derive(Debug)]
#[non_exhaustive]
pub struct Completions<'a> {
    /// The rows, best first.
    pub rows: Vec<Completion<'a>>,
    /// Whether there is a further page.
    pub more: bool,
    /// The byte of the text from which [`Completion::insert`] replaces it.
    pub start: usize,
}

impl<'a> View<'a> {
    /// Completes the prompt `text`, which ends at the cursor, with what the user may invoke.
    pub fn complete(&self, text: &str, page: Page) -> Result<Completions<'a>> {
        static NONE: Commands = Commands { commands: Vec::new(), index: None };
        self.complete_with(&NONE, text, page)
    }

    /// The skills whose names start with `text`, for completers that cannot replace what was typed.
    pub fn starting_with(&self, text: &str, page: Page) -> Vec<Row<'a>> {
        let rows = query::complete(self.index(), &self.sieve, text, page.wanted())
            .into_iter()
            .map(|(doc, _)| self.index().row(doc));
        page.cut(rows.filter(|row| row.command().starts_with(text)), |row| row).0
    }

    /// Like [`View::complete`], with a host's commands first in each tier.
    pub fn complete_with(&self, commands: &'a Commands, text: &str, page: Page) -> Result<Completions<'a>> {
        check_length(text)?;
        let Some((start, sigil, name)) = word_at_cursor(text) else {
            return Ok(Completions { rows: Vec::new(), more: false, start: text.len() });
        };
        let skills_only = name.strip_prefix(SKILL_PREFIX);
        let (typed, index) = (skills_only.unwrap_or(name), self.index());

        let own = if skills_only.is_some() { Vec::new() } else { commands.complete(typed, page.wanted()) };
        let skills = query::complete(index, &self.open_to(Audience::User).sieve, typed, page.wanted());
        let mut found: Vec<_> =
            own.into_iter().chain(skills.into_iter().map(|(doc, tier)| (tier, index, doc, None))).collect();
        found.sort_by_key(|(tier, ..)| *tier);

        // In the middle of a prompt, only `/skill:name` and the host's own sigil invoke a skill.
        let is_mid_prompt =
            !text[..start].trim().is_empty() && sigil.chars().next() != self.snapshot.host.rules().mention;
        let (key, is_qualified) = (text::name_key(typed), typed.contains(':'));
        let (found, more) = page.of(&found);
        let rows = Index::rows(found, |&(_, index, doc, _)| (index, doc)).map(|(&(tier, .., command), row)| {
            let name = if command.is_some() { row.command() } else { row.invocation() };
            let prefix = if skills_only.is_some() || command.is_none() && (is_mid_prompt || commands.claims(&name)) {
                SKILL_PREFIX
            } else {
                ""
            };
            let mut insert = String::with_capacity(sigil.len() + prefix.len() + name.len());
            insert.extend([sigil, prefix, &name]);
            Completion {
                item: command.map_or(Item::Skill(row), Item::Command),
                insert,
                tier,
                positions: query::positions(&row, &key, is_qualified, tier),
            }
        });
        Ok(Completions { rows: rows.collect(), more, start })
    }
}

/// Where the word to complete starts, its sigil and the rest. Once arguments are being typed there is none.
fn word_at_cursor(text: &str) -> Option<(usize, &str, &str)> {
    let last = text.rsplit(char::is_whitespace).next().unwrap_or_default();
    if last.starts_with(SIGILS) {
        return Some((text.len() - last.len(), &last[..1], &last[1..]));
    }
    let bare = text.trim_start();
    (!bare.starts_with(SIGILS)).then(|| (text.len() - bare.len(), "", bare))
}
