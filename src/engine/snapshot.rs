//! The skills at one moment.

use std::path::PathBuf;
use std::sync::Arc;

use super::View;
use crate::discover::{Host, Workspace};
use crate::index::Index;
use crate::problem::count_skipped;
use crate::query::{Filter, Sieve};
use crate::source::fingerprint;
use crate::{Problem, ProblemKind, Result};

/// An unchanging set of skills. Results borrow from it.
pub struct Snapshot {
    pub(super) index: Arc<Index>,
    pub(super) host: Host,
    pub(super) working_directory: PathBuf,
    pub(super) workspace: Option<Workspace>,
    pub(super) survey_problems: Vec<Problem>,
    pub(super) files_read: u64,
}

impl Snapshot {
    pub(super) fn new(index: Arc<Index>, host: Host, working_directory: PathBuf) -> Self {
        Self { index, host, working_directory, workspace: None, survey_problems: Vec::new(), files_read: 0 }
    }

    /// The skills that pass `filter`, which may be just an [`Audience`](crate::Audience).
    pub fn view(&self, filter: impl Into<Filter>) -> View<'_> {
        View { snapshot: self, sieve: Sieve::new(&self.index, &filter.into()) }
    }

    /// Every refusal, repair and clash. They name hidden skills too, so they are not for a model.
    pub fn problems(&self) -> Result<Vec<Problem>> {
        let mut problems = self.index.problems()?;
        problems.extend_from_slice(&self.survey_problems);
        problems.sort_unstable();
        problems.dedup();
        Ok(problems)
    }

    /// How many skills could not be loaded.
    pub fn skipped(&self) -> u64 {
        self.index.manifest.skipped + count_skipped(&self.survey_problems)
    }

    /// The workspace, if it has skills that were left out for want of trust, and how many.
    pub fn untrusted(&self) -> Option<(&Workspace, usize)> {
        let count = self.survey_problems.iter().filter(|problem| problem.kind == ProblemKind::Untrusted).count();
        self.workspace.as_ref().filter(|_| count > 0).map(|workspace| (workspace, count))
    }

    /// Differs between two snapshots if anything that they can tell differs.
    pub fn version(&self) -> u128 {
        fingerprint((self.index.manifest.content_digest, &self.survey_problems))
    }

    /// How many skills had to be parsed to take this snapshot. The rest were already indexed.
    pub fn files_read(&self) -> u64 {
        self.files_read
    }
}
