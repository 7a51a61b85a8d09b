//! The part of a connection that queries pass through. `sqlite3.Connection` adds the rest.

use std::cell::{Cell, RefCell};

use vm_runtime::sched::{self, Ident};
use vm_runtime::{
    Args, Buf, Dict, Field, Payload, Ref, Result, Str, Trace, Type, Value, Vm, builtin_type, methods, raise,
};

use super::Settings;
use super::cursor::Cursor;
use super::errors::{DATA_ERROR, misuse};
use super::prepared::Prepared;
use super::raw::{Database, Running, Session};

builtin_type! {
    /// An open database.
    CONNECTION: Connection = "_sqlite3.Connection", flags(SUBCLASSABLE), members(METHODS);
}

#[derive(Trace)]
pub struct Connection {
    #[untraced]
    pub database: RefCell<Option<Database>>,
    pub settings: Ref<Settings>,
    /// The only thread that may use it.
    #[untraced]
    pub owner: Cell<Option<Ident>>,
    /// What runs before a change when no transaction is open, if anything.
    pub begin: Field,
    /// Whether a script first commits.
    pub is_legacy: Cell<bool>,
    pub detect_types: Cell<i64>,
    pub row_factory: Field,
    /// Empty for `str`.
    pub text_factory: Field,
    /// Statements by their SQL, the oldest first.
    pub cache: Ref<Dict>,
    pub cache_size: Cell<usize>,
    pub callbacks: RefCell<Buf<Value>>,
}

impl Payload for Connection {
    const NAME: &'static str = "sqlite3.Connection";
}

impl Connection {
    #[inline]
    pub fn check_thread(&self, vm: &Vm) -> Result<()> {
        let current = sched::current_ident(vm);
        let Some(owner) = self.owner.get().filter(|&owner| owner != current) else { return Ok(()) };
        let message = format!(
            "SQLite objects created in a thread can only be used in that same thread. \
             The object was created in thread id {owner} and this is thread id {current}."
        );
        Err(misuse(vm, &message))
    }

    #[inline]
    fn open_database(&self, vm: &Vm) -> Result<Database> {
        match self.database.borrow().clone() {
            Some(database) if database.is_open() => Ok(database),
            Some(_) => Err(misuse(vm, "Cannot operate on a closed database.")),
            None => Err(misuse(vm, "Base Connection.__init__ not called.")),
        }
    }

    /// The database, if this thread may use it now.
    #[inline]
    pub fn database(&self, vm: &Vm) -> Result<Database> {
        self.check_thread(vm).and_then(|()| self.open_database(vm))
    }

    pub fn with<T>(&self, vm: &Vm, work: impl FnOnce(&Session) -> Result<T>) -> Result<T> {
        work(&self.database(vm)?.enter(vm, self)?)
    }

    /// A statement that no one else is running.
    #[inline]
    pub fn prepare(&self, vm: &Vm, database: &Database, sql: &Ref<Str>) -> Result<(Ref<Prepared>, Running)> {
        let is_plain = sql.as_value().downcast_exact::<Str>().is_some();
        let cached = if is_plain { self.cache.get(vm, sql.as_value())? } else { None };
        if let Some(prepared) = cached.and_then(|it| it.into_ref::<Prepared>().ok())
            && let Some(running) = prepared.statement.start()
        {
            return Ok((prepared, running));
        }
        let (prepared, running) = Prepared::new(vm, &database.enter(vm, self)?, sql.to_utf8(vm)?)?;
        if is_plain {
            self.cache.set(vm, sql.as_value(), prepared.to_value())?;
        }
        if let Some((oldest, _)) =
            self.cache.items().next().filter(|_| self.cache.len() > self.cache_size.get())
        {
            self.cache.remove(vm, &oldest)?;
        }
        Ok((prepared, running))
    }

    /// Runs each statement in some SQL, and drops their rows.
    pub fn run(&self, vm: &Vm, sql: &str) -> Result<()> {
        let database = self.database(vm)?;
        let session = database.enter(vm, self)?;
        check_length(vm, &session, sql)?;
        let text = terminated(vm, sql)?;
        let mut rest = &text[..];
        while rest.len() > 1 {
            let (statement, taken) = session.prepare(rest)?;
            vm.charge(20 + taken)?;
            let Some(mut running) = statement.start() else { break };
            while session.step(&mut running)? {
                vm.charge(1)?;
            }
            rest = rest.get(taken.max(1)..).unwrap_or_default();
        }
        Ok(())
    }
}

