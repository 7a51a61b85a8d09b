//! `_tokens`: the compiler's lexer, for `tokenize`.

use std::cell::{Cell, RefCell};

use vm_runtime::{
    Buf, IntoValue, NativeModule, Payload, Ref, Result, Str, StrBuilder, Text, Trace, Tuple, Type, Value, Vm,
    builtin_type, methods, raise,
};
use vm_syntax::lexer::{Piece, Stream};
use vm_syntax::source::MAX_LEN;
use vm_syntax::{Error, ErrorKind, Span};

pub static MODULE: NativeModule = NativeModule {
    name: "_tokens",
    doc: "The native part of `tokenize`.",
    functions: &[],
    types: &[&SCANNER],
    populate: |_, _| Ok(()),
};

builtin_type! {
    /// Cuts lines into tokens, which are instances of the given class of tuples.
    SCANNER: Scanner = "_tokens.Scanner", members(METHODS);
}

#[derive(Trace)]
struct Scanner {
    class: Ref<Type>,
    #[untraced]
    stream: RefCell<Stream>,
    /// The lines of the present statement as they were given, each with its offset in the stream.
    lines: RefCell<Buf<(usize, Ref<Str>)>>,
    earlier_lines: Cell<usize>,
    /// The last place that was worked out. Counting on from it keeps a long line linear.
    last: Cell<Place>,
}

impl Payload for Scanner {
    const NAME: &'static str = "_tokens.Scanner";
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// In `lines`.
    line: usize,
    byte: usize,
    column: usize,
}

/// As the `token` module has them.
fn number_of(piece: Piece) -> i32 {
    match piece {
        Piece::Name => 1,
        Piece::Number => 2,
        Piece::String => 3,
        Piece::Newline => 4,
        Piece::Indent => 5,
        Piece::Dedent => 6,
        Piece::Operator => 55,
        Piece::Start(is_template) => 59 + 3 * i32::from(is_template),
        Piece::Middle(is_template) => 60 + 3 * i32::from(is_template),
        Piece::End(is_template) => 61 + 3 * i32::from(is_template),
        Piece::Comment => 65,
        Piece::Break => 66,
    }
}

impl Scanner {
    fn place(&self, lines: &[(usize, Ref<Str>)], offset: u32) -> Place {
        let line = lines.partition_point(|line| line.0 <= offset as usize).saturating_sub(1);
        let (start, text) = &lines[line];
        let byte = (offset as usize - start).min(text.as_bytes().len());
        let known =
            Some(self.last.get()).filter(|last| last.line == line && last.byte <= byte).unwrap_or_default();
        let column = known.column + Text::from_bytes(&text.as_bytes()[known.byte..byte]).count_code_points();
        self.last.set(Place { line, byte, column });
        self.last.get()
    }

    fn pair(&self, place: Place) -> (usize, usize) {
        (self.earlier_lines.get() + place.line + 1, place.column)
    }

    fn token(&self, vm: &Vm, piece: Piece, span: Span) -> Result<Value> {
        let lines = self.lines.borrow();
        let (start, mut end) = (self.place(&lines, span.start), self.place(&lines, span.end));
        let mut whole = lines[start.line].1.clone();
        if matches!(piece, Piece::Newline | Piece::Break) {
            // A last line that has no ending is taken to have one.
            let column = whole.char_count().max(start.column + 1);
            end = Place { line: start.line, byte: whole.as_bytes().len(), column };
        } else if end.line > start.line {
            let mut joined = StrBuilder::new(vm);
            lines[start.line..=end.line].iter().try_for_each(|line| joined.push(&line.1))?;
            whole = joined.finish()?;
        }
        let after = lines[end.line].1.as_bytes().len() - end.byte;
        let text = Text::from_bytes(&whole.as_bytes()[start.byte..whole.as_bytes().len() - after]);
        let (kind, first, last) = (Value::from_i32(number_of(piece)), self.pair(start), self.pair(end));
        let fields =
            [kind, text.into_value(vm)?, first.into_value(vm)?, last.into_value(vm)?, whole.to_value()];
        vm.charge(4)?;
        Tuple::instance(vm, &self.class, &fields).map(Into::into)
    }

    /// The name of its class if it is about indentation, its message, and its place.
    fn describe(&self, vm: &Vm, error: &Error) -> Result<Value> {
        let class = match error.kind {
            ErrorKind::Indentation => Some("IndentationError"),
            ErrorKind::Tab => Some("TabError"),
            _ => None,
        };
        let (row, column) = self.pair(self.place(&self.lines.borrow(), error.span.start));
        (class, &*error.message, (row, column + 1)).into_value(vm)
    }
}

#[methods(METHODS for SCANNER)]
impl Scanner {
    fn __new__(_: &Ref<Type>, vm: &Vm, class: &Ref<Type>) -> Result<Ref<Self>> {
        if !class.is_subtype(&vm_runtime::types::containers::tuple::TUPLE) {
            raise!(vm, TYPE_ERROR, "the class of tokens must be a kind of tuple");
        }
        let (stream, lines, earlier_lines, last) = Default::default();
        vm.alloc(&SCANNER, Self { class: class.clone(), stream, lines, earlier_lines, last })
    }

    /// The tokens that a line completes, and what is wrong after them or None.
    fn feed(&self, vm: &Vm, line: &Ref<Str>) -> Result<(Buf<Value>, Option<Value>)> {
        let (mut stream, bytes) = (self.stream.borrow_mut(), line.as_bytes());
        if stream.offset() + bytes.len() > MAX_LEN {
            raise!(vm, OVERFLOW_ERROR, "the statement is longer than {MAX_LEN} bytes");
        } else if stream.offset() == 0 {
            self.earlier_lines.update(|count| count + self.lines.borrow().len());
            self.lines.borrow_mut().clear();
            self.last.take();
        }
        let _scratch = vm.reserve(32 * bytes.len())?;
        vm.charge(1 + bytes.len() / 8)?;
        self.lines.borrow_mut().push(vm, (stream.offset(), line.clone()))?;
        let code = bytes.strip_suffix(b"\n").unwrap_or(bytes);
        // A surrogate takes as many bytes as the character that stands in for it.
        let codes = Text::from_bytes(code.strip_suffix(b"\r").unwrap_or(code)).code_points();
        let outcome = stream
            .feed(&String::from_iter(codes.map(|it| char::from_u32(it).unwrap_or('\u{FFFD}')).chain(['\n'])));
        let tokens =
            Buf::try_collect(vm, stream.pieces.drain(..).map(|(piece, span)| self.token(vm, piece, span)))?;
        Ok((tokens, outcome.err().map(|error| self.describe(vm, &error)).transpose()?))
    }

    /// How many blocks are still open, and what is wrong with ending here or None.
    fn finish(&self, vm: &Vm) -> Result<(usize, Option<Value>)> {
        let (stream, row) = (self.stream.borrow(), self.earlier_lines.get() + self.lines.borrow().len());
        let fault = match &stream.shortfall {
            Some(error) => Some(self.describe(vm, error)),
            None => (stream.offset() > 0)
                .then(|| ((), "unexpected EOF in multi-line statement", (row, 0)).into_value(vm)),
        };
        Ok((stream.depth(), fault.transpose()?))
    }
}
