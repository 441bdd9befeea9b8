//! The skills at one moment.

use std::fmt;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use super::options::Options;
use crate::discover::{Host, Workspace};
use crate::index::{Doc, Order, Row, RowKey, Stack, Visibility};
use crate::personal::Troubles;
use crate::problem::count_skipped;
use crate::source::fingerprint;
use crate::{Problem, ProblemKind, Result};

/// An unchanging set of skills. Results borrow from it.
pub struct Snapshot {
    pub(super) stack: Stack,
    pub(super) host: Host,
    pub(super) working_directory: PathBuf,
    pub(super) workspace: Option<Workspace>,
    pub(super) survey_problems: Vec<Problem>,
    /// For a person's own skills, what went wrong with them.
    pub(super) troubles: Option<Troubles>,
    pub(super) files_read: u64,
    pub(super) version: OnceLock<u128>,
}

impl Snapshot {
    pub(super) fn new(stack: Stack, options: &Options) -> Self {
        Self {
            stack,
            host: options.host,
            working_directory: options.environment.working_directory.clone(),
            workspace: None,
            survey_problems: Vec::new(),
            troubles: None,
            files_read: 0,
            version: OnceLock::new(),
        }
    }

    /// A row of this snapshot, made again.
    #[inline]
    pub(crate) fn row(&self, key: RowKey) -> Row<'_> {
        self.stack.row_with_key(key)
    }

    /// Starts to fetch from memory the text of a row that will be written out soon.
    #[inline]
    pub(crate) fn prefetch_row(&self, key: RowKey) {
        self.stack.prefetch_text(key);
    }

    /// Every refusal, repair and clash. They name hidden skills too, so they are not for a model.
    pub fn problems(&self) -> Result<Vec<Problem>> {
        let mut problems = self.survey_problems.clone();
        match &self.troubles {
            Some(troubles) => problems.extend(troubles.problems(&self.stack)?),
            None => {
                for layer in self.stack.layers() {
                    problems.extend(layer.index.store.problems()?);
                }
            }
        }
        problems.sort_unstable();
        problems.dedup();
        Ok(problems)
    }

    /// How many skills could not be loaded.
    pub fn skipped(&self) -> u64 {
        let in_indexes =
            || self.stack.layers().iter().map(|layer| layer.index.store.summary.skipped).fold(0, u64::saturating_add);
        self.troubles
            .as_ref()
            .map_or_else(in_indexes, Troubles::skipped)
            .saturating_add(count_skipped(&self.survey_problems))
    }

    /// The workspace, if it has skills that were left out for want of trust, and how many.
    pub fn untrusted(&self) -> Option<(&Workspace, usize)> {
        let count = self.survey_problems.iter().filter(|problem| problem.kind == ProblemKind::Untrusted).count();
        self.workspace.as_ref().filter(|_| count > 0).map(|workspace| (workspace, count))
    }

    /// When the newest of its stand-alone indexes was built, if that is known.
    pub fn built_at(&self) -> Option<SystemTime> {
        let seconds = self.stack.layers().iter().filter_map(|layer| layer.index.store.summary.built_at).max()?;
        SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds))
    }

    /// Differs between two snapshots if anything that they can tell differs.
    pub fn version(&self) -> u128 {
        *self.version.get_or_init(|| {
            let layers = self.stack.layers().iter();
            match self.troubles {
                None => fingerprint(layers.map(|layer| layer.index.store.summary.content_digest).collect::<Vec<_>>()),
                // The same skills may lie in other layers from one snapshot to the next.
                Some(_) => fingerprint((self.own_skills_digests(), self.problems().ok())),
            }
        })
    }

    fn own_skills_digests(&self) -> Vec<u128> {
        let stack = &self.stack;
        let digest = |doc: Doc| {
            let (index, stored) = stack.locate(doc);
            let copies = stack.row(doc, stack.leading_row(doc)).copies();
            let copies: Vec<_> = copies.map(|copy| (copy.publication.text, copy.path(), copy.scope())).collect();
            fingerprint((index.profile(stored).content_hash, stack.flags_of(doc), copies))
        };
        stack.sorted(Order::Name, |doc| Visibility::EVERYTHING.allows(stack.flags_of(doc))).map(digest).collect()
    }

    /// How many skills had to be parsed to take this snapshot. The rest were already indexed.
    pub fn files_read(&self) -> u64 {
        self.files_read
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let skills = self.stack.count(Visibility::EVERYTHING);
        formatter.debug_struct("Snapshot").field("skills", &skills).field("host", &self.host).finish_non_exhaustive()
    }
}
