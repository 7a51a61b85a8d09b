//! A compiled statement, with what the module has worked out about it.

use std::cell::Cell;

use vm_runtime::exceptions::LOOKUP_ERROR;
use vm_runtime::{Buf, Dict, Field, IntoValue, Payload, Ref, Result, Trace, Tuple, Value, Vm, builtin_type};

use super::connection::{Connection, check_length, terminated};
use super::errors::misuse;
use super::raw::{Datum, Running, Session, Statement};
use super::values::{is_basic, to_datum};

const PARSE_COLNAMES: i64 = 2;

builtin_type! {
    PREPARED: Prepared = "sqlite3.Statement";
}

#[derive(Trace)]
pub struct Prepared {
    #[untraced]
    pub statement: Statement,
    /// Whether it inserts, updates or deletes.
    pub is_change: bool,
    /// For each parameter, its name with the mark before it and without, or `None`.
    parameters: Buf<Option<(Value, Value)>>,
    has_names: bool,
    description: Field,
    /// The names and declared types, which choose the converters.
    columns: Field,
    /// The compilation that those two are of.
    described: Cell<Option<i32>>,
}

impl Payload for Prepared {
    const NAME: &'static str = "sqlite3.Statement";
}

/// The text after any blanks and comments.
fn skip_trivia(mut sql: &str) -> &str {
    loop {
        sql = sql.trim_ascii_start();
        let Some((rest, end)) =
            sql.strip_prefix("--").zip(Some("\n")).or(sql.strip_prefix("/*").zip(Some("*/")))
        else {
            return sql;
        };
        sql = rest.split_once(end).unwrap_or_default().1;
    }
}

fn lossy(vm: &Vm, text: &[u8]) -> Result<Value> {
    (&*String::from_utf8_lossy(text)).into_value(vm)
}

