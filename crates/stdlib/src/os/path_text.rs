//! The parts of `os.path` that programs spend time in. They look only at a path's text.

use vm_runtime::io::fspath;
use vm_runtime::{Buf, Bytes, IntoValue, Result, Str, Text, Tuple, Value, Vm, methods};

/// The bytes of what `fspath` gave.
fn spelling<'a>(vm: &Vm, path: &'a Value) -> Result<&'a [u8]> {
    let text = path.downcast::<Str>().map(|text| text.as_bytes());
    let bytes = text.or_else(|| path.downcast::<Bytes>().map(|bytes| &bytes[..])).unwrap_or_default();
    vm.charge(bytes.len() / 16).map(|()| bytes)
}

/// A `str` or a `bytes`, as `path` is.
fn alike(vm: &Vm, path: &Value, bytes: &[u8]) -> Result<Value> {
    match path.downcast::<Str>() {
        Some(_) => Text::from_bytes(bytes).into_value(vm),
        None => Bytes::new(vm, bytes).into_value(vm),
    }
}

fn normalized(vm: &Vm, path: &[u8]) -> Result<Buf<u8>> {
    // Exactly two slashes are a root of their own.
    let root = match path.iter().take_while(|&&byte| byte == b'/').count() {
        slashes @ ..=2 => slashes,
        _ => 1,
    };
    let (mut kept, mut names) = (Buf::with_capacity(vm, path.len() + 1)?, 0);
    kept.extend_bytes(vm, &path[..root])?;
    for part in path.split(|&byte| byte == b'/') {
        match part {
            b".." if names > 0 => {
                kept.truncate(kept.iter().rposition(|&byte| byte == b'/').unwrap_or(0).max(root));
                names -= 1;
            }
            b".." if root > 0 => {}
            b"" | b"." => {}
            _ => {
                if kept.len() > root {
                    kept.push(vm, b'/')?;
                }
                kept.extend_bytes(vm, part)?;
                names += usize::from(part != b"..");
            }
        }
    }
    if kept.is_empty() {
        kept.push(vm, b'.')?;
    }
    Ok(kept)
}

struct Functions;

#[methods(FUNCTIONS for "os")]
impl Functions {
    /// The path without doubled slashes, `.` or, where the text allows, `..`.
    #[signature("(path)")]
    fn _path_normpath(vm: &Vm, path: &Value) -> Result<Value> {
        let path = fspath(vm, path)?;
        alike(vm, &path, &normalized(vm, spelling(vm, &path)?)?)
    }

    fn _path_splitext(vm: &Vm, path: &Value) -> Result<(Value, Value)> {
        let path = fspath(vm, path)?;
        let whole = spelling(vm, &path)?;
        let name = whole.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        let dot = name.iter().rposition(|&byte| byte == b'.');
        let cut = dot.filter(|&dot| name[..dot].iter().any(|&byte| byte != b'.')).unwrap_or(name.len());
        let (stem, extension) = whole.split_at(whole.len() - name.len() + cut);
        Ok((alike(vm, &path, stem)?, alike(vm, &path, extension)?))
    }

    /// None unless every part is a plain `str`, since a subclass has its say in how it is joined.
    fn _path_join(vm: &Vm, first: &Value, rest: &Tuple) -> Result<Option<Value>> {
        let mut path = Buf::with_capacity(vm, 128)?;
        for part in std::iter::once(first).chain(rest.iter()) {
            let Some(part) = part.downcast_exact::<Str>().map(|it| it.as_bytes()) else { return Ok(None) };
            vm.charge(1 + part.len() / 64)?;
            if part.starts_with(b"/") {
                path.clear();
            } else if path.last().is_some_and(|&last| last != b'/') {
                path.push(vm, b'/')?;
            }
            path.extend_bytes(vm, part)?;
        }
        alike(vm, first, &path).map(Some)
    }
}