pub fn check_length(vm: &Vm, session: &Session, sql: &str) -> Result<()> {
    let most = session.limit(libsqlite3_sys::SQLITE_LIMIT_SQL_LENGTH, -1) as usize;
    if sql.len() > most { Err(vm.error_from(&DATA_ERROR, ("query string is too large",))) } else { Ok(()) }
}

/// With a zero byte at its end, SQLite need not copy what is left of the text for each statement.
pub fn terminated(vm: &Vm, sql: &str) -> Result<Buf<u8>> {
    let mut text = Buf::with_capacity(vm, sql.len() + 1)?;
    text.extend_from_slice(vm, sql.as_bytes())?;
    text.push(vm, 0).map(|()| text)
}

#[methods(METHODS for CONNECTION)]
impl Connection {
    fn __new__(class: &Ref<Type>, vm: &Vm, _arguments: Args) -> Result<Ref<Self>> {
        let connection = Self {
            database: RefCell::default(),
            settings: Settings::of(vm)?,
            owner: Cell::new(None),
            begin: Field::empty(),
            is_legacy: Cell::new(true),
            detect_types: Cell::new(0),
            row_factory: Field::empty(),
            text_factory: Field::empty(),
            cache: Dict::new(vm)?,
            cache_size: Cell::new(0),
            callbacks: RefCell::default(),
        };
        vm.alloc_instance(class, connection)
    }

    /// A new cursor, or what `factory` makes from this connection.
    #[signature("($self, /, factory=...)")]
    fn cursor(this: &Ref<Self>, vm: &Vm, factory: Option<&Value>) -> Result<Ref<Cursor>> {
        this.database(vm)?;
        let cursor = match factory
            .map(|factory| vm.call(factory, [this.as_value()]))
            .transpose()?
            .map(Value::into_ref::<Cursor>)
        {
            None => Cursor::on(vm, this)?,
            Some(Ok(cursor)) => cursor,
            Some(Err(other)) => {
                raise!(vm, TYPE_ERROR, "factory must return a cursor, not {}", other.type_name())
            }
        };
        if let Some(factory) = this.row_factory.get() {
            cursor.row_factory.set(factory);
        }
        Ok(cursor)
    }

    /// Runs one statement on a new cursor, and returns that.
    fn execute(this: &Ref<Self>, vm: &Vm, sql: &Ref<Str>, parameters: Option<&Value>) -> Result<Ref<Cursor>> {
        Cursor::execute(&Self::cursor(this, vm, None)?, vm, sql, parameters)
    }

    /// Runs one statement for each set of parameters, on a new cursor.
    fn executemany(this: &Ref<Self>, vm: &Vm, sql: &Ref<Str>, parameters: &Value) -> Result<Ref<Cursor>> {
        Cursor::executemany(&Self::cursor(this, vm, None)?, vm, sql, parameters)
    }

    /// Runs several statements, on a new cursor.
    fn executescript(this: &Ref<Self>, vm: &Vm, sql_script: &str) -> Result<Ref<Cursor>> {
        Cursor::executescript(&Self::cursor(this, vm, None)?, vm, sql_script)
    }

    #[getter]
    fn in_transaction(&self, vm: &Vm) -> Result<bool> {
        self.open_database(vm).map(|it| it.is_in_transaction())
    }

    #[getter]
    fn total_changes(&self, vm: &Vm) -> Result<i64> {
        self.open_database(vm).map(|it| it.total_changes())
    }

    #[getter]
    fn row_factory(&self) -> Value {
        self.row_factory.or_none()
    }

    #[setter]
    fn set_row_factory(&self, factory: &Value) {
        self.row_factory.replace(Some(factory.clone()).filter(|it| !it.is_none()));
    }

    #[getter]
    fn text_factory(&self) -> Value {
        self.text_factory.get().unwrap_or_else(str_class)
    }

    #[setter]
    fn set_text_factory(&self, factory: &Value) {
        self.text_factory.replace(Some(factory.clone()).filter(|it| !it.is(&str_class())));
    }
}

fn str_class() -> Value {
    Str::empty().as_value().class().into()
}