impl Prepared {
    pub fn new(vm: &Vm, session: &Session, sql: &str) -> Result<(Ref<Self>, Running)> {
        check_length(vm, session, sql)?;
        if sql.contains('\0') {
            return Err(misuse(vm, "the query contains a null character"));
        }
        vm.charge(20 + sql.len())?;
        let (statement, taken) = session.prepare(&terminated(vm, sql)?)?;
        let running =
            statement.start().filter(|_| skip_trivia(sql.get(taken..).unwrap_or_default()).is_empty());
        let running = running.ok_or_else(|| misuse(vm, "You can only execute one statement at a time."))?;
        let start = skip_trivia(sql).as_bytes();
        let starts_with =
            |word: &&str| start.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word.as_bytes()));
        let is_change = ["insert", "update", "delete", "replace"].iter().any(starts_with);
        let names = session.parameters(&running)?;
        let has_names = names.iter().flatten().any(|name| !name.starts_with(b"?"));
        let both = |name: &Vec<u8>| Ok((lossy(vm, name)?, lossy(vm, name.get(1..).unwrap_or_default())?));
        let parameters = Buf::try_collect(vm, names.iter().map(|name| name.as_ref().map(both).transpose()))?;
        let (description, columns, described) = (Field::empty(), Field::empty(), Cell::new(None));
        let prepared = Self { statement, is_change, parameters, has_names, description, columns, described };
        Ok((vm.alloc(&PREPARED, prepared)?, running))
    }

    /// The cursor's `description`, and the columns. `None` if it gives no rows.
    #[inline]
    pub fn describe(
        &self,
        vm: &Vm,
        session: &Session,
        running: &Running,
        detect_types: i64,
    ) -> Result<Option<(Value, Value)>> {
        let (1.., version) = session.shape(running)? else { return Ok(None) };
        if self.described.get() != Some(version) {
            let columns = session.columns(running)?;
            let entry = |[name, _]: &[Vec<u8>; 2]| {
                let bracket =
                    name.iter().position(|&byte| byte == b'[').filter(|_| detect_types & PARSE_COLNAMES != 0);
                let name =
                    bracket.map_or(&name[..], |at| name[..at].strip_suffix(b" ").unwrap_or(&name[..at]));
                let mut fields = [const { Value::NONE }; 7];
                fields[0] = lossy(vm, name)?;
                Tuple::new(vm, fields).map(Into::into)
            };
            self.description.set(Tuple::try_collect(vm, columns.iter().map(entry))?);
            let pair =
                |[name, declared]: &[Vec<u8>; 2]| (lossy(vm, name)?, lossy(vm, declared)?).into_value(vm);
            self.columns.set(Tuple::try_collect(vm, columns.iter().map(pair).filter(|_| detect_types != 0))?);
            self.described.set(Some(version));
        }
        Ok(self.description.get().zip(self.columns.get()))
    }

    /// Fills `values` from a sequence or a dict. This may run script code, so it is done outside a session.
    #[inline]
    pub fn gather(
        &self,
        vm: &Vm,
        connection: &Connection,
        given: Option<&Value>,
        values: &mut Vec<Datum>,
    ) -> Result<()> {
        values.clear();
        let adapts_basics = connection.settings.adapts_basics.get();
        let mut add = |value: &Value| {
            let adapted = if is_basic(value) && !adapts_basics { None } else { Some(adapt(vm, value)?) };
            let (value, number) = (adapted.as_ref().unwrap_or(value), values.len() + 1);
            let unsupported = || {
                misuse(
                    vm,
                    &format!(
                        "Error binding parameter {number}: type '{}' is not supported",
                        value.type_name()
                    ),
                )
            };
            values.push(to_datum(vm, value)?.ok_or_else(unsupported)?);
            Ok(())
        };
        let Some(given) = given else { return self.check_count(vm, 0) };
        if let Some(items) = given.downcast_exact::<Tuple>() {
            self.check_count(vm, items.len())?;
            items.iter().try_for_each(add)
        } else if given.downcast::<Dict>().is_some() {
            (0..self.parameters.len()).try_for_each(|at| add(&self.look_up(vm, given, at)?))
        } else if vm.try_attr(given.class().as_value(), "__getitem__")?.is_some() {
            self.check_count(vm, vm.len(given)?)?;
            (0..self.parameters.len()).try_for_each(|at| add(&vm.get_item(given, &Value::from_len(at))?))
        } else {
            Err(misuse(vm, "parameters are of unsupported type"))
        }
    }

    #[inline]
    fn check_count(&self, vm: &Vm, given: usize) -> Result<()> {
        if given == self.parameters.len() && !self.has_names { Ok(()) } else { Err(self.mismatch(vm, given)) }
    }

    #[cold]
    fn mismatch(&self, vm: &Vm, given: usize) -> vm_runtime::Error {
        let names = self
            .parameters
            .iter()
            .zip(1..)
            .filter_map(|(it, number)| Some((vm.str(&it.as_ref()?.0).ok()?.to_string(), number)));
        let message = match names.into_iter().find(|(name, _)| !name.starts_with('?')) {
            Some((name, number)) if given == self.parameters.len() => format!(
                "Binding {number} ('{name}') is a named parameter, but you supplied a sequence which requires nameless (qmark) placeholders."
            ),
            _ => format!(
                "Incorrect number of bindings supplied. The current statement uses {}, and there are {given} supplied.",
                self.parameters.len()
            ),
        };
        misuse(vm, &message)
    }

    fn look_up(&self, vm: &Vm, mapping: &Value, at: usize) -> Result<Value> {
        let Some(Some((_, key))) = self.parameters.get(at) else {
            let message = format!(
                "Binding {} has no name, but you supplied a dictionary (which has only names).",
                at + 1
            );
            return Err(misuse(vm, &message));
        };
        match vm.get_item(mapping, key) {
            Err(error) if error.matches(&LOOKUP_ERROR) => Err(misuse(
                vm,
                &format!("You did not supply a value for binding parameter :{}.", vm.str(key)?),
            )),
            found => found,
        }
    }
}

fn adapt(vm: &Vm, value: &Value) -> Result<Value> {
    vm.call_method(&vm.import("sqlite3._adapting")?, "prepare", [value])
}
