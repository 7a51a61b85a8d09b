//! The grants for processes and the network, which no other grant implies.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::host::{ProcessClaim, Request};

/// How many addresses are remembered for one name.
const MAX_ADDRESSES: usize = 256;

pub(crate) fn permit(is_granted: bool) -> io::Result<()> {
    if is_granted { Ok(()) } else { Err(ErrorKind::PermissionDenied.into()) }
}

/// A host and a port.
#[derive(Clone)]
pub(crate) struct Endpoint {
    name: String,
    port: u16,
    /// What the name spells, or has been found to stand for.
    addresses: Arc<Mutex<Vec<IpAddr>>>,
}

impl Endpoint {
    pub fn new(name: &str, port: u16) -> Self {
        let spelled = name.trim_matches(['[', ']']).parse::<IpAddr>();
        let addresses = Arc::new(Mutex::new(spelled.iter().map(IpAddr::to_canonical).collect()));
        Self { name: name.to_owned(), port, addresses }
    }

    fn addresses(&self) -> MutexGuard<'_, Vec<IpAddr>> {
        crate::lock(&self.addresses)
    }

    fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    fn covers(&self, address: SocketAddr) -> bool {
        self.port == address.port() && self.addresses().contains(&address.ip().to_canonical())
    }
}

#[derive(Clone)]
pub(crate) struct Program {
    name: PathBuf,
    /// Found once, so that neither the script's `PATH` nor its current folder has a say.
    file: PathBuf,
}

impl Program {
    pub fn find(name: &Path) -> io::Result<Self> {
        let is_bare = name.parent().is_some_and(|parent| parent.as_os_str().is_empty());
        let folders = std::env::var_os("PATH").unwrap_or_else(|| "/bin:/usr/bin".into());
        let file = match is_bare {
            true => std::env::split_paths(&folders).map(|folder| folder.join(name)).find(|it| is_program(it)),
            false => Some(name.to_owned()).filter(|it| is_program(it)),
        };
        Ok(Self { name: name.to_owned(), file: std::path::absolute(file.ok_or(ErrorKind::NotFound)?)? })
    }
}

fn is_program(path: &Path) -> bool {
    path.is_file() && path.metadata().is_ok_and(|it| crate::files::describe(it).permissions & 0o111 != 0)
}

#[derive(Clone, Default)]
pub(crate) struct Grants {
    pub process_claim: Option<ProcessClaim>,
    pub programs: Vec<Program>,
    /// The names that a script may give other values in a child's environment. `None` allows all.
    pub variables: Option<Vec<OsString>>,
    pub remote: Vec<Endpoint>,
    pub local: Vec<Endpoint>,
}

impl Grants {
    fn endpoints(&self) -> impl Iterator<Item = &Endpoint> {
        self.remote.iter().chain(&self.local)
    }

    pub fn permit(&self, request: Request) -> io::Result<()> {
        permit(match request {
            _ if self.process_claim.is_some() => true,
            Request::Pipe => !self.programs.is_empty(),
            Request::Variable(name) => {
                self.variables.as_ref().is_none_or(|all| all.iter().any(|it| it == name))
            }
            Request::Socket => self.endpoints().next().is_some(),
            Request::LookUp(name) => self.endpoints().any(|endpoint| endpoint.is_named(name)),
            Request::Connect(address) => self.remote.iter().any(|endpoint| endpoint.covers(address)),
            Request::Listen(address) => self.local.iter().any(|endpoint| endpoint.covers(address)),
            _ => false,
        })
    }

    pub fn program(&self, name: &Path) -> io::Result<PathBuf> {
        let found = self.programs.iter().find(|program| program.name == name || program.file == name);
        found.map(|program| program.file.clone()).ok_or(ErrorKind::PermissionDenied.into())
    }

    pub fn learn_addresses(&self, name: &str, found: &[IpAddr]) {
        for mut known in self.endpoints().filter(|endpoint| endpoint.is_named(name)).map(Endpoint::addresses)
        {
            let found = Vec::from_iter(found.iter().map(IpAddr::to_canonical));
            known.retain(|address| !found.contains(address));
            known.splice(..0, found);
            known.truncate(MAX_ADDRESSES);
        }
    }
}
