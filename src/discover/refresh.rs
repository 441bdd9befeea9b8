//! From a survey to an index that matches it, reading as little as possible.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;
use skillfind_index_schema::Record;

use super::Survey;
use super::hosts::{Names, Rules};
use super::survey::Root;
use crate::index::build::{Builder, Intake, Local, Output, reading_of};
use crate::index::{self, Index, Scope};
use crate::skill::{FILE_NAME, strings};
use crate::source::{Provenance, Reading, SkillFolder};
use crate::{Problem, Result};

/// The index of `survey`: `held` if that is still right, else the cached one, else a new one.
/// Also returns how many skills were parsed.
pub(crate) fn refresh(survey: &Survey<'_>, held: Option<&Arc<Index>>) -> Result<(Arc<Index>, u64)> {
    let rules = (survey.host, survey.builtins);
    let digest = reading_of((rules, &survey.roots, &survey.restrictions));
    if let Some(index) = held.filter(|index| index.manifest.plan_digest == digest) {
        return Ok((index.clone(), 0));
    }
    let cache = &survey.environment.cache;
    let path = cache.index_path(reading_of((rules, survey.roots.iter().map(|root| &root.path).collect::<Vec<_>>())));
    let cached = path.as_ref().and_then(|path| Index::open(path, cache).ok()).map(Arc::new);
    if let Some(index) = cached.as_ref().filter(|index| index.manifest.plan_digest == digest) {
        return Ok((index.clone(), 0));
    }

    let previous = held.or(cached.as_ref()).map(Arc::as_ref).filter(|index| index.verify().is_ok());
    let into_cache = |path: &PathBuf| {
        let file = cache.temporary_file()?;
        let built = build(survey, path, Output::new(Some(file.as_file().try_clone().ok()?)), previous, digest).ok()?;
        _ = file.persist(path).map(|file| index::seal(&file, path, cache));
        Some(built)
    };
    // With no room to write, or no right to, the index lives in memory.
    path.as_ref()
        .and_then(into_cache)
        .map_or_else(|| build(survey, "memory".as_ref(), Output::new(None), previous, digest), Ok)
}

fn build(
    survey: &Survey<'_>,
    path: &Path,
    output: Output,
    previous: Option<&Index>,
    digest: u128,
) -> Result<(Arc<Index>, u64)> {
    let builder = Builder::new(path, output, previous, true);
    let rules = survey.host.rules();
    let add = |(root, skill): (&Root, &SkillFolder)| {
        let tools =
            root.plugin.as_ref().and_then(|(_, plugin)| plugin.tools.as_ref()).filter(|_| rules.checks_plugin_tools);
        let read = || skill.read().and_then(|read| as_host_reads(read, &skill.name(), rules, tools));
        let mut intake = builder.add((skill, rules.names, tools), |take| take(read()))?;
        let file = skill.file.display().to_string();
        intake.problems.iter_mut().for_each(|problem| problem.path.clone_from(&file));
        for listing in &mut intake.listings {
            listing.local = Some(Box::new(Local { file: skill.file.clone(), shadowed_by: None }));
            (listing.scope, listing.path) = (root.scope, file.as_str().into());
            survey.restrict_skill(listing, root.host, &mut intake.problems);
        }
        Ok(intake)
    };
    let skills: Vec<_> =
        survey.roots.iter().flat_map(|root| root.skills.iter().map(move |skill| (root, skill))).collect();
    let mut all = Intake::default();
    skills
        .into_par_iter()
        .with_max_len(64)
        .map(add)
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .for_each(|intake| all.absorb(intake));

    let provenance = Provenance { source: Scope::Builtin.as_str().to_owned(), ..Provenance::default() };
    for builtin in survey.builtins {
        let read = || {
            provenance.read(
                &format!("{}/{FILE_NAME}", builtin.name),
                &builtin.name,
                Ok(builtin.text.clone().into_bytes()),
                None,
            )
        };
        let mut intake = builder
            .add(builtin, |take| take(read().map(|(record, repairs)| (Record { path: None, ..record }, repairs))))?;
        for listing in &mut intake.listings {
            listing.scope = Scope::Builtin;
            survey.restrict_skill(listing, rules.name, &mut intake.problems);
        }
        all.absorb(intake);
    }
    survey.settle(&mut all.listings, &mut all.problems);
    Ok((Arc::new(builder.finish(all.listings, &all.problems, digest)?), all.read))
}

/// Applies a host's rule for names, and the tools that a plugin is `permitted`.
fn as_host_reads(
    (mut record, repairs): (Record, Vec<Problem>),
    folder: &str,
    rules: &Rules,
    permitted: Option<&Vec<String>>,
) -> Reading {
    let is_permitted = |tool: &&String| {
        permitted.is_none_or(|permitted| permitted.iter().any(|own| own == "*" || own.eq_ignore_ascii_case(tool)))
    };
    if let Some(tool) =
        permitted.and_then(|_| requested_tools(&record).iter().find(|tool| !is_permitted(tool)).cloned())
    {
        return Err(Problem::skipped(
            format!("it asks for the tool `{tool}`, which its plugin does not permit"),
            "add the tool to `permissions.tools`",
        ));
    }
    match rules.names {
        Names::LowerCase => record.name = record.name.to_lowercase(),
        Names::Folder if record.name != folder && record.plugin.is_none() => {
            let declared = std::mem::replace(&mut record.name, folder.to_owned());
            record.frontmatter.insert("name".to_owned(), Value::String(declared));
        }
        Names::MustAgree if record.name != folder => {
            return Err(Problem::skipped(
                format!("{} needs the name `{}` to be its folder's", rules.name, record.name),
                "rename one of them",
            ));
        }
        _ => {}
    }
    Ok((record, repairs))
}

/// `Read, Bash(git add:*)` as `Read` and `Bash`.
fn requested_tools(record: &Record) -> Vec<String> {
    let lists = ["allowed-tools", "allowed_tools", "tools"]
        .iter()
        .filter_map(|key| record.frontmatter.get(*key))
        .flat_map(strings);
    let outside_brackets = |list: String| {
        list.split('(').map(|part| part.rsplit(')').next().unwrap_or(part)).collect::<Vec<_>>().join(" ")
    };
    lists
        .map(outside_brackets)
        .flat_map(|list| list.split([',', ' ']).filter(|tool| !tool.is_empty()).map(str::to_owned).collect::<Vec<_>>())
        .collect()
}
