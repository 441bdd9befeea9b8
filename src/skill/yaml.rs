//! The only caller of `serde_yaml`, which is no longer maintained: YAML in, JSON values out.

use serde_json::Value as Json;
use serde_yaml::Value as Yaml;

use crate::limits;

pub(crate) enum YamlError {
    /// Not YAML. The line counts from 1.
    Syntax { message: String, line: usize },
    /// Beyond a limit, which the text names.
    TooComplex(String),
}

pub(crate) fn parse(text: &str) -> Result<Json, YamlError> {
    refuse_bombs(text)?;
    match serde_yaml::from_str(text).and_then(|mut value: Yaml| value.apply_merge().map(|()| value)) {
        Ok(value) => to_json(value, 0),
        Err(error) => {
            let message = error.to_string();
            if message.starts_with("recursion limit") {
                return Err(too_deep());
            }
            let message = message.split(" at line ").next().unwrap_or_default().to_owned();
            Err(YamlError::Syntax { message, line: error.location().map_or(1, |location| location.line()) })
        }
    }
}

/// What most often cures the error with this message.
pub(super) fn remedy(message: &str) -> &'static str {
    if message.contains("duplicate") {
        "write the key once"
    } else {
        "put values that hold `: `, quotes or brackets in quotes"
    }
}

pub(super) fn too_deep() -> YamlError {
    YamlError::TooComplex(format!("more than {} levels", limits::FRONT_MATTER_DEPTH))
}

fn refuse_bombs(text: &str) -> Result<(), YamlError> {
    let excess = if text.len() > limits::FRONT_MATTER_BYTES {
        format!("more than {} KiB", limits::FRONT_MATTER_BYTES >> 10)
    } else if memchr::memchr2_iter(b'[', b'{', text.as_bytes()).count() > limits::FRONT_MATTER_BRACKETS {
        format!("more than {} brackets", limits::FRONT_MATTER_BRACKETS)
    } else if count_aliases(text) > limits::FRONT_MATTER_ALIASES {
        format!("more than {} aliases", limits::FRONT_MATTER_ALIASES)
    } else {
        return Ok(());
    };
    Err(YamlError::TooComplex(excess))
}

/// Counts each `*name` that has an `&name`, which leaves out emphasis and globs.
fn count_aliases(text: &str) -> usize {
    let names = |sigil: char| {
        let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        text.split(sigil)
            .skip(1)
            .filter_map(move |after| after.split(|c| !is_name(c)).next())
            .filter(|name| !name.is_empty())
    };
    let anchors: foldhash::HashSet<&str> = names('&').collect();
    if anchors.is_empty() { 0 } else { names('*').filter(|name| anchors.contains(name)).count() }
}

fn to_json(value: Yaml, depth: usize) -> Result<Json, YamlError> {
    if depth > limits::FRONT_MATTER_DEPTH {
        return Err(too_deep());
    }
    let nested = |value| to_json(value, depth + 1);
    Ok(match value {
        Yaml::Null => Json::Null,
        Yaml::Bool(flag) => flag.into(),
        Yaml::Number(number) => number.to_string().parse().map_or_else(|_| number.to_string().into(), Json::Number),
        Yaml::String(text) => text.into(),
        Yaml::Sequence(items) => items.into_iter().map(nested).collect::<Result<_, _>>()?,
        Yaml::Mapping(pairs) => {
            let key_text = |key| match key {
                Json::String(text) => text,
                other => other.to_string(),
            };
            let pairs = pairs.into_iter().map(|(key, value)| Ok((key_text(nested(key)?), nested(value)?)));
            Json::Object(pairs.collect::<Result<_, _>>()?)
        }
        Yaml::Tagged(tagged) => nested(tagged.value)?,
    })
}
