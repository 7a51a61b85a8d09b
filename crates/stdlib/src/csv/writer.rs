//! From rows to lines.

use vm_runtime::exceptions::TYPE_ERROR;
use vm_runtime::types::numbers::complex::COMPLEX;
use vm_runtime::{
    Payload, Ref, Result, Special, Str, StrBuilder, Text, Trace, Value, Vm, builtin_type, methods, names,
    raise,
};

use super::dialect::{Dialect, Quoting, SPACE, Stops, split_first};
use super::fail;

builtin_type! {
    /// Writes rows to a text file.
    WRITER: Writer = "_csv.writer", members(METHODS);
}

#[derive(Trace)]
pub struct Writer {
    /// The file's `write` method.
    write: Value,
    dialect: Ref<Dialect>,
    stops: Stops,
}

impl Payload for Writer {
    const NAME: &'static str = "_csv.writer";
}

fn is_number(value: &Value) -> bool {
    [Special::Index, Special::Int, Special::Float].iter().any(|&it| value.special(it).is_some())
        || value.is_a(&COMPLEX)
}

impl Writer {
    pub fn new(vm: &Vm, file: &Value, dialect: Ref<Dialect>) -> Result<Ref<Self>> {
        let Some(write) = vm.try_get_attr(file, &names::write)?.filter(Value::is_callable) else {
            raise!(vm, TYPE_ERROR, "argument 1 must have a \"write\" method");
        };
        let stops = Stops::at(dialect.marks().chain(dialect.terminator.text().code_points()));
        vm.alloc(&WRITER, Self { write, dialect, stops })
    }

    /// Writes the text with escapes and doubled quotes, and says whether it needs quotes around it.
    fn protect(&self, vm: &Vm, out: &mut StrBuilder, mut rest: &[u8]) -> Result<bool> {
        let (dialect, mut needs_quotes) = (&*self.dialect, false);
        loop {
            let (run, marked) = self.stops.split(rest);
            out.push(Text::from_bytes(run))?;
            let Some((code, _, after)) = split_first(marked) else { return Ok(needs_quotes) };
            rest = after;
            vm.charge(1 + dialect.terminator.as_bytes().len() / 64)?;
            if dialect.marks().chain(dialect.terminator.text().code_points()).any(|mark| mark == code) {
                let is_quote = Some(code) == dialect.quote;
                if dialect.quoting == Quoting::None
                    || Some(code) == dialect.escape
                    || is_quote && !dialect.doubles_quotes
                {
                    let Some(escape) = dialect.escape else {
                        fail!(vm, "need to escape, but no escapechar set")
                    };
                    out.push_code_point(escape)?;
                } else {
                    needs_quotes = true;
                    out.push_repeated(code, is_quote.into())?;
                }
            }
            out.push_code_point(code)?;
        }
    }

    fn field(&self, vm: &Vm, out: &mut StrBuilder, value: &Value, is_alone: bool) -> Result<()> {
        let dialect = &*self.dialect;
        let mut is_quoted = match dialect.quoting {
            Quoting::Minimal | Quoting::None => false,
            Quoting::All => true,
            Quoting::NonNumeric => !is_number(value),
            Quoting::Strings => value.downcast::<Str>().is_some(),
            Quoting::NotNull => !value.is_none(),
        };
        let text = match value.downcast::<Str>() {
            Some(text) => text.clone(),
            None if value.is_none() => Str::empty(),
            None => vm.str(value)?,
        };
        vm.charge_bytes(text.as_bytes().len())?;
        let is_spaced = dialect.delimiter == SPACE && dialect.skips_spaces;
        if text.char_count() == 0 && (is_spaced || is_alone) {
            // Quotes would turn None into an empty string for these readers.
            let keeps_none =
                value.is_none() && matches!(dialect.quoting, Quoting::Strings | Quoting::NotNull);
            match dialect.quoting == Quoting::None || keeps_none {
                true if is_spaced => fail!(
                    vm,
                    "empty field must be quoted if delimiter is a space and skipinitialspace is true"
                ),
                true => fail!(vm, "single empty field record must be quoted"),
                false => is_quoted = true,
            }
        }
        let (mut protected, mut text) = (StrBuilder::new(vm), text.text());
        if !self.stops.split(text.as_bytes()).1.is_empty() {
            is_quoted |= self.protect(vm, &mut protected, text.as_bytes())?;
            text = protected.text();
        }
        let Some(quote) = dialect.quote.filter(|_| is_quoted) else { return out.push(text) };
        out.push_code_point(quote)?;
        out.push(text)?;
        out.push_code_point(quote)
    }
}

#[methods(METHODS for WRITER)]
impl Writer {
    /// Writes one row, and returns what the file's `write` does.
    fn writerow(&self, vm: &Vm, row: &Value) -> Result<Value> {
        let mut values = match vm.iterate(row) {
            Err(error) if error.matches(&TYPE_ERROR) => {
                fail!(vm, "iterable expected, not {}", row.type_name())
            }
            values => values?,
        };
        let (mut line, mut next, mut is_first) = (StrBuilder::new(vm), values.next().transpose()?, true);
        while let Some(value) = next {
            next = values.next().transpose()?;
            self.field(vm, &mut line, &value, std::mem::take(&mut is_first) && next.is_none())?;
            if next.is_some() {
                line.push_code_point(self.dialect.delimiter)?;
            }
        }
        line.push(&self.dialect.terminator)?;
        vm.call(&self.write, [line.finish()?.as_value()])
    }

    /// Writes each row.
    fn writerows(&self, vm: &Vm, rows: &Value) -> Result<()> {
        vm.iterate(rows)?.try_for_each(|row| self.writerow(vm, &row?).map(drop))
    }

    #[getter]
    fn dialect(&self) -> Ref<Dialect> {
        self.dialect.clone()
    }
}
