//! A saved run as bytes: the magic, the version, the settings, the entries, and an XXH64 of all that.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use xxhash_rust::xxh64::xxh64;

use super::data::Data;
use super::plain::Plain;
use crate::{Bytes, Error, Result};

const MAGIC: &[u8] = b"\x89VMRUN\r\n";
const VERSION: u16 = 1;

/// What a run depends on from its start.
#[derive(Clone)]
pub struct Settings {
    pub hash_seed: u64,
    /// The time since 1970, if it has a clock.
    pub started: Option<Duration>,
    pub has_entropy: bool,
    pub has_files: bool,
    pub environment: Vec<(OsString, OsString)>,
}

/// The paths in a folder, each with its contents unless it is a folder itself.
pub type Listing = Vec<(PathBuf, Option<Bytes>)>;

pub struct Record {
    pub settings: Settings,
    /// The calls that were waiting for the host.
    pub unanswered: Vec<u64>,
    /// The writable folders in memory, by where they are mounted.
    pub folders: Vec<(PathBuf, Listing)>,
    pub entries: Vec<u8>,
}

impl Record {
    pub fn write(&self) -> Vec<u8> {
        let Settings { hash_seed, started, has_entropy, has_files, environment } = &self.settings;
        let settings = [
            hash_seed.to_data(),
            started.to_data(),
            has_entropy.to_data(),
            has_files.to_data(),
            environment.to_data(),
        ];
        let mut bytes = [MAGIC, &VERSION.to_le_bytes()].concat();
        Data::tuple(settings.into_iter().chain([self.unanswered.to_data(), self.folders.to_data()]))
            .write(&mut bytes);
        bytes.extend(&self.entries);
        bytes.extend(xxh64(&bytes, 0).to_le_bytes());
        bytes
    }

    pub fn read(bytes: &[u8]) -> Result<Self> {
        let (version, rest) = bytes
            .strip_prefix(MAGIC)
            .and_then(<[u8]>::split_first_chunk)
            .ok_or(Error::BadRecord("it is not a saved run"))?;
        if u16::from_le_bytes(*version) > VERSION {
            return Err(Error::BadRecord("a later release has written it"));
        }
        let is_whole =
            |(_, sum): &(&[u8], &[u8; 8])| xxh64(&bytes[..bytes.len() - 8], 0) == u64::from_le_bytes(**sum);
        let body = rest.split_last_chunk().filter(is_whole).and_then(|(body, _)| Self::read_body(body));
        body.ok_or(Error::BadRecord("it is cut short or altered"))
    }

    fn read_body(mut rest: &[u8]) -> Option<Self> {
        let head = Data::read(&mut rest)?;
        let [hash_seed, started, has_entropy, has_files, environment, unanswered, folders] = head.items()
        else {
            return None;
        };
        let settings = Settings {
            hash_seed: Plain::from_data(hash_seed)?,
            started: Plain::from_data(started)?,
            has_entropy: Plain::from_data(has_entropy)?,
            has_files: Plain::from_data(has_files)?,
            environment: Plain::from_data(environment)?,
        };
        Some(Self {
            settings,
            unanswered: Plain::from_data(unanswered)?,
            folders: Plain::from_data(folders)?,
            entries: rest.into(),
        })
    }
}
