//! The tables from which results are shown without decompressing anything.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

/// The texts of a row, in the order in which they lie. An absent one is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowField {
    /// The name, as `plugin:skill` for an installed plugin's skill.
    Name,
    /// The description.
    Description,
    /// The id.
    Id,
    /// The path as it is shown.
    Path,
    /// The source's label.
    Source,
    /// The argument hint.
    ArgumentHint,
    /// The plugin's name.
    Plugin,
    /// A JSON object of whatever else a result carries, such as tags and copies.
    Details,
    /// The `SKILL.md` on this machine, in the system's own encoding. Never in a stand-alone index.
    File,
    /// If its name alone means another skill, what to write before it, with the colon.
    Qualifier,
}

/// Where one row's texts and its frame lie.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct RowEntry {
    /// The offset of its first text in the row text section.
    pub start: u64,
    /// The offset of its frame in the frames section.
    pub frame: u64,
    /// The end of each [`RowField`], from `start`.
    pub ends: [u32; RowField::Qualifier as usize + 1],
}

impl RowEntry {
    /// Where a field lies, from `start`.
    #[inline]
    pub fn range(&self, field: RowField) -> Range<usize> {
        (field as usize).checked_sub(1).map_or(0, |previous| self.ends[previous] as usize)
            ..self.ends[field as usize] as usize
    }
}

/// One id that resolves: a skill's own, or a collapsed copy's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct IdEntry {
    /// XXH3-128 of the id, high half first.
    pub hash: [u64; 2],
    /// The offset of the frame that has this id.
    pub frame: u64,
    /// The doc that shows it.
    pub doc: u64,
}

/// The bits of a doc's flags.
pub mod flag {
    /// A person may invoke it.
    pub const USER: u8 = 1;
    /// A model may invoke it.
    pub const MODEL: u8 = 1 << 1;
    /// A setting turns it off.
    pub const DISABLED: u8 = 1 << 2;
    /// Another skill has its name.
    pub const SHADOWED: u8 = 1 << 3;
    /// The bits from here up hold its scope: project, user, plugin, built-in, root or index.
    pub const SCOPE_SHIFT: u8 = 4;
}
