//! The host's own types as plain data.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::data::{Data, Run};
use crate::host::{EntryKind, Metadata};

pub trait Plain: Sized {
    fn to_data(&self) -> Data;
    fn from_data(data: &Data) -> Option<Self>;
}

macro_rules! plain {
    ($($({$($generics:tt)*})? $type:ty, |$value:pat_param| $to:expr, |$data:pat_param| $from:expr;)*) => {$(
        impl$(<$($generics)*>)? Plain for $type {
            fn to_data(&self) -> Data {
                let $value = self;
                $to
            }

            fn from_data($data: &Data) -> Option<Self> {
                $from
            }
        }
    )*};
}

/// The kinds of error that scripts can tell apart. A record has their places in this list, so add only at its end.
const KINDS: [ErrorKind; 22] = {
    use ErrorKind::*;
    [
        Other,
        NotFound,
        Interrupted,
        WouldBlock,
        OutOfMemory,
        PermissionDenied,
        ResourceBusy,
        AlreadyExists,
        CrossesDevices,
        NotADirectory,
        IsADirectory,
        InvalidInput,
        FileTooLarge,
        StorageFull,
        NotSeekable,
        ReadOnlyFilesystem,
        BrokenPipe,
        InvalidFilename,
        DirectoryNotEmpty,
        Unsupported,
        TimedOut,
        QuotaExceeded,
    ]
};

fn os_string(bytes: Vec<u8>) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(bytes);
    #[cfg(not(unix))]
    return String::from_utf8_lossy(&bytes).into_owned().into();
}

plain! {
    (), |()| Data::None, |_| Some(());
    bool, |truth| Data::Bool(*truth), |data| Some(*data == Data::Bool(true));
    u64, |number| Data::Int(*number as i64), |data| if let Data::Int(number) = data { Some(*number as u64) } else { None };
    crate::Bytes, |bytes| Data::Run(Run::Bytes, bytes.0.clone()),
        |data| if let Data::Run(_, bytes) = data { Some(Self(bytes.clone())) } else { None };
    String, |text| Data::text(text), |data| data.as_text().map(str::to_owned);
    OsString, |text| Data::Run(Run::Text, text.as_encoded_bytes().into()),
        |data| crate::Bytes::from_data(data).map(|bytes| os_string(bytes.0));
    PathBuf, |path| path.as_os_str().to_owned().to_data(), |data| OsString::from_data(data).map(Into::into);
    Duration, |time| (time.as_nanos() as u64).to_data(), |data| u64::from_data(data).map(Self::from_nanos);
    SystemTime, |time| time.duration_since(UNIX_EPOCH).unwrap_or_default().to_data(),
        |data| UNIX_EPOCH.checked_add(Duration::from_data(data)?);
    {T: Plain} Option<T>, |option| option.as_ref().map_or(Data::None, T::to_data),
        |data| if *data == Data::None { Some(None) } else { T::from_data(data).map(Some) };
    {T: Plain} Vec<T>, |items| Data::tuple(items.iter().map(T::to_data)), |data| data.items().iter().map(T::from_data).collect();
    {A: Plain, B: Plain} (A, B), |(first, second)| Data::tuple([first.to_data(), second.to_data()]),
        |data| if let [first, second] = data.items() { A::from_data(first).zip(B::from_data(second)) } else { None };
    {T: Plain} io::Result<T>,
        |outcome| match outcome {
            Ok(value) => Data::tuple([Data::Bool(true), value.to_data()]),
            Err(cause) => Data::tuple([Data::Bool(false), cause.to_data()]),
        },
        |data| match data.items() {
            [Data::Bool(true), value] => T::from_data(value).map(Ok),
            [Data::Bool(false), cause] => io::Error::from_data(cause).map(Err),
            _ => None,
        };
}

impl Plain for io::Error {
    fn to_data(&self) -> Data {
        let kind = KINDS.iter().position(|kind| *kind == self.kind()).unwrap_or(0) as u64;
        (kind, (self.raw_os_error().map(|it| it as u64), self.get_ref().map(ToString::to_string))).to_data()
    }

    fn from_data(data: &Data) -> Option<Self> {
        let (kind, details): (u64, (Option<u64>, Option<String>)) = Plain::from_data(data)?;
        let kind = KINDS.get(kind as usize).copied().unwrap_or(ErrorKind::Other);
        Some(match details {
            (Some(number), _) => Self::from_raw_os_error(number as i32),
            (None, Some(message)) => Self::new(kind, message),
            (None, None) => kind.into(),
        })
    }
}

impl Plain for Metadata {
    fn to_data(&self) -> Data {
        let mode = u64::from((self.kind as u32) << 12 | self.permissions);
        let numbers =
            vec![mode, self.len, self.device, self.inode, self.links, self.user.into(), self.group.into()];
        (numbers, vec![self.accessed, self.modified, self.changed]).to_data()
    }

    fn from_data(data: &Data) -> Option<Self> {
        let (numbers, times): (Vec<u64>, Vec<Option<SystemTime>>) = Plain::from_data(data)?;
        let [mode, len, device, inode, links, user, group] = numbers.try_into().ok()?;
        let [accessed, modified, changed] = times.try_into().ok()?;
        let [mode, user, group] = [mode, user, group].map(|it| it as u32);
        let (kind, permissions) = (EntryKind::of_unix_mode(mode), mode & 0o7777);
        Some(Self { kind, permissions, len, device, inode, links, user, group, accessed, modified, changed })
    }
}
