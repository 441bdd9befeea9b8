//! One `SKILL.md`: read leniently, as hosts need, or checked strictly, as authors do.

mod boundary;
mod check;
mod code_fences;
mod entries;
mod expanded_size;
mod file;
mod front_matter;
mod keys;
mod lenient;
mod sidecar;
pub(crate) mod yaml;

pub use check::valid_front_matter;
pub(crate) use check::{check_file, faults, name_fault};
pub(crate) use code_fences::{CodeFences, LineKind, fence_language, is_indented_code};
pub use file::{FILE_NAME, decode};
pub(crate) use file::{is_skill_file, misnamed, read_regular, too_large, unreadable};
pub use keys::FrontMatter;
pub(crate) use keys::{
    Flag, argument_hint, argument_names, boolean, is_open, list_in_text, one_line, strings, tags, when_to_use,
};
pub use lenient::SkillFile;
pub(crate) use lenient::{check_name, first_line, keep_hiding_flags, second_block, written_keys};
pub(crate) use sidecar::{SIDECAR, apply_sidecar};
