//! From a script's path to a granted folder and a path within it, with the meaning that the system would give it.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use cap_std::fs::Dir;

use super::quota::Quota;

/// The system's own bound.
const MAX_PATH_LEN: usize = 4095;
/// How often one path may come back up from a name. Each time, the folder that it has reached is looked up.
const MAX_RETURNS: usize = 64;

#[derive(Clone)]
pub(crate) struct Grant {
    /// Its absolute path as it was given.
    alias: PathBuf,
    /// Its absolute path with links resolved.
    pub path: PathBuf,
    pub folder: Arc<Dir>,
    pub is_writable: bool,
    pub quota: Option<Arc<Quota>>,
}

impl Grant {
    pub fn open(path: &Path, is_writable: bool, quota: Option<u64>) -> io::Result<Self> {
        let folder = Arc::new(Dir::open_ambient_dir(path, cap_std::ambient_authority())?);
        let alias = resolve(&[], &std::path::absolute(path)?)?;
        let quota = quota.map(|bytes| Arc::new(Quota::new(folder.clone(), bytes)));
        Ok(Self { alias, path: path.canonicalize()?, folder, is_writable, quota })
    }

    /// What is left of a resolved path inside this folder.
    pub fn remainder(&self, resolved: &Path) -> Option<PathBuf> {
        let rest = resolved.strip_prefix(&self.path).ok()?;
        Some(if rest.as_os_str().is_empty() { ".".into() } else { rest.into() })
    }
}

/// The absolute path of a folder, with no link in it. Outside the grants nothing can be seen, so the text stands.
pub fn real_folder(grants: &[Grant], resolved: PathBuf) -> io::Result<PathBuf> {
    let mut outcome = Ok(resolved.clone());
    for (grant, rest) in grants.iter().filter_map(|grant| Some((grant, grant.remainder(&resolved)?))) {
        let real = grant.folder.open_dir(&rest).and_then(|_| grant.folder.canonicalize(&rest));
        outcome = real.map(|real| grant.path.join(real).components().collect());
        if !outcome.as_ref().is_err_and(|cause| cause.kind() == ErrorKind::PermissionDenied) {
            break;
        }
    }
    outcome
}

/// An absolute path without its `.` and `..`, and with each granted folder under its real name.
pub fn resolve(grants: &[Grant], absolute: &Path) -> io::Result<PathBuf> {
    if absolute.as_os_str().len() > MAX_PATH_LEN {
        return Err(ErrorKind::InvalidFilename.into());
    }
    let (mut reached, mut is_real, mut returns) = (PathBuf::new(), true, 0..MAX_RETURNS);
    for component in absolute.components() {
        if component != Component::ParentDir {
            reached.push(component);
            grants
                .iter()
                .find(|grant| grant.alias == reached)
                .inspect(|grant| reached.clone_from(&grant.path));
            is_real = false;
            continue;
        }
        if !std::mem::replace(&mut is_real, true) {
            returns.next().ok_or(ErrorKind::InvalidFilename)?;
            reached = real_folder(grants, reached)?;
        }
        reached.pop();
    }
    Ok(reached)
}

/// What `resolve` drops from the end of a path, and yet matters: that it names a folder, or a folder from inside.
pub fn ending(path: &Path) -> &'static str {
    let text = path.as_os_str().as_encoded_bytes();
    match text.rsplit(|&byte| byte == b'/').find(|part| !part.is_empty()) {
        Some(b"." | b"..") => "/.",
        _ if text.ends_with(b"/") => "/",
        _ => "",
    }
}

/// The folder that holds what `rest` names, and its name there with any slash that follows. The system does not
/// follow a link in that name when it makes, removes or renames, and it knows best what the slash means.
#[cfg(unix)]
pub fn entry<'a>(folder: &Dir, rest: &'a Path) -> io::Result<(Dir, &'a Path)> {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    let text = rest.as_os_str().as_bytes();
    match text.strip_suffix(b"/").unwrap_or(text).iter().rposition(|&byte| byte == b'/') {
        Some(slash) => {
            let [parent, name] =
                [&text[..slash], &text[slash + 1..]].map(|it| Path::new(OsStr::from_bytes(it)));
            Ok((folder.open_dir(parent)?, name))
        }
        None => Ok((folder.try_clone()?, rest)),
    }
}
