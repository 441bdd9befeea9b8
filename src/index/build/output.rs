//! The index file while it is written: on disk, or in memory when there is nowhere to write.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use skillfind_index_schema::{self as schema, FORMAT_VERSION, Footer, MAGIC, Manifest};
use tantivy::directory::OwnedBytes;
use xxhash_rust::xxh3::xxh3_64;

use super::lock;
use crate::index::{Index, file};
use crate::source::Stamp;
use crate::{Error, Result};

/// A write costs the system far less by the megabyte than by the skill, and holds up other writers.
const WRITE_BYTES: usize = 1 << 20;

/// What has been appended and not yet written.
#[derive(Debug, Default)]
struct Tail {
    start: u64,
    bytes: Vec<u8>,
}

impl Tail {
    fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    /// Hands over what it holds, and starts again after a `gap` that the caller fills.
    fn cut(&mut self, gap: usize) -> Self {
        let next = Self { start: self.end() + gap as u64, bytes: Vec::with_capacity(self.bytes.capacity()) };
        std::mem::replace(self, next)
    }
}

#[derive(Debug)]
enum Storage {
    File(File),
    Memory(Mutex<Vec<u8>>),
}

/// Any number of threads may append to it at once.
#[derive(Debug)]
pub(crate) struct Output {
    storage: Storage,
    tail: Mutex<Tail>,
    sections: Mutex<BTreeMap<String, Range<u64>>>,
    /// The hashes of the first pieces of the file, where they were taken early.
    hashed: OnceLock<Vec<u64>>,
}

impl Output {
    /// `file` is empty, and open for reading and writing.
    pub(crate) fn new(file: Option<File>) -> Self {
        let storage = file.map_or_else(|| Storage::Memory(Mutex::default()), Storage::File);
        Self { storage, tail: Mutex::default(), sections: Mutex::default(), hashed: OnceLock::new() }
    }

    /// Returns where the bytes went.
    pub(in crate::index) fn append(&self, bytes: &[u8]) -> io::Result<u64> {
        let mut tail = lock(&self.tail);
        let offset = tail.end();
        if tail.bytes.len() + bytes.len() <= WRITE_BYTES {
            tail.bytes.extend_from_slice(bytes);
            return Ok(offset);
        }
        let full = tail.cut(bytes.len());
        drop(tail);
        self.write_at(&full.bytes, full.start)?;
        self.write_at(bytes, offset).map(|()| offset)
    }

    /// Once no thread is appending, makes all that was appended readable.
    pub(super) fn flush(&self) -> io::Result<()> {
        let rest = lock(&self.tail).cut(0);
        self.write_at(&rest.bytes, rest.start)
    }

    fn length(&self) -> u64 {
        lock(&self.tail).end()
    }

    fn write_at(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        match &self.storage {
            Storage::File(file) => positioned::write_all(file, bytes, offset)?,
            Storage::Memory(memory) => {
                let (mut memory, range) = (lock(memory), offset as usize..offset as usize + bytes.len());
                let length = memory.len().max(range.end);
                memory.resize(length, 0);
                memory[range].copy_from_slice(bytes);
            }
        }
        Ok(())
    }

    /// Reads back what was flushed. Mapping it would count all of it against the process.
    pub(super) fn read(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        match &self.storage {
            Storage::File(file) => positioned::read_exact(file, buffer, offset),
            Storage::Memory(memory) => io::Read::read_exact(&mut &lock(memory)[offset as usize..], buffer),
        }
    }

    /// Pads the file, and returns where the next section starts.
    pub(in crate::index) fn align(&self) -> io::Result<u64> {
        let padding = self.length().wrapping_neg() % 8;
        Ok(self.append(&[0; 8][..padding as usize])? + padding)
    }

    pub(in crate::index) fn end_section(&self, name: &str, start: u64) {
        lock(&self.sections).insert(name.to_owned(), start..self.length());
    }

    pub(in crate::index) fn section(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let start = self.align()?;
        self.append(bytes)?;
        self.end_section(name, start);
        Ok(())
    }

    /// Starts on the checksum of the first `length` bytes, which are final, while a core is free.
    pub(super) fn hash_early(&self, length: u64) -> io::Result<()> {
        let size = Footer::CHECKSUM_PIECE_BYTES;
        let hashes = (0..length as usize / size).map(|piece| self.hash(piece * size..(piece + 1) * size));
        _ = self.hashed.set(hashes.collect::<io::Result<_>>()?);
        Ok(())
    }

    fn hash(&self, piece: Range<usize>) -> io::Result<u64> {
        if let Some(&hash) = self.hashed.get().and_then(|hashes| hashes.get(piece.start / Footer::CHECKSUM_PIECE_BYTES))
        {
            return Ok(hash);
        }
        let mut buffer = vec![0; piece.len()];
        self.read(&mut buffer, piece.start as u64).map(|()| xxh3_64(&buffer))
    }

    /// Ends the file, and opens it as the index that will be known as `path`.
    pub(super) fn finish(&self, manifest: Manifest, path: &Path) -> Result<Index> {
        let bytes = self.seal(manifest).map_err(Error::writing(path))?;
        Index::new(path, bytes, Stamp::default())
    }

    fn seal(&self, manifest: Manifest) -> io::Result<OwnedBytes> {
        let manifest = schema::encode(&Manifest { sections: lock(&self.sections).clone(), ..manifest });
        let mut footer =
            Footer { manifest_len: manifest.len() as u32, version: FORMAT_VERSION, checksum: 0, magic: MAGIC };
        let checked = size_of::<Footer>() - Footer::UNCHECKED_BYTES;
        self.append(&[&manifest, &bytemuck::bytes_of(&footer)[..checked]].concat())?;
        self.flush()?;
        footer.checksum = file::checksum(self.length(), |piece| self.hash(piece))?;
        self.append(&bytemuck::bytes_of(&footer)[checked..])?;
        self.flush()?;
        match &self.storage {
            Storage::File(file) => file::map(file),
            Storage::Memory(memory) => {
                // Tables are read in place, and only a mapping is sure to be aligned for them.
                let memory = lock(memory);
                let mut mapping = memmap2::MmapMut::map_anon(memory.len())?;
                mapping.copy_from_slice(&memory);
                Ok(OwnedBytes::new(mapping.make_read_only()?))
            }
        }
    }
}

#[cfg(unix)]
mod positioned {
    use std::os::unix::fs::FileExt;

    use super::{File, io};

    pub(super) fn write_all(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
        file.write_all_at(bytes, offset)
    }

    pub(super) fn read_exact(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        file.read_exact_at(buffer, offset)
    }
}

/// Windows transfers all of a request to a regular file, or fails.
#[cfg(windows)]
mod positioned {
    use std::os::windows::fs::FileExt;

    use super::{File, io};

    pub(super) fn write_all(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
        if file.seek_write(bytes, offset)? == bytes.len() { Ok(()) } else { Err(io::ErrorKind::WriteZero.into()) }
    }

    pub(super) fn read_exact(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        if file.seek_read(buffer, offset)? == buffer.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }
}
