//! Each skill's own address, and the well-known discovery index (draft 0.2.0) that other installers read.
//!
//! Under `/skills/ID` lie the same routes as under the site, for that one skill:
//! `.well-known/agent-skills/index.json`, and beside it the file that the index points to.

use std::sync::{Arc, PoisonError};

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{StatusCode, Uri};
use axum::response::Response;
use axum::routing::get;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use skillfind::api::{Layout, Local, Named, Provider, ReadFile, Show, portable_name};
use skillfind::text::{shorten, visible};
use skillfind::{Error, FILE_NAME, Result};

use super::reply::{self, Effort};
use super::site::{Routes, Site};
use super::{files, page};
use crate::url;

const SCHEMA: &str = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";
const SKILLS: &str = "/skills/";
const WELL_KNOWN: &str = "/.well-known/agent-skills/";
const INDEX: &str = "index.json";
const ARCHIVE: &str = "skill.zip";
/// The draft has no pages, and an installer fetches every skill that an index lists, all at once.
const SITE_INDEX_SKILLS: usize = 1000;
/// The Agent Skills specification's limit. Installers pass over an entry that has more.
const DESCRIPTION_UNITS: usize = 1024;

pub(super) fn routes() -> Routes {
    Routes::new()
        .route(&format!("{WELL_KNOWN}{INDEX}"), get(site_index))
        .route(&format!("{SKILLS}{{*rest}}"), get(under_address))
}

/// The path of a skill's own address.
pub(super) fn address(id: &str) -> String {
    let segment = url::encode(id);
    // Installers take an address that ends so for a repository.
    match segment.strip_suffix(".git") {
        Some(start) => format!("{SKILLS}{start}%2Egit"),
        None => format!("{SKILLS}{segment}"),
    }
}

async fn under_address(State(site): State<Arc<Site>>, uri: Uri) -> Response {
    let rest = uri.path().strip_prefix(SKILLS).unwrap_or_default();
    let Some((id, file)) = rest.rsplit_once(WELL_KNOWN) else {
        return page_of_skill(&site, rest, uri.path()).await;
    };
    let (id, file) = (percent_decode_str(id).decode_utf8_lossy().into_owned(), file.to_owned());
    reply::from_skills(&site, Effort::Considerable, move |skills| match file.as_str() {
        INDEX => Ok(reply::json(&json!({ "$schema": SCHEMA, "skills": [entry(skills, &id, "")?] }))),
        ARCHIVE => skills.archive(&Named::new(id).into(), Layout::Flat).map(files::zip),
        FILE_NAME => skills.file(&ReadFile::new(id, FILE_NAME).into()).map(files::inert),
        _ => Ok(reply::refusal(StatusCode::NOT_FOUND, "there is no such file; index.json names the one that there is")),
    })
    .await
}

/// The page tells a person that there is no such skill, and its status tells a program.
async fn page_of_skill(site: &Arc<Site>, name: &str, path: &str) -> Response {
    let request = Show::new(percent_decode_str(name).decode_utf8_lossy()).into();
    let mut page = page::document(&site.title, path);
    reply::from_skills(site, Effort::Considerable, move |skills| {
        if let Err(Error::NotFound { .. }) = skills.show(&request) {
            *page.status_mut() = StatusCode::NOT_FOUND;
        }
        Ok(page)
    })
    .await
}

async fn site_index(State(site): State<Arc<Site>>) -> Response {
    let shared = site.clone();
    reply::from_skills(&site, Effort::Considerable, move |skills| {
        // The lock is held while the index is made, so that a crowd of requests makes it once.
        let mut kept = shared.discovery_index.lock().unwrap_or_else(PoisonError::into_inner);
        let version = skills.version();
        let index = match kept.as_ref().filter(|(made_from, _)| *made_from == version) {
            Some((_, index)) => index.clone(),
            None => kept.insert((version, make_site_index(skills))).1.clone(),
        };
        Ok(reply::typed(reply::JSON, index))
    })
    .await
}

/// Lists the foremost skills that can be had whole, and counts the others in `omitted`.
fn make_site_index(skills: &Local) -> Bytes {
    let entry = |id: &String| entry(skills, id, &format!("../..{}{WELL_KNOWN}", address(id))).ok();
    let entries: Vec<_> = skills.foremost(SITE_INDEX_SKILLS).iter().filter_map(entry).collect();
    let omitted = skills.health().skills.saturating_sub(entries.len());
    json!({ "$schema": SCHEMA, "skills": entries, "omitted": omitted }).to_string().into()
}

/// One skill in an index. `folder` leads from the index to the skill's own well-known folder. Addresses
/// are relative, so they hold behind any proxy.
fn entry(skills: &Local, id: &str, folder: &str) -> Result<Value> {
    let request = Named::new(id).into();
    let manifest = skills.manifest(&request)?;
    let (kind, file, digest) = match &manifest.files[..] {
        [only] => ("skill-md", FILE_NAME, only.sha256.clone()),
        _ => ("archive", ARCHIVE, format!("{:x}", Sha256::digest(skills.archive(&request, Layout::Flat)?.bytes))),
    };
    let name = portable_name(manifest.skill.bare_name());
    Ok(json!({
        "name": name,
        "type": kind,
        "description": description(&manifest.skill.description).unwrap_or_else(|| name.clone()),
        "url": format!("{folder}{file}"),
        "digest": format!("sha256:{digest}"),
    }))
}

/// Installers count in UTF-16, where some characters take two units.
fn description(text: &str) -> Option<String> {
    let text = visible(text);
    let double_units = text.chars().take(DESCRIPTION_UNITS).filter(|c| c.len_utf16() > 1).count();
    let room = (DESCRIPTION_UNITS - double_units).max(DESCRIPTION_UNITS / 2);
    Some(shorten(&text, room).into_owned()).filter(|text| !text.is_empty())
}
