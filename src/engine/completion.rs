//! The slash popup: skills, and the host's own commands among them.

use serde::{Deserialize, Serialize};
use skillfind_index_schema::Record;

use super::page::Page;
use super::view::{View, check_length};
use crate::index::build::{Settings, in_memory};
use crate::index::{Doc, Row, Stack, command_word};
use crate::query::{self, Audience, Filter, Selection, Tier};
use crate::{Result, text};

/// What marks a word as an invocation.
pub(super) const SIGILS: [char; 3] = ['/', '@', '$'];
/// After the sigil, it says that a skill is meant and nothing else.
pub(super) const SKILL_PREFIX: &str = "skill:";

/// What a host's own popup entry is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CommandKind {
    /// A command of the host's, such as `/clear`.
    #[default]
    Command,
    /// An agent that the host can hand a task to.
    Agent,
}

/// One of a host's own popup entries. It may gain fields, so end it with `..Command::default()`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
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
    index: Option<Stack>,
}

impl std::fmt::Debug for Commands {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Commands").field(&self.commands).finish()
    }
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
        let records: Vec<_> = commands.iter().enumerate().map(record).collect();
        let build = || Stack::of_indexes(vec![in_memory(&records, Settings::CACHE)?.into()]);
        let index = (!commands.is_empty()).then(build).transpose()?;
        Ok(Self { commands, index })
    }

    /// Whether one of them has this name, and so wins it from any skill.
    pub(super) fn claims(&self, name: &str) -> bool {
        self.commands.iter().any(|command| command_word(&command.name).eq_ignore_ascii_case(name))
    }

    /// The entries that match, each with its row in the index of them.
    fn complete(&self, typed: &str, wanted: usize) -> Vec<(Tier, Row<'_>, &Command)> {
        let Some(stack) = &self.index else { return Vec::new() };
        let found = query::complete(&Selection::new(stack, &Filter::default()), typed, wanted);
        let with_command = |(doc, tier)| {
            let row = stack.row(doc, stack.leading_row(doc));
            Some((tier, row, self.commands.get(row.id().parse::<usize>().ok()?)?))
        };
        found.into_iter().filter_map(with_command).collect()
    }
}

/// What a popup row stands for.
#[derive(Clone, Copy, Debug)]
pub enum Item<'a> {
    /// A skill.
    Skill(Row<'a>),
    /// One of the host's own entries.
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
        let found = self.contained(|| Ok(query::complete(&self.selection, text, page.wanted()))).unwrap_or_default();
        let rows = found.into_iter().map(|(doc, _)| self.row(doc));
        page.cut(rows.filter(|row| row.command().starts_with(text)), |row| row).0
    }

    /// Like [`View::complete`], with a host's commands first in each tier.
    pub fn complete_with(&self, commands: &'a Commands, text: &str, page: Page) -> Result<Completions<'a>> {
        check_length(text)?;
        let Some(word) = WordAtCursor::of(text) else {
            return Ok(Completions { rows: Vec::new(), more: false, start: text.len() });
        };
        let skills_only = word.name.strip_prefix(SKILL_PREFIX);
        let (typed, view) = (skills_only.unwrap_or(word.name), self.open_to(Audience::User));
        let own = if skills_only.is_some() { Vec::new() } else { commands.complete(typed, page.wanted()) };
        let skills = view.contained(|| Ok(query::complete(&view.selection, typed, page.wanted())))?;

        // In the middle of a prompt, only `/skill:name` and the host's own sigil invoke a skill.
        let is_mid_prompt =
            !text[..word.start].trim().is_empty() && word.sigil.chars().next() != self.snapshot.host.rules().mention;
        let (key, is_qualified) = (text::name_key(typed), typed.contains(':'));
        let prefixed = [word.sigil, SKILL_PREFIX].concat();
        let completion = |(tier, row, command): (Tier, Row<'a>, Option<&'a Command>)| {
            let name = if command.is_some() { row.command() } else { row.invocation() };
            let needs_prefix = skills_only.is_some() || command.is_none() && (is_mid_prompt || commands.claims(&name));
            let lead = if needs_prefix { &prefixed } else { word.sigil };
            let mut insert = String::with_capacity(lead.len() + name.len());
            insert.push_str(lead);
            insert.push_str(&name);
            let positions = query::positions(&row, &key, is_qualified, tier);
            Completion { item: command.map_or(Item::Skill(row), Item::Command), insert, tier, positions }
        };
        // All rows are gathered before the text of any is read, which gives memory time to deliver it.
        let rows_of = |skills: &[(Doc, Tier)]| -> Vec<_> {
            view.page_of_rows(skills, |&(doc, _)| doc).map(|(&(_, tier), row)| (tier, row, None)).collect()
        };
        let (rows, more) = if own.is_empty() {
            let (skills, more) = page.of(&skills);
            (rows_of(skills).into_iter().map(completion).collect(), more)
        } else {
            let own = own.into_iter().map(|(tier, row, command)| (tier, row, Some(command)));
            let mut both: Vec<_> = own.chain(rows_of(&skills)).collect();
            both.sort_by_key(|&(tier, ..)| tier);
            page.cut(both, completion)
        };
        Ok(Completions { rows, more, start: word.start })
    }
}

/// The word that is being typed.
struct WordAtCursor<'t> {
    /// The byte of the prompt at which it starts.
    start: usize,
    sigil: &'t str,
    name: &'t str,
}

impl<'t> WordAtCursor<'t> {
    /// Nothing, once the arguments of an invocation are being typed.
    fn of(text: &'t str) -> Option<Self> {
        let last = text.rsplit(char::is_whitespace).next().unwrap_or_default();
        let from = |start: usize, sigil: &'t str, name: &'t str| Some(Self { start, sigil, name });
        if last.starts_with(SIGILS) {
            return from(text.len() - last.len(), &last[..1], &last[1..]);
        }
        // An input method may give the slash in its wide form.
        if let Some((before, name)) = last.rsplit_once(['/', '／'])
            && before.chars().next_back().is_none_or(needs_no_space)
        {
            return from(text.len() - last.len() + before.len(), "/", name);
        }
        let bare = text.trim_start();
        if bare.starts_with(SIGILS) { None } else { from(text.len() - bare.len(), "", bare) }
    }
}

/// Chinese and Japanese put no space between words, nor after their own punctuation.
pub(super) fn needs_no_space(c: char) -> bool {
    text::is_ideographic(c)
        || matches!(c, '\u{3000}'..='\u{303f}' | '\u{ff01}'..='\u{ff0f}' | '\u{ff1a}'..='\u{ff20}' | '…' | '”')
}
