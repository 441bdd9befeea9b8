//! Says which plugin each skill of a checked-out marketplace belongs to.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::plugin::{self, MARKETPLACE_MANIFESTS, PLUGIN_MANIFESTS, Plugin};
use super::{Provenance, join};
use crate::Problem;
use crate::skill::FILE_NAME;

/// The plugins of a source, under each path of it at which they may have skills.
pub(super) struct Claims(HashMap<String, Vec<Arc<Claim>>>);

struct Claim {
    folder: String,
    plugin: Plugin,
    provenance: Arc<Provenance>,
}

impl Claims {
    /// `manifests` are the paths that the walk found, so none of them lies behind a link.
    pub(super) fn read(root: &Path, label: &str, manifests: &[String], problems: &mut Vec<Problem>) -> Self {
        let known: HashSet<&str> = manifests.iter().map(String::as_str).collect();
        let mut unreadable = Vec::new();
        let mut load = |path: &str| {
            let read = if known.contains(path) { plugin::read_json(&root.join(path)) } else { Ok(Value::Null) };
            read.map_err(|problem| unreadable.push(problem.at(join(label, path)))).unwrap_or_default()
        };
        let owners = |names: Vec<&'static str>| {
            manifests
                .iter()
                .filter_map(move |path| Some((path, names.iter().find_map(|name| plugin::owner_of(path, name))?)))
        };

        let mut entries = Vec::new();
        for (path, owner) in owners(MARKETPLACE_MANIFESTS.to_vec()) {
            let catalog = load(path);
            for entry in catalog["plugins"].as_array().into_iter().flatten() {
                match local_folder(entry, &catalog) {
                    Ok(folder) if !root.join(owner).join(&folder).is_dir() => {
                        let reason = format!("the plugin folder `{folder}` does not exist");
                        problems
                            .push(Problem::ignored(reason, "check it out, or correct the entry").at(join(label, path)));
                    }
                    Ok(folder) => entries.push((path, join(owner, &folder), entry.clone())),
                    Err(problem) => problems.push(problem.at(join(label, path))),
                }
            }
        }
        let mut listed: HashSet<String> = entries.iter().map(|(_, folder, _)| folder.clone()).collect();
        for (path, owner) in owners(PLUGIN_MANIFESTS.map(|(name, _)| name).to_vec()) {
            if listed.insert(owner.to_owned()) {
                entries.push((path, owner.to_owned(), Value::Null));
            }
        }

        let mut claims = Self(HashMap::default());
        for (path, folder, entry) in entries {
            let mut faults = Vec::new();
            let plugin = Plugin::new(&entry, |manifest| load(&join(&folder, manifest)), &mut faults);
            problems.extend(faults.into_iter().map(|fault| fault.at(join(label, path))));
            let folder_name = folder.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or(label);
            let provenance = Provenance {
                source: label.to_owned(),
                plugin: Some(plugin.name.clone().unwrap_or_else(|| folder_name.to_owned())),
                category: plugin.category.clone(),
                tags: plugin.tags.clone(),
            };
            let claim = Arc::new(Claim { folder, plugin, provenance: Arc::new(provenance) });
            let below = claim.plugin.skill_paths.iter().map(|path| join(&claim.folder, &plugin::before_glob(path)));
            // A `SKILL.md` in the plugin's own folder is its skill, whatever it lists.
            for place in below.chain([join(&claim.folder, FILE_NAME)]) {
                claims.0.entry(place).or_default().push(claim.clone());
            }
        }
        unreadable.sort_unstable();
        unreadable.dedup();
        problems.append(&mut unreadable);
        claims
    }

    /// The nearest plugin that ships the `SKILL.md` at this path.
    pub(super) fn provenance(&self, file: &str, problems: &mut Vec<Problem>) -> Option<Arc<Provenance>> {
        let own_file = join(plugin::ancestors(file).next().unwrap_or_default(), FILE_NAME);
        let places = [own_file.as_str()].into_iter().chain(plugin::ancestors(file));
        let claims = places
            .flat_map(|place| self.0.get(place).into_iter().flatten())
            .filter(|claim| claim.plugin.ships(file[claim.folder.len()..].trim_start_matches('/')));
        let shipping: Vec<_> = claims.collect();
        let first = *shipping.iter().min_by_key(|claim| Reverse(claim.folder.len()))?;
        let is_rival =
            |other: &&Arc<Claim>| other.folder == first.folder && other.provenance.plugin != first.provenance.plugin;
        if let Some(rival) = shipping.iter().copied().find(is_rival) {
            let [name, rival] = [first, rival].map(|claim| claim.provenance.plugin.as_deref().unwrap_or_default());
            let reason = format!("it is listed under the plugin `{name}`, and not under `{rival}` too");
            problems.push(Problem::ignored(reason, "give each plugin a copy").at(join(&first.provenance.source, file)));
        }
        Some(first.provenance.clone())
    }
}

/// The folder of an entry, relative to its marketplace.
fn local_folder(entry: &Value, catalog: &Value) -> Result<String, Problem> {
    let name = entry["name"].as_str().unwrap_or("?");
    let source = &entry["source"];
    let kind = source["source"].as_str();
    let path = if kind == Some("local") { source["path"].as_str() } else { source.as_str() };
    let Some(path) = path.filter(|path| !path.contains("://") && !path.starts_with("git@")) else {
        let fate = if kind == Some("command") {
            "comes from a command, which is never run"
        } else {
            "is remote, and is never fetched"
        };
        return Err(Problem::ignored(format!("the plugin `{name}` {fate}"), "check it out and name it as a source"));
    };
    let is_bare = !path.contains('/') && path != ".";
    let base = catalog["metadata"]["pluginRoot"].as_str().filter(|_| is_bare).unwrap_or_default();
    plugin::contained(&join(base, path)).ok_or_else(|| {
        Problem::ignored(format!("the plugin `{name}` lies outside its marketplace"), "name its folder as a source")
    })
}
