//! The folders around the working directory in which hosts look for a project's skills and settings.

use std::path::{Path, PathBuf};

use super::environment::Environment;
use super::git;
use super::log::{Log, stays_inside};
use super::packages::Packages;
use super::rules::{Json, Reach, Rules};
use super::workspace::{TrustStore, Workspace};
use crate::skill::strings;
use crate::source::{join, slashed, under};

pub(super) struct Project {
    pub(super) workspace: Workspace,
    is_repository: bool,
    /// From the one whose skills win a clash.
    pub(super) bases: Vec<Base>,
}

/// A folder in which a host's project folders may lie.
pub(super) struct Base {
    pub(super) folder: PathBuf,
    pub(super) relation: Relation,
    /// For a package, the hosts' folders that it is known to have. No other need be looked for.
    marks: Option<Vec<String>>,
    /// How the ids of its skills start.
    label: String,
    /// If it is not trusted, the folder that no link may lead out of.
    boundary: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Relation {
    /// The working directory, or a folder above it in the workspace.
    Ancestor,
    /// A folder in the home that a host keeps for this project, in place of the project's folder of this name.
    Store(&'static str),
    Package,
    MainCheckout,
    Superproject,
}

/// One of a host's paths in a base.
pub(super) struct Place {
    pub(super) path: PathBuf,
    pub(super) label: String,
    /// If it is not trusted, the folder that no link may lead out of.
    pub(super) boundary: Option<PathBuf>,
}

impl Project {
    /// The project that `view`, which takes in `members`, sees from the working directory.
    pub(super) fn around(
        environment: &Environment,
        view: &Rules,
        members: &[&'static Rules],
        log: &mut Log,
    ) -> Option<Self> {
        let trust = environment.trust_store();
        let ancestors = environment.folders_up_from(&environment.working_directory);
        let (workspace, ancestors) = workspace_for(view, &ancestors, &trust, log)?;
        let (inside, above) = ancestors.split_at(ancestors.iter().position(|folder| *folder == workspace.root)? + 1);
        log.trail.paths.extend(ancestors.iter().chain(&workspace.main_checkout).filter_map(|root| trust.file(root)));
        let watched = if workspace.trusted { &mut log.trail.paths } else { &mut log.untrusted };
        watched.extend(ancestors.iter().map(|folder| folder.join(".git")));

        let mut project = Self { is_repository: git::is_repository(&workspace.root), workspace, bases: Vec::new() };
        for folder in inside {
            project.add_own(folder.clone(), Relation::Ancestor, None);
        }
        for rules in members {
            project.add_stores(environment, rules, log);
        }
        // Outside a repository and any trust, the working directory may be as large as a whole disk.
        if view.reach == Reach::UpwardAndPackages && (project.is_repository || project.workspace.trusted) {
            project.add_packages(environment, &inside[0], members, log);
        }
        if let Some(main) = project.workspace.main_checkout.clone().filter(|main| trust.has(main)) {
            project.add_relative(main, Relation::MainCheckout, "project/main-checkout");
        }
        if view.is_union && project.is_repository {
            project.add_superprojects(above, &trust);
        }
        Some(project)
    }

    fn add_own(&mut self, folder: PathBuf, relation: Relation, marks: Option<Vec<String>>) {
        let Workspace { root, trusted, .. } = &self.workspace;
        let label = join("project", &slashed(folder.strip_prefix(root).unwrap_or(&folder)));
        self.bases.push(Base { folder, relation, marks, label, boundary: (!trusted).then(|| root.clone()) });
    }

    fn add_relative(&mut self, folder: PathBuf, relation: Relation, label: &str) {
        self.bases.push(Base { folder, relation, marks: None, label: label.to_owned(), boundary: None });
    }

    fn add_stores(&mut self, environment: &Environment, rules: &Rules, log: &mut Log) {
        let Some(stores) = rules.project_stores else { return };
        let Some(all) = environment.user_path(rules, stores.folder) else { return };
        for folder in log.subfolders(&all) {
            let owners = strings(&log.read(&folder.join("project.json"), Json::Strict));
            if owners.iter().any(|owner| self.workspace.root == Path::new(owner)) {
                let boundary = dunce::canonicalize(&folder).ok().filter(|_| !self.workspace.trusted);
                let relation = Relation::Store(stores.stands_in_for);
                self.bases.push(Base { folder, relation, marks: None, label: "project".to_owned(), boundary });
            }
        }
    }

    fn add_packages(&mut self, environment: &Environment, top: &Path, members: &[&'static Rules], log: &mut Log) {
        let packages = Packages::below(top, &host_folder_names(members), &environment.cache);
        // Every saved file would wake a watcher of whole folders, so it waits for the commonest names alone.
        if self.workspace.trusted {
            let folders = packages.checked.iter().map(|folder| top.join(folder));
            log.trail.paths.extend(folders.flat_map(|folder| [folder.join(".agents"), folder.join(".claude")]));
        }
        log.problems.extend(packages.shortfall(top));
        for (package, marks) in packages.with_skills {
            self.add_own(under(top, package), Relation::Package, Some(marks));
        }
    }

    fn add_superprojects(&mut self, above: &[PathBuf], trust: &TrustStore) {
        let mut inner = self.workspace.root.clone();
        while let Some(at) = above.iter().position(|outer| is_above(outer, &inner) && git::is_repository(outer))
            && git::is_submodule(&inner, &above[at])
        {
            inner = above[at].clone();
            if trust.workspace_of(&above[at..]).is_some_and(|outer| outer.trusted) {
                self.add_relative(inner.clone(), Relation::Superproject, "project/superproject");
            }
        }
    }

    /// Whether a host with this reach looks for its `folder` in `base`.
    pub(super) fn reaches(&self, reach: Reach, base: &Base, folder: &str) -> bool {
        let is_working_directory = base.folder == self.bases[0].folder;
        let is_root = base.folder == self.workspace.root;
        let first_that_has_it = || self.ancestors().find(|ancestor| ancestor.join(folder).is_dir());
        match (base.relation, reach) {
            (Relation::Store(_), _) => true,
            (Relation::Ancestor, Reach::WorkingDirectory) => is_working_directory,
            (Relation::Ancestor, Reach::Root) => is_root,
            (Relation::Ancestor, Reach::Ends) => is_working_directory || is_root,
            (Relation::Ancestor, Reach::UpwardInRepository) => is_working_directory || self.is_repository,
            (Relation::Ancestor, Reach::Nearest) => first_that_has_it().is_none_or(|first| first == base.folder),
            (Relation::Ancestor, _) | (Relation::Package, Reach::UpwardAndPackages) => true,
            (Relation::MainCheckout, Reach::UpwardElseMainCheckout) => !self.workspace.root.join(folder).is_dir(),
            _ => false,
        }
    }

    /// The working directory, and the folders above it up to the root.
    pub(super) fn ancestors(&self) -> impl Iterator<Item = &Path> {
        self.bases.iter().filter(|base| base.relation == Relation::Ancestor).map(|base| base.folder.as_path())
    }
}

impl Base {
    /// Where a host's project `path` is in this base, if anything is there that may be looked at.
    pub(super) fn place(&self, path: &str, log: &mut Log) -> Option<Place> {
        let first_part = path.split('/').next()?;
        if self.marks.as_ref().is_some_and(|marks| marks.iter().all(|mark| mark != first_part)) {
            return None;
        }
        let full_path = match self.relation {
            Relation::Store(stands_in_for) => under(&self.folder, Path::new(path).strip_prefix(stands_in_for).ok()?),
            _ => under(&self.folder, path),
        };
        let exists = full_path.symlink_metadata().is_ok();
        let is_open = exists && self.boundary.as_ref().is_none_or(|boundary| stays_inside(&full_path, boundary));
        let place = is_open.then(|| Place {
            path: full_path.clone(),
            label: join(&self.label, path),
            boundary: self.boundary.clone(),
        });
        let watched = if self.boundary.is_none() { &mut log.trail.paths } else { &mut log.untrusted };
        watched.push(full_path);
        place
    }
}

/// The workspace, and the folders that it was found among.
fn workspace_for<'a>(
    view: &Rules,
    ancestors: &'a [PathBuf],
    trust: &TrustStore,
    log: &mut Log,
) -> Option<(Workspace, &'a [PathBuf])> {
    let workspace = trust.workspace_of(ancestors)?;
    if view.reach == Reach::Nearest {
        let places = |ancestor: &'a PathBuf| view.project.iter().map(|folder| ancestor.join(folder));
        log.trail.paths.extend(ancestors.iter().filter(|folder| is_above(folder, &workspace.root)).flat_map(places));
        // Above the workspace it is the trust of that other folder that counts.
        if let Some(at) = ancestors.iter().position(|ancestor| places(ancestor).any(|place| place.is_dir()))
            && is_above(&ancestors[at], &workspace.root)
        {
            return Some((trust.workspace_of(&ancestors[at..])?, &ancestors[at..]));
        }
    }
    Some((workspace, ancestors))
}

fn is_above(outer: &Path, inner: &Path) -> bool {
    inner != outer && inner.starts_with(outer)
}

/// `.claude`, `.agents` and so on.
pub(super) fn host_folder_names(members: &[&'static Rules]) -> Vec<&'static str> {
    let folders = members.iter().flat_map(|rules| rules.project);
    let mut names: Vec<_> = folders.filter_map(|folder| folder.split('/').next()).collect();
    names.retain(|name| name.starts_with('.'));
    names.sort_unstable();
    names.dedup();
    names
}
