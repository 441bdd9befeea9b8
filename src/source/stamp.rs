//! Tells whether a file has changed, without reading it.

use std::fs::Metadata;
use std::hash::{BuildHasher, Hash, RandomState};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use xxhash_rust::xxh3::Xxh3Default;

/// A hash of any value, stable between runs.
pub(crate) fn fingerprint(value: impl Hash) -> u128 {
    let mut hasher = Xxh3Default::new();
    value.hash(&mut hasher);
    hasher.digest128()
}

/// Differs whenever a file may differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Stamp {
    size: u64,
    pub(crate) inode: u64,
    modified: Duration,
    changed: Duration,
}

impl Stamp {
    /// A file that changed within the file system's current clock tick could change again and
    /// keep its times, so it gets a stamp that equals no other.
    pub(crate) fn of(metadata: &Metadata) -> Self {
        let stamp = Self::exact(metadata);
        let has_fine_clock = stamp.changed.subsec_nanos() != 0;
        let tick = Duration::from_millis(if has_fine_clock { 20 } else { 2100 });
        if since_epoch(SystemTime::now()).abs_diff(stamp.changed) < tick { Self::unsettled() } else { stamp }
    }

    pub(crate) fn exact(metadata: &Metadata) -> Self {
        let modified = metadata.modified().map(since_epoch).unwrap_or_default();
        #[cfg(unix)]
        let (inode, changed) = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32))
        };
        #[cfg(not(unix))]
        let (inode, changed) = (0, modified);
        Self { size: metadata.len(), inode, modified, changed }
    }

    pub(crate) fn unsettled() -> Self {
        Self { inode: RandomState::new().hash_one(()), ..Self::default() }
    }
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}
