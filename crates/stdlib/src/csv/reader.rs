//! From lines to rows.

use std::cell::Cell;

use vm_runtime::types::numbers::float::FLOAT;
use vm_runtime::{Buf, Next, Payload, Ref, Result, Str, Text, Trace, Value, Vm, builtin_type, methods};

use super::dialect::{CR, Dialect, LF, Quoting, SPACE, Stops, split_first};
use super::{State, fail};

builtin_type! {
    /// Turns lines into lists of fields.
    READER: Reader = "_csv.reader", members(METHODS);
}

#[derive(Trace)]
pub struct Reader {
    lines: Value,
    dialect: Ref<Dialect>,
    stops: Stops,
    settings: Ref<State>,
    line_count: Cell<usize>,
    /// That of the last row, as a guess at the next.
    width: Cell<usize>,
}

impl Payload for Reader {
    const NAME: &'static str = "_csv.reader";
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    FieldStart,
    Bare,
    Quoted,
    /// After a quote that ends the field, unless it is the first of two.
    Closed,
    LineEnd,
}

/// A row that is being read.
struct Row<'a> {
    vm: &'a Vm,
    dialect: &'a Dialect,
    limit: i64,
    fields: Buf<Value>,
    place: Place,
    /// The field so far, and how many characters it has.
    text: (Buf<u8>, usize),
    is_quoted: bool,
    /// Whether the field has an escaped line break, which carries it on to the next line.
    is_continued: bool,
}

impl Row<'_> {
    #[inline]
    fn check_length(&self, char_count: usize) -> Result<()> {
        if char_count > 0 && char_count as i64 > self.limit {
            fail!(self.vm, "field larger than field limit ({})", self.limit);
        }
        Ok(())
    }

    fn add(&mut self, text: &[u8]) -> Result<()> {
        self.text.1 += Text::from_bytes(text).count_code_points();
        self.check_length(self.text.1)?;
        self.text.0.extend_from_slice(self.vm, text)
    }

    /// Ends the field, whose text ends with `tail`.
    #[inline]
    fn end_field(&mut self, tail: &[u8]) -> Result<()> {
        let vm = self.vm;
        let text = if self.text.0.is_empty() {
            Str::new(vm, Text::from_bytes(tail))?
        } else {
            self.add(tail)?;
            Str::new(vm, Text::from_bytes(&self.text.0))?
        };
        self.check_length(text.char_count())?;
        let field = match (self.dialect.quoting, text.char_count()) {
            _ if self.is_quoted => text.into(),
            (Quoting::Strings | Quoting::NotNull, 0) => Value::NONE,
            (Quoting::Strings | Quoting::NonNumeric, 1..) => vm.call(FLOAT.as_value(), [text.as_value()])?,
            _ => text.into(),
        };
        self.text.0.clear();
        (self.text.1, self.place, self.is_quoted, self.is_continued) = (0, Place::FieldStart, false, false);
        self.fields.push(vm, field)
    }

    /// Reads a line, and says whether that finishes the row.
    fn read(&mut self, stops: &Stops, mut rest: &[u8]) -> Result<bool> {
        let (vm, dialect) = (self.vm, self.dialect);
        let quote = dialect.quote.filter(|_| dialect.quoting != Quoting::None);
        loop {
            // Ordinary characters, which are not copied if they make up a whole field.
            let mut run: &[u8] = &[];
            if matches!(self.place, Place::Bare | Place::Quoted)
                || self.place == Place::FieldStart && !dialect.skips_spaces
            {
                (run, rest) = stops.split(rest);
                if self.place == Place::FieldStart && !run.is_empty() {
                    self.place = Place::Bare;
                }
            }
            let Some((code, spelling, after)) = split_first(rest) else { return self.end_line(run) };
            rest = after;
            let (is_break, is_quote) = (code == CR || code == LF, Some(code) == quote);
            match self.place {
                Place::LineEnd if is_break => {}
                Place::LineEnd => fail!(
                    vm,
                    "new-line character seen in unquoted field - do you need to open the file with newline=''?"
                ),
                Place::FieldStart | Place::Bare | Place::Quoted if Some(code) == dialect.escape => {
                    self.add(run)?;
                    self.place = if self.place == Place::Quoted { Place::Quoted } else { Place::Bare };
                    let Some((escaped, spelling, after)) = split_first(rest) else {
                        return self.add(b"\n").map(|()| false);
                    };
                    self.is_continued |= self.place == Place::Bare && (escaped == CR || escaped == LF);
                    self.add(spelling)?;
                    rest = after;
                }
                Place::Quoted if is_quote => {
                    self.add(run)?;
                    self.place = if dialect.doubles_quotes { Place::Closed } else { Place::Bare };
                }
                Place::Quoted => self.add(run).and_then(|()| self.add(spelling))?,
                _ if is_break => {
                    self.end_field(run)?;
                    self.place = Place::LineEnd;
                }
                Place::FieldStart if is_quote => (self.place, self.is_quoted) = (Place::Quoted, true),
                Place::FieldStart if code == SPACE && dialect.skips_spaces => {}
                Place::Closed if is_quote => self.add(spelling).map(|()| self.place = Place::Quoted)?,
                _ if code == dialect.delimiter => self.end_field(run)?,
                Place::Closed if dialect.is_strict => {
                    let [delimiter, quote] =
                        [Some(dialect.delimiter), quote].map(|it| it.and_then(char::from_u32).unwrap_or('?'));
                    fail!(vm, "'{delimiter}' expected after '{quote}'");
                }
                _ => {
                    self.add(run).and_then(|()| self.add(spelling))?;
                    self.place = Place::Bare;
                }
            }
        }
    }

    fn end_line(&mut self, tail: &[u8]) -> Result<bool> {
        match self.place {
            Place::LineEnd => Ok(true),
            Place::Quoted => self.add(tail).map(|()| false),
            _ if self.is_continued => self.add(tail).map(|()| false),
            _ => self.end_field(tail).map(|()| true),
        }
    }
}

