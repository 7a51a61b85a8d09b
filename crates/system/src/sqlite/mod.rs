//! `_sqlite3`: the paths that queries take, and the primitives on which the package `sqlite3` builds the rest.

mod connection;
mod cursor;
mod errors;
mod hooks;
mod prepared;
mod raw;
mod row;
mod searches;
mod values;

use std::cell::{Cell, RefCell};

use vm_runtime::{
    Buf, Bytes, BytesLike, NativeModule, Payload, Ref, Result, Trace, Value, Vm, builtin_type, methods, sched,
};

use self::connection::{CONNECTION, Connection};
use self::errors::misuse;
use self::raw::{Blob, Database, Engine, Kind};
use self::values::{c_int, c_string};

pub static MODULE: NativeModule = NativeModule {
    name: "_sqlite3",
    doc: "The native part of `sqlite3`.",
    functions: &[&FUNCTIONS],
    types: &[
        &CONNECTION,
        &cursor::CURSOR,
        &row::ROW,
        &errors::WARNING,
        &errors::ERROR,
        &errors::INTERFACE_ERROR,
        &errors::DATABASE_ERROR,
        &errors::DATA_ERROR,
        &errors::OPERATIONAL_ERROR,
        &errors::INTEGRITY_ERROR,
        &errors::INTERNAL_ERROR,
        &errors::PROGRAMMING_ERROR,
        &errors::NOT_SUPPORTED_ERROR,
    ],
    populate: |vm, namespace| {
        Settings::of(vm).and_then(|_| namespace.set_str(vm, "sqlite_version", raw::version()))
    },
};

builtin_type! {
    SETTINGS: Settings = "_sqlite3.Settings";
    OPEN_BLOB: OpenBlob = "_sqlite3.OpenBlob";
}

#[derive(Trace)]
pub struct Settings {
    #[untraced]
    engine: Engine,
    /// Whether an adapter has been set for a type that SQLite has itself.
    adapts_basics: Cell<bool>,
    reports_callbacks: Cell<bool>,
}

impl Payload for Settings {
    const NAME: &'static str = "_sqlite3.Settings";
}

impl Settings {
    fn of(vm: &Vm) -> Result<Ref<Self>> {
        let (adapts_basics, reports_callbacks) = Default::default();
        vm.state(|| vm.alloc(&SETTINGS, Self { engine: Engine::new(vm)?, adapts_basics, reports_callbacks }))
    }
}

