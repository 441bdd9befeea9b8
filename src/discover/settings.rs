//! Settings files: skillfind's own, and the hosts' in JSON, TOML or YAML.

use std::fs;
use std::io::Write;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use toml_edit::{Array, DocumentMut};

use super::Environment;
use super::workspace::no_settings_folder;
use crate::skill::yaml::{self, YamlError};
use crate::source::plugin::{read_json, read_text};
use crate::{Error, Problem, Result};

/// In skillfind's folder of settings.
pub(super) const USER_FILE: &str = "settings.toml";
/// In a workspace's root.
pub(super) const PROJECT_FILE: &str = ".skillfind.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Settings {
    pub(super) folders: Vec<String>,
    pub(super) enabled: Vec<String>,
    pub(super) disabled: Vec<String>,
}

impl Settings {
    pub(super) fn read(path: &Path) -> Result<Self> {
        toml_edit::de::from_str(&own_text(path)?).map_err(|error| unusable(path, error.message()))
    }
}

fn own_text(path: &Path) -> Result<String> {
    read_text(path).map(Option::unwrap_or_default).map_err(|problem| unusable(path, &problem.reason))
}

fn unusable(path: &Path, reason: &str) -> Error {
    Error::Settings { path: path.to_owned(), reason: reason.trim().to_owned() }
}

/// A host's settings, in the language that the file's name says; `null` if there is no such file.
pub(super) fn read_host_file(path: &Path) -> Result<Value, Problem> {
    let invalid = |message: &str| {
        Problem::ignored(format!("it cannot be parsed ({})", message.trim()), "correct it").at(path.display())
    };
    match path.extension().and_then(|ending| ending.to_str()) {
        Some("json") => read_json(path),
        Some("toml") => read_text(path)?
            .map_or(Ok(Value::Null), |text| toml_edit::de::from_str(&text).map_err(|error| invalid(error.message()))),
        _ => read_text(path)?.map_or(Ok(Value::Null), |text| {
            yaml::parse(&text)
                .map_err(|(YamlError::Syntax { message, .. } | YamlError::TooComplex(message))| invalid(&message))
        }),
    }
}

impl Environment {
    /// Turns a skill on or off in the user's settings, keeping the file's comments and layout.
    /// `copies` are what is written for it, and a list may also call it by one of its `names`.
    pub(crate) fn set_enabled(&self, copies: &[&str], names: &[&str], enabled: bool) -> Result<()> {
        let path = self.config_path(USER_FILE).ok_or_else(no_settings_folder)?;
        let settings = Settings::read(&path)?;
        let mut document: DocumentMut =
            own_text(&path)?.parse().map_err(|error: toml_edit::TomlError| unusable(&path, error.message()))?;
        let is_named = |item: &str| names.iter().chain(copies).any(|name| name.eq_ignore_ascii_case(item));
        let add = |document: &mut DocumentMut, key, listed: &[String]| {
            if let Some(list) = document.entry(key).or_insert(Array::new().into()).as_array_mut() {
                list.extend(copies.iter().copied().filter(|copy| !listed.iter().any(|item| item == copy)));
            }
        };
        if !enabled {
            add(&mut document, "disabled", &settings.disabled);
        } else {
            if let Some(list) = document.get_mut("disabled").and_then(|list| list.as_array_mut()) {
                while let Some(at) = { list.iter().position(|item| item.as_str().is_some_and(is_named)) } {
                    remove_keeping_comments(list, at);
                }
            }
            if !settings.enabled.is_empty() && !settings.enabled.iter().any(|item| is_named(item)) {
                add(&mut document, "enabled", &settings.enabled);
            }
        }
        replace(&path, document.to_string().as_bytes()).map_err(Error::writing(&path))
    }
}

/// The comment that ends one item's line is stored with the next item, and must outlive it.
fn remove_keeping_comments(list: &mut Array, at: usize) {
    let prefix =
        |value: &toml_edit::Value| value.decor().prefix().and_then(|raw| raw.as_str()).unwrap_or_default().to_owned();
    let before = prefix(&list.remove(at));
    let after = list.get(at).map_or_else(|| list.trailing().as_str().unwrap_or_default().to_owned(), prefix);
    let kept = match (before.contains('#'), after.contains('#')) {
        (true, true) => before + after.trim_start(),
        (false, true) => after,
        (_, false) => before,
    };
    match list.get_mut(at) {
        Some(next) => next.decor_mut().set_prefix(kept),
        None => list.set_trailing(kept),
    }
}

/// Writes a whole file or nothing. A link into someone's dotfiles stays a link.
fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let path = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.with_file_name("");
    fs::create_dir_all(&folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    if let Ok(old) = fs::metadata(&path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
