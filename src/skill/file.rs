//! From a path to text, within the size limit.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::{Problem, limits};

/// The file that makes a folder a skill.
pub const FILE_NAME: &str = "SKILL.md";

/// What to say of a file outside all skills, if its name is a slip for `SKILL.md`. Editors add endings unasked.
pub(crate) fn misnamed(name: &str) -> Option<Problem> {
    const SLIPS: [&str; 5] = ["SKILL.md.txt", "SKILL.md.md", "SKILL.md.rtf", "SKILL.txt", "SKILL.markdown"];
    let is_slip = SLIPS.iter().any(|slip| slip.eq_ignore_ascii_case(name));
    is_slip.then(|| Problem::ignored("only a file called SKILL.md is a skill", "save it as plain text under that name"))
}

/// Whether `name` is `SKILL.md`, in any letter case.
pub(crate) fn is_skill_file(name: impl AsRef<OsStr>) -> bool {
    name.as_ref().eq_ignore_ascii_case(FILE_NAME)
}

/// Reads a regular file. A link could lead anywhere, and a pipe would block.
pub(crate) fn read_regular(path: &Path) -> Result<Vec<u8>, Problem> {
    let metadata = fs::symlink_metadata(path).map_err(unreadable)?;
    if metadata.is_symlink() {
        Err(Problem::skipped("it is a symbolic link", "link the skill's folder instead, or copy the file"))
    } else if !metadata.is_file() {
        Err(Problem::skipped("it is not a regular file", "replace it with one"))
    } else {
        read_limited(File::open(path).map_err(unreadable)?, metadata.len())
    }
}

/// Reads a file that claims to hold `size` bytes.
fn read_limited(file: impl Read, size: u64) -> Result<Vec<u8>, Problem> {
    if size > limits::FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limits::FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

pub(crate) fn too_large() -> Problem {
    Problem::skipped(
        format!("it is larger than {} MiB", limits::FILE_BYTES >> 20),
        "move the bulk into files under references/",
    )
}

pub(crate) fn unreadable(error: io::Error) -> Problem {
    let remedy = "check that it exists and that you may read it";
    Problem { incomplete: true, ..Problem::skipped(format!("it cannot be read: {error}"), remedy) }
}

/// UTF-8, or UTF-16 with a byte order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    // UTF-16 without its mark passes for UTF-8, with a NUL beside each of its first letters.
    let fault = if malformed { text.find('\u{fffd}') } else { text.bytes().take(8).position(|byte| byte == 0) };
    match fault {
        None => Ok(text),
        Some(at) => {
            let reason = format!("it is not valid {} text", encoding.name());
            Err(Problem::skipped(reason, "save it as UTF-8").on_line(text[..at].matches('\n').count() + 1))
        }
    }
}