#[derive(Trace)]
struct OpenBlob(#[untraced] Blob);

impl Payload for OpenBlob {
    const NAME: &'static str = "_sqlite3.OpenBlob";
}

fn set_callback(vm: &Vm, connection: &Connection, slot: usize, callback: &Value) -> Result<()> {
    let mut callbacks = connection.callbacks.borrow_mut();
    if callbacks.len() <= slot {
        callbacks.resize(vm, slot.saturating_add(1), Value::NONE)?;
    }
    callbacks[slot] = callback.clone();
    Ok(())
}

struct Functions;

#[methods(FUNCTIONS for "_sqlite3")]
impl Functions {
    /// Opens a connection's database, in place of any that it had.
    #[allow(clippy::too_many_arguments)]
    fn open(
        vm: &Vm,
        this: &Connection,
        name: &Bytes,
        is_uri: bool,
        timeout: f64,
        detect_types: i64,
        cache_size: i64,
        is_bound: bool,
    ) -> Result<()> {
        if let Some(old) = { this.database.borrow().clone() } {
            old.close(vm, this)?;
        }
        this.database.take();
        this.cache.clear();
        this.row_factory.take();
        this.text_factory.take();
        this.detect_types.set(detect_types);
        this.cache_size.set(cache_size.max(0) as usize);
        this.owner.set(is_bound.then(|| sched::current_ident(vm)));
        let database = Database::open(vm, &this.settings.engine, this, &c_string(vm, &name[..])?, is_uri)?;
        database.enter(vm, this)?.set_timeout((timeout * 1000.0) as i32);
        this.database.replace(Some(database));
        Ok(())
    }

    fn close(vm: &Vm, this: &Connection, checks_thread: bool) -> Result<()> {
        if checks_thread {
            this.check_thread(vm)?;
        }
        let database = this.database.borrow().clone();
        database.ok_or_else(|| misuse(vm, "Base Connection.__init__ not called."))?.close(vm, this)?;
        this.cache.clear();
        RefCell::take(&this.callbacks);
        Ok(())
    }

    fn is_open(this: &Connection) -> bool {
        this.database.borrow().as_ref().is_some_and(Database::is_open)
    }

    /// Raises an error unless this thread may use the connection now.
    fn check(vm: &Vm, this: &Connection) -> Result<()> {
        this.database(vm).map(drop)
    }

    fn run(vm: &Vm, this: &Connection, sql: &str) -> Result<()> {
        this.run(vm, sql)
    }

    fn compile(vm: &Vm, this: &Connection, sql: &str) -> Result<Ref<prepared::Prepared>> {
        this.with(vm, |session| Ok(prepared::Prepared::new(vm, session, sql)?.0))
    }

    fn control_transactions(this: &Connection, is_legacy: bool, begin: &Value) {
        this.is_legacy.set(is_legacy);
        this.begin.set(begin.clone());
    }

    fn interrupt(this: &Connection) {
        this.database.borrow().iter().for_each(Database::interrupt);
    }

    /// Sets a function, an aggregate or a collation. `number` is the same for those that replace one another.
    fn define(
        vm: &Vm,
        this: &Connection,
        kind: &str,
        name: &str,
        arity: i64,
        number: i64,
        callback: &Value,
    ) -> Result<()> {
        let kind = match kind {
            "function" => Kind::Function,
            "pure function" => Kind::PureFunction,
            "aggregate" => Kind::Aggregate,
            "window" => Kind::Window,
            _ => Kind::Collation,
        };
        let slot = (number.max(0) as usize).saturating_add(hooks::TRACER + 1);
        let (name, arity) = (c_string(vm, name)?, c_int(vm, arity)?);
        this.with(vm, |session| session.define(kind, &name, arity, (!callback.is_none()).then_some(slot)))?;
        set_callback(vm, this, slot, callback)
    }

    fn set_authorizer(vm: &Vm, this: &Connection, callback: &Value) -> Result<()> {
        this.with(vm, |session| session.use_authorizer(!callback.is_none()))?;
        set_callback(vm, this, hooks::AUTHORIZER, callback)
    }

    fn set_progress_handler(vm: &Vm, this: &Connection, callback: &Value, period: i64) -> Result<()> {
        let period = if callback.is_none() { 0 } else { c_int(vm, period)?.max(0) as u32 };
        this.database(vm)?.enter(vm, this)?.use_progress_handler(period);
        set_callback(vm, this, hooks::PROGRESS_HANDLER, callback)
    }

    fn set_trace_callback(vm: &Vm, this: &Connection, callback: &Value) -> Result<()> {
        this.database(vm)?.enter(vm, this)?.use_tracer(!callback.is_none());
        set_callback(vm, this, hooks::TRACER, callback)
    }

    fn limit(vm: &Vm, this: &Connection, category: i64, new: i64) -> Result<i32> {
        this.with(vm, |session| Ok(session.limit(c_int(vm, category)?, c_int(vm, new)?)))
    }

    fn switch(vm: &Vm, this: &Connection, option: i64, new: i64) -> Result<Option<bool>> {
        this.with(vm, |session| session.switch(c_int(vm, option)?, c_int(vm, new)?))
    }

    fn serialize(vm: &Vm, this: &Connection, schema: &str) -> Result<Option<Ref<Bytes>>> {
        this.with(vm, |session| session.serialize(&c_string(vm, schema)?))
    }

    fn deserialize(vm: &Vm, this: &Connection, data: BytesLike, schema: &str) -> Result<()> {
        let data = data.to_bytes(vm)?;
        vm.charge_bytes(data.len())?;
        this.with(vm, |session| session.deserialize(&c_string(vm, schema)?, &data))
    }

    fn backup(
        vm: &Vm,
        this: &Connection,
        target: &Connection,
        schema: &str,
        pages: i64,
        between: &Value,
    ) -> Result<()> {
        let (source, schema, pages) = (this.database(vm)?, c_string(vm, schema)?, c_int(vm, pages)?);
        let mut report = |code, left, all| {
            let [code, left, all] = [code, left, all].map(Value::from_i32);
            vm.charge(100).and_then(|()| vm.call(between, [&code, &left, &all]).map(drop))
        };
        target.with(vm, |session| session.copy_from((&source, this, &schema), pages, &mut report))
    }

    /// A handle, and the blob's length.
    fn open_blob(
        vm: &Vm,
        this: &Connection,
        schema: &str,
        table: &str,
        column: &str,
        row: i64,
        is_writable: bool,
    ) -> Result<(Ref<OpenBlob>, usize)> {
        let place = [c_string(vm, schema)?, c_string(vm, table)?, c_string(vm, column)?];
        let blob =
            this.with(vm, |session| session.open_blob(place.each_ref().map(|it| &**it), row, is_writable))?;
        let len = blob.len;
        Ok((vm.alloc(&OPEN_BLOB, OpenBlob(blob))?, len))
    }

    fn read_blob(vm: &Vm, this: &Connection, blob: &OpenBlob, offset: i64, len: i64) -> Result<Ref<Bytes>> {
        let mut buffer = Buf::new();
        buffer.resize(vm, (len.max(0) as usize).min(blob.0.len), 0)?;
        vm.charge_bytes(buffer.len())?;
        this.with(vm, |session| session.read_blob(&blob.0, offset as usize, &mut buffer))?;
        Bytes::new(vm, &buffer)
    }

    fn write_blob(vm: &Vm, this: &Connection, blob: &OpenBlob, offset: i64, data: &Bytes) -> Result<()> {
        vm.charge_bytes(data.len())?;
        this.with(vm, |session| session.write_blob(&blob.0, offset as usize, data))
    }

    fn adapt_basic_types(vm: &Vm) -> Result<()> {
        Settings::of(vm).map(|settings| settings.adapts_basics.set(true))
    }

    /// Sets whether exceptions in callbacks are reported to `sys.unraisablehook`.
    fn enable_callback_tracebacks(vm: &Vm, enable: bool) -> Result<()> {
        Settings::of(vm).map(|settings| settings.reports_callbacks.set(enable))
    }

    /// Whether some SQL ends with a whole statement.
    #[signature("(statement)")]
    fn complete_statement(vm: &Vm, statement: &str) -> Result<bool> {
        vm.charge_bytes(statement.len())?;
        c_string(vm, statement).map(|sql| raw::is_complete(&sql))
    }
}
