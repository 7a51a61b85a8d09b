//! Cursors, which run statements and give their rows.

use std::cell::{Cell, RefCell};

use vm_runtime::{
    Args, Buf, Bytes, Field, Next, Payload, Ref, Result, Str, Trace, Tuple, Type, Value, Vm, builtin_type,
    methods, raise,
};

use super::connection::Connection;
use super::errors::{OPERATIONAL_ERROR, misuse};
use super::prepared::Prepared;
use super::raw::{Database, Running, Session, Stored};
use super::row::{ROW, Row};
use super::values::{c_string, from_stored};

builtin_type! {
    /// Runs statements, and iterates over their rows.
    CURSOR: Cursor = "sqlite3.Cursor", flags(SUBCLASSABLE, WEAKREF), members(METHODS);
}

#[derive(Trace)]
pub struct Cursor {
    connection: Field,
    /// The statement, while it has a row that has not been fetched.
    #[untraced]
    running: RefCell<Option<Running>>,
    pub description: Field,
    /// One for each column, or `None`.
    converters: Field,
    pub row_factory: Field,
    width: Cell<usize>,
    is_change: Cell<bool>,
    is_busy: Cell<bool>,
    is_closed: Cell<bool>,
    row_count: Cell<i64>,
    last_row: Cell<Option<i64>>,
    array_size: Cell<u32>,
}

impl Payload for Cursor {
    const NAME: &'static str = "sqlite3.Cursor";
}

fn count(vm: &Vm, value: &Value) -> Result<u32> {
    match vm.clamped_index(value)? {
        ..0 => raise!(vm, VALUE_ERROR, "value must be positive"),
        number => u32::try_from(number)
            .or_else(|_| raise!(vm, OVERFLOW_ERROR, "Python int too large for C uint32_t")),
    }
}

impl Cursor {
    fn blank() -> Self {
        Self {
            connection: Field::empty(),
            running: RefCell::default(),
            description: Field::empty(),
            converters: Field::empty(),
            row_factory: Field::empty(),
            width: Cell::new(0),
            is_change: Cell::new(false),
            is_busy: Cell::new(false),
            is_closed: Cell::new(false),
            row_count: Cell::new(-1),
            last_row: Cell::new(None),
            array_size: Cell::new(1),
        }
    }

    pub fn on(vm: &Vm, connection: &Ref<Connection>) -> Result<Ref<Self>> {
        vm.alloc(&CURSOR, Self { connection: Field::new(connection.clone()), ..Self::blank() })
    }

    #[inline]
    fn idle_connection(&self, vm: &Vm) -> Result<Ref<Connection>> {
        match self.connection.get_as() {
            None => Err(misuse(vm, "Base Cursor.__init__ not called.")),
            Some(_) if self.is_busy.get() => Err(misuse(vm, "Recursive use of cursors not allowed.")),
            Some(connection) => Ok(connection),
        }
    }

    /// Callbacks, adapters and converters that run during `work` cannot use this cursor.
    #[inline]
    fn exclusively<T>(&self, vm: &Vm, work: impl FnOnce(&Connection, &Database) -> Result<T>) -> Result<T> {
        let connection = self.idle_connection(vm)?;
        if self.is_closed.get() {
            return Err(misuse(vm, "Cannot operate on a closed cursor."));
        }
        let database = connection.database(vm)?;
        self.is_busy.set(true);
        let outcome = work(&connection, &database);
        self.is_busy.set(false);
        outcome.inspect_err(|_| self.row_count.set(-1))
    }

    /// Gives up the last statement's rows, and readies the next statement.
    #[inline]
    fn start(
        &self,
        vm: &Vm,
        connection: &Connection,
        database: &Database,
        sql: &Ref<Str>,
    ) -> Result<(Ref<Prepared>, Running)> {
        self.abandon(vm, connection, database)?;
        self.description.take();
        let (prepared, running) = connection.prepare(vm, database, sql)?;
        self.is_change.set(prepared.is_change);
        self.row_count.set(if prepared.is_change { 0 } else { -1 });
        Ok((prepared, running))
    }

    #[inline]
    fn abandon(&self, vm: &Vm, connection: &Connection, database: &Database) -> Result<()> {
        match self.running.take() {
            Some(mut running) if self.is_change.get() => database.enter(vm, connection)?.finish(&mut running),
            _ => Ok(()),
        }
    }