impl Reader {
    pub fn new(vm: &Vm, lines: Value, dialect: Ref<Dialect>) -> Result<Ref<Self>> {
        let (stops, settings) = (Stops::at(dialect.marks()), super::state(vm)?);
        vm.alloc(
            &READER,
            Self { lines, dialect, stops, settings, line_count: Cell::new(0), width: Cell::new(0) },
        )
    }

    fn next_line(&self, vm: &Vm) -> Result<Option<Ref<Str>>> {
        match vm.next(&self.lines)?.map(Value::into_ref::<Str>) {
            None => Ok(None),
            Some(Ok(line)) => {
                self.line_count.update(|count| count + 1);
                vm.charge(line.as_bytes().len() / 8).map(|()| Some(line))
            }
            Some(Err(other)) => fail!(
                vm,
                "iterator should return strings, not {} (the file should be opened in text mode)",
                other.type_name()
            ),
        }
    }
}

#[methods(METHODS for READER)]
impl Reader {
    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Next<Buf<Value>>> {
        let Some(mut line) = self.next_line(vm)? else { return Ok(Next(None)) };
        let is_blank = matches!(line.as_bytes(), [] | [b'\r' | b'\n', ..]);
        let mut row = Row {
            vm,
            dialect: &self.dialect,
            limit: self.settings.field_limit.get(),
            fields: Buf::with_capacity(vm, self.width.get())?,
            place: if is_blank { Place::LineEnd } else { Place::FieldStart },
            text: (Buf::new(), 0),
            is_quoted: false,
            is_continued: false,
        };
        while !row.read(&self.stops, line.as_bytes())? {
            match self.next_line(vm)? {
                Some(next) => line = next,
                None if self.dialect.is_strict => fail!(vm, "unexpected end of data"),
                None => {
                    row.end_field(&[])?;
                    break;
                }
            }
        }
        self.width.set(row.fields.len());
        Ok(Next(Some(row.fields)))
    }

    #[getter]
    fn dialect(&self) -> Ref<Dialect> {
        self.dialect.clone()
    }

    /// How many lines have been read.
    #[getter]
    fn line_num(&self) -> usize {
        self.line_count.get()
    }
}
