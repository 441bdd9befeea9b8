//! Finds the one installed, enabled version of each plugin.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Survey;
use super::hosts::{CLAUDE_SETTINGS, PluginStore, Rules};
use crate::index::Scope;
use crate::skill::strings;
use crate::source::escape_name;
use crate::source::plugin::{MARKETPLACE_MANIFESTS, Plugin};
use crate::{Problem, ProblemKind};

/// A plugin's folder, with what its store says of it.
#[derive(Default)]
struct Install {
    folder: PathBuf,
    /// `plugin@marketplace`, or the folder's name.
    key: String,
    /// Its entry in its marketplace, or `null`.
    entry: Value,
    /// Whether settings turn it on, if they say.
    enabled: Option<bool>,
    in_project: bool,
}

fn name_of(folder: &Path) -> String {
    escape_name(folder.file_name().unwrap_or_default())
}

impl Survey<'_> {
    pub(super) fn add_plugins(&mut self, rules: &'static Rules) {
        for store in rules.plugins {
            let installs = match *store {
                PluginStore::Registry => self.registered(rules),
                PluginStore::VersionedCache => self.cached(),
                PluginStore::Extensions => self.extensions(),
                PluginStore::User(folder) => {
                    self.environment.user_path(folder).map(|path| self.side_by_side(&path, false))
                }
                PluginStore::Project(folder) => Some(
                    self.project_paths(rules, folder)
                        .iter()
                        .flat_map(|(path, _)| self.side_by_side(path, true))
                        .collect(),
                ),
            };
            installs.into_iter().flatten().for_each(|install| self.add_plugin(install, rules));
        }
    }

    fn add_plugin(&mut self, Install { folder, key, entry, enabled, in_project }: Install, rules: &'static Rules) {
        let mut faults = Vec::new();
        let plugin = Plugin::new(&entry, |manifest| self.read(&folder.join(manifest)), &mut faults);
        let is_enabled = enabled.unwrap_or(plugin.enabled_by_default);
        if !is_enabled {
            faults.push(Problem::new(
                ProblemKind::Disabled,
                format!("the plugin `{key}` is turned off"),
                format!("enable it in {}", rules.name),
            ));
        } else if !folder.is_dir() {
            faults.push(Problem::ignored(format!("the folder of the plugin `{key}` is gone"), "install it again"));
        }
        self.problems.extend(faults.into_iter().map(|fault| fault.at(folder.display())));
        if is_enabled && let Some(root) = self.add_root(folder, &format!("plugin/{key}"), Scope::Plugin, rules) {
            let name = plugin.name.clone().unwrap_or_else(|| key.split('@').next().unwrap_or_default().to_owned());
            root.plugin = Some((name, plugin));
            root.needs_trust = in_project;
        }
    }

    fn side_by_side(&mut self, store: &Path, in_project: bool) -> Vec<Install> {
        self.subfolders(store)
            .into_iter()
            .map(|folder| Install { key: name_of(&folder), folder, in_project, ..Install::default() })
            .collect()
    }

    /// Old versions linger in the cache and cannot be told apart, so only the registry is believed.
    fn registered(&mut self, rules: &Rules) -> Option<Vec<Install>> {
        let store = self.environment.user_path(".claude/plugins")?;
        let registry = self.read(&store.join("installed_plugins.json"));
        let plugins = registry["plugins"].as_object().filter(|plugins| !plugins.is_empty())?;
        let files = self.settings_files(rules, &CLAUDE_SETTINGS);
        let settings = files.iter().map(|(file, _)| self.read_switches(file)).collect::<Option<Vec<_>>>()?;

        let mut catalogs = foldhash::HashMap::default();
        let mut installs = Vec::new();
        for (key, records) in plugins {
            let records = records.as_array().map_or(std::slice::from_ref(records), Vec::as_slice);
            let real = |path: &str| dunce::canonicalize(path).ok();
            let is_here = |record: &&Value| {
                record["projectPath"]
                    .as_str()
                    .and_then(real)
                    .is_some_and(|project| self.project_folders.contains(&project))
            };
            let is_everywhere = |record: &&Value| !matches!(record["scope"].as_str(), Some("project" | "local"));
            let record = records.iter().find(is_here).or_else(|| records.iter().find(is_everywhere));
            let Some(folder) = record.and_then(|record| record["installPath"].as_str()) else { continue };
            let folder = self.environment.setting_path(&store, folder);

            let (name, marketplace) = key.split_once('@').unwrap_or((key, ""));
            let entry = [folder.clone(), store.join("marketplaces").join(marketplace)].into_iter().find_map(|owner| {
                let catalog =
                    catalogs.entry(owner).or_insert_with_key(|owner| self.read(&owner.join(MARKETPLACE_MANIFESTS[0])));
                catalog["plugins"].as_array()?.iter().find(|entry| entry["name"] == name).cloned()
            });
            let enabled = settings.iter().find_map(|settings| settings["enabledPlugins"][key].as_bool());
            installs.push(Install {
                folder,
                key: key.clone(),
                entry: entry.unwrap_or_default(),
                enabled,
                in_project: false,
            });
        }
        Some(installs)
    }

    fn cached(&mut self) -> Option<Vec<Install>> {
        let marketplaces = self.subfolders(&self.environment.user_path(".codex/plugins/cache")?);
        marketplaces.first()?;
        let config = self.read_switches(&self.environment.user_path(".codex/config.toml")?)?;
        let mut installs = Vec::new();
        for marketplace in marketplaces {
            for plugin in self.subfolders(&marketplace) {
                let key = format!("{}@{}", name_of(&plugin), name_of(&marketplace));
                let enabled = config["plugins"][&key]["enabled"].as_bool();
                let newest = self.subfolders(&plugin).into_iter().max_by_key(|folder| version_order(&name_of(folder)));
                installs.extend(newest.map(|folder| Install { folder, key, enabled, ..Install::default() }));
            }
        }
        Some(installs)
    }

    /// The last override that covers the working directory decides; `!` turns an extension off.
    fn extensions(&mut self) -> Option<Vec<Install>> {
        let store = self.environment.user_path(".gemini/extensions")?;
        let mut installs = self.side_by_side(&store, false);
        installs.first()?;
        let enablement = self.read_switches(&store.join("extension-enablement.json"))?;
        let covers = |rule: &&String| {
            self.environment.working_directory.starts_with(rule.trim_start_matches('!').trim_end_matches('*'))
        };
        for install in &mut installs {
            install.enabled =
                strings(&enablement[&install.key]["overrides"]).iter().rfind(covers).map(|rule| !rule.starts_with('!'));
        }
        Some(installs)
    }
}

/// `local` beats every version, `1.10` beats `1.9`, and a release beats its previews.
fn version_order(version: &str) -> (bool, Vec<u64>, bool, String) {
    let release = version.split(['-', '+']).next().unwrap_or_default();
    let numbers = release.trim_start_matches('v').split('.').map_while(|number| number.parse().ok()).collect();
    (version == "local", numbers, !version.contains('-'), version.to_owned())
}