    #[inline]
    fn begin(&self, vm: &Vm, connection: &Connection, database: &Database) -> Result<()> {
        if self.is_change.get()
            && !database.is_in_transaction()
            && let Some(sql) = connection.begin.get_as::<Str>()
        {
            let (_, mut running) = connection.prepare(vm, database, &sql)?;
            let session = database.enter(vm, connection)?;
            // Another thread may have begun one while this one waited.
            if !database.is_in_transaction() {
                session.step(&mut running)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn advance(&self, vm: &Vm, session: &Session, running: &mut Running) -> Result<bool> {
        vm.charge(4)?;
        let has_row = session.step(running)?;
        if !has_row && self.is_change.get() {
            self.row_count.update(|count| count.saturating_add(session.changes().0));
        }
        Ok(has_row)
    }

    #[cold]
    fn undecodable(&self, vm: &Vm, at: usize, text: &[u8]) -> Result<Value> {
        let column = vm.get_item(
            &vm.get_item(&self.description.or_none(), &Value::from_len(at))?,
            &Value::from_i32(0),
        )?;
        let shown = String::from_utf8_lossy(text.get(..150).unwrap_or(text));
        let message = format!("Could not decode to UTF-8 column '{}' with text '{shown}'", vm.str(&column)?);
        Err(vm.error_from(&OPERATIONAL_ERROR, (message,)))
    }

    /// The current row, with each value that is to be converted still as bytes. `pending` gets their converters.
    #[inline]
    fn read(
        &self,
        vm: &Vm,
        connection: &Connection,
        session: &Session,
        running: &mut Running,
        pending: &mut Vec<(usize, Value)>,
    ) -> Result<Ref<Tuple>> {
        let (converters, text_factory) = (self.converters.get_as::<Tuple>(), connection.text_factory.get());
        let mut failure = None;
        let mut column = |at: usize| {
            let value = session.column(running, at)?;
            let converter = converters.as_ref().and_then(|it| it.get(at)).filter(|it| !it.is_none());
            let converter = converter.or(text_factory.as_ref().filter(|_| matches!(value, Stored::Text(_))));
            let bytes = match (value, converter) {
                (Stored::Text(text), None) => {
                    return str::from_utf8(text).map_or_else(
                        |_| self.undecodable(vm, at, text),
                        |text| Str::new(vm, text).map(Into::into),
                    );
                }
                (Stored::Null, _) | (_, None) => return from_stored(vm, value),
                (Stored::Text([]) | Stored::Blob([]), _)
                    if converters.as_ref().is_some_and(|it| it.get(at).is_some_and(|it| !it.is_none())) =>
                {
                    return Ok(Value::NONE);
                }
                (Stored::Text(data) | Stored::Blob(data), _) => Bytes::new(vm, data)?,
                _ => Bytes::new(vm, vm.str(&from_stored(vm, value)?)?.as_bytes())?,
            };
            pending.extend(converter.map(|it| (at, it.clone())));
            Ok(bytes.into())
        };
        let items = (0..self.width.get()).map(|at| {
            column(at).unwrap_or_else(|error| {
                failure.get_or_insert(error);
                Value::NONE
            })
        });
        let row = Tuple::new(vm, items)?;
        failure.map_or(Ok(row), Err)
    }

    #[inline]
    fn next_row(&self, vm: &Vm, connection: &Connection, database: &Database) -> Result<Option<Ref<Tuple>>> {
        let Some(mut running) = self.running.take() else { return Ok(None) };
        let (session, mut pending) = (database.enter(vm, connection)?, Vec::new());
        let row = self.read(vm, connection, &session, &mut running, &mut pending)?;
        // Looking ahead ends the statement with its last row, which frees its locks.
        if self.advance(vm, &session, &mut running)? {
            self.running.replace(Some(running));
        }
        drop(session);
        if pending.is_empty() {
            return Ok(Some(row));
        }
        let mut values = Buf::from_slice(vm, &row)?;
        for (at, converter) in pending {
            values[at] = vm.call(&converter, [&values[at]])?;
        }
        Tuple::from_slice(vm, &values).map(Some)
    }

    #[inline]
    fn fetch(this: &Ref<Self>, vm: &Vm) -> Result<Option<Value>> {
        let Some(row) =
            this.exclusively(vm, |connection, database| this.next_row(vm, connection, database))?
        else {
            return Ok(None);
        };
        match this.row_factory.get() {
            None => Ok(row.into()),
            Some(factory) if factory.is(&ROW.to_value()) => Row::of(vm, this, row).map(Into::into),
            Some(factory) => vm.call(&factory, [this.as_value(), row.as_value()]),
        }
        .map(Some)
    }

    fn fetch_up_to(this: &Ref<Self>, vm: &Vm, most: usize) -> Result<Buf<Value>> {
        this.exclusively(vm, |_, _| Ok(()))?;
        Buf::try_collect(vm, std::iter::from_fn(|| Self::fetch(this, vm).transpose()).take(most))
    }
}

#[methods(METHODS for CURSOR)]
impl Cursor {
    fn __new__(class: &Ref<Type>, vm: &Vm, _arguments: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::blank())
    }

    fn __init__(&self, vm: &Vm, connection: &Ref<Connection>) -> Result<()> {
        if self.is_busy.get() {
            return self.idle_connection(vm).map(drop);
        }
        connection.check_thread(vm)?;
        self.running.take();
        self.connection.set(connection.clone());
        Ok(())
    }

    /// Runs one statement, with a sequence or a dict of parameters.
    pub fn execute(
        this: &Ref<Self>,
        vm: &Vm,
        sql: &Ref<Str>,
        parameters: Option<&Value>,
    ) -> Result<Ref<Self>> {
        this.exclusively(vm, |connection, database| {
            let ((prepared, mut running), mut values) =
                (this.start(vm, connection, database, sql)?, Vec::new());
            this.begin(vm, connection, database)?;
            prepared.gather(vm, connection, parameters, &mut values)?;
            let (session, detect_types) = (database.enter(vm, connection)?, connection.detect_types.get());
            session.bind(&mut running, &values)?;
            let has_row = this.advance(vm, &session, &mut running)?;
            this.last_row.set(Some(session.changes().1));
            let Some((description, columns)) = prepared.describe(vm, &session, &running, detect_types)?
            else {
                return Ok(());
            };
            this.width.set(session.shape(&running)?.0);
            drop(session);
            this.description.set(description);
            let choose = || {
                vm.call_method(
                    &vm.import("sqlite3._adapting")?,
                    "choose_converters",
                    [&columns, &vm.int(detect_types)?],
                )
            };
            this.converters.replace((detect_types != 0 && has_row).then(choose).transpose()?);
            this.running.replace(has_row.then_some(running));
            Ok(())
        })?;
        Ok(this.clone())
    }

    /// Runs one statement that changes rows, once for each set of parameters.
    pub fn executemany(
        this: &Ref<Self>,
        vm: &Vm,
        sql: &Ref<Str>,
        seq_of_parameters: &Value,
    ) -> Result<Ref<Self>> {
        this.exclusively(vm, |connection, database| {
            let sets = vm.iterate(seq_of_parameters)?;
            let ((prepared, mut running), mut values) =
                (this.start(vm, connection, database, sql)?, Vec::new());
            if database.enter(vm, connection)?.is_read_only(&running)? {
                return Err(misuse(vm, "executemany() can only execute DML statements."));
            }
            this.begin(vm, connection, database)?;
            for parameters in sets {
                prepared.gather(vm, connection, Some(&parameters?), &mut values)?;
                let session = database.enter(vm, connection)?;
                session.bind(&mut running, &values)?;
                while this.advance(vm, &session, &mut running)? {}
            }
            Ok(())
        })?;
        Ok(this.clone())
    }

    /// Runs several statements. Under legacy transaction control, it first commits.
    pub fn executescript(this: &Ref<Self>, vm: &Vm, sql_script: &str) -> Result<Ref<Self>> {
        if sql_script.contains('\0') {
            c_string(vm, "\0")?;
        }
        this.exclusively(vm, |connection, database| {
            if connection.is_legacy.get() && database.is_in_transaction() {
                connection.run(vm, "COMMIT")?;
            }
            connection.run(vm, sql_script)
        })?;
        Ok(this.clone())
    }

    fn __iter__(this: &Value) -> Value {
        this.clone()
    }

    fn __next__(this: &Ref<Self>, vm: &Vm) -> Result<Next> {
        Self::fetch(this, vm).map(Next)
    }

    /// The next row, or `None`.
    fn fetchone(this: &Ref<Self>, vm: &Vm) -> Result<Option<Value>> {
        Self::fetch(this, vm)
    }

    /// The next rows, by default `arraysize` of them.
    #[signature("($self, /, size=...)")]
    fn fetchmany(this: &Ref<Self>, vm: &Vm, size: Option<&Value>) -> Result<Buf<Value>> {
        Self::fetch_up_to(this, vm, size.map_or(Ok(this.array_size.get()), |size| count(vm, size))? as usize)
    }

    /// The rows that are left.
    fn fetchall(this: &Ref<Self>, vm: &Vm) -> Result<Buf<Value>> {
        Self::fetch_up_to(this, vm, usize::MAX)
    }

    /// Gives up the rows that are left. The cursor cannot be used again.
    fn close(&self, vm: &Vm) -> Result<()> {
        let connection = self.idle_connection(vm)?;
        let database = connection.database(vm)?;
        self.is_closed.set(true);
        self.abandon(vm, &connection, &database)
    }

    /// DB-API requires it, and SQLite has no use for it.
    fn setinputsizes(&self, _sizes: &Value) {}

    /// DB-API requires it, and SQLite has no use for it.
    fn setoutputsize(&self, _size: &Value, _column: Option<&Value>) {}

    #[getter]
    fn connection(&self) -> Value {
        self.connection.or_none()
    }

    #[getter]
    fn description(&self) -> Value {
        self.description.or_none()
    }

    #[getter]
    fn lastrowid(&self) -> Option<i64> {
        self.last_row.get()
    }

    #[getter]
    fn rowcount(&self) -> i64 {
        self.row_count.get()
    }

    #[getter]
    fn arraysize(&self) -> u32 {
        self.array_size.get()
    }

    #[setter]
    fn set_arraysize(&self, vm: &Vm, size: &Value) -> Result<()> {
        count(vm, size).map(|size| self.array_size.set(size))
    }

    #[getter]
    fn row_factory(&self) -> Value {
        self.row_factory.or_none()
    }

    #[setter]
    fn set_row_factory(&self, factory: &Value) {
        self.row_factory.replace(Some(factory.clone()).filter(|it| !it.is_none()));
    }
}
