//! `re.Pattern`, and the scanner that finds its matches one by one.

use std::cell::RefCell;

use vm_runtime::types::containers::mapping_proxy::MappingProxy;
use vm_runtime::types::support::generic_alias::GenericAlias;
use vm_runtime::{
    Buf, ClampedIndex, Dict, IntoValue, Next, Payload, Ref, Reservation, Result, Str, StrBuilder, Trace,
    Tuple, Value, Vm, builtin_type, methods,
};

use super::class::flag;
use super::found::Match;
use super::matcher::Mode;
use super::program::Program;
use super::subject::Search;
use super::template::{Template, replacement};

builtin_type! {
    /// A compiled regular expression.
    PATTERN: Pattern = "re.Pattern", flags(WEAKREF), members(METHODS);
    SCANNER: Scanner = "_sre.SRE_Scanner", members(SCANNER_METHODS);
}

#[derive(Trace)]
pub struct Pattern {
    pub source: Value,
    pub flags: u32,
    pub is_text: bool,
    pub names: Ref<Dict>,
    #[untraced]
    pub program: Program,
    pub _program_memory: Reservation,
}

impl Payload for Pattern {
    const NAME: &'static str = "re.Pattern";
}

type Bound = Option<ClampedIndex>;

impl Pattern {
    pub fn group_named(&self, vm: &Vm, name: &Value) -> Result<Option<usize>> {
        Ok(self.names.get(vm, name)?.and_then(|group| group.as_small_int()).map(|group| group as usize))
    }

    #[inline]
    fn once(
        this: &Ref<Self>,
        vm: &Vm,
        string: &Value,
        start: Bound,
        end: Bound,
        mode: Mode,
    ) -> Result<Option<Ref<Match>>> {
        let mut search = Search::new(vm, this, string, start, end)?;
        search.advance(vm, this, mode)?.map(|_| Match::new(vm, this, string, &mut search)).transpose()
    }
}

#[methods(METHODS for PATTERN)]
impl Pattern {
    /// The match at the start of the string, or None.
    #[signature("(self, /, string, pos=..., endpos=...)")]
    fn r#match(
        this: &Ref<Self>,
        vm: &Vm,
        string: &Value,
        start: Bound,
        end: Bound,
    ) -> Result<Option<Ref<Match>>> {
        Self::once(this, vm, string, start, end, Mode::Prefix)
    }

    /// The match of the whole string, or None.
    #[signature("(self, /, string, pos=..., endpos=...)")]
    fn fullmatch(
        this: &Ref<Self>,
        vm: &Vm,
        string: &Value,
        start: Bound,
        end: Bound,
    ) -> Result<Option<Ref<Match>>> {
        Self::once(this, vm, string, start, end, Mode::Whole)
    }

    /// The first match anywhere in the string, or None.
    #[signature("(self, /, string, pos=..., endpos=...)")]
    fn search(
        this: &Ref<Self>,
        vm: &Vm,
        string: &Value,
        start: Bound,
        end: Bound,
    ) -> Result<Option<Ref<Match>>> {
        Self::once(this, vm, string, start, end, Mode::Search)
    }

    /// A list with the text of each match, or of its one group, or a tuple of its groups.
    #[signature("(self, /, string, pos=..., endpos=...)")]
    fn findall(&self, vm: &Vm, string: &Value, start: Bound, end: Bound) -> Result<Buf<Value>> {
        let (mut search, mut found) = (Search::new(vm, self, string, start, end)?, Buf::new());
        while search.advance(vm, self, Mode::Search)?.is_some() {
            let text = |group| search.group(vm, group)?.map_or_else(|| search.subject.make(vm, &[]), Ok);
            let item = match self.program.groups {
                count @ ..=2 => text(count - 1)?,
                count => Tuple::try_collect(vm, (1..count).map(text))?.into(),
            };
            found.push(vm, item)?;
        }
        Ok(found)
    }

    /// An iterator over the matches.
    #[name("finditer")]
    #[name("scanner")]
    #[signature("(self, /, string, pos=..., endpos=...)")]
    fn finditer(this: &Ref<Self>, vm: &Vm, string: &Value, start: Bound, end: Bound) -> Result<Ref<Scanner>> {
        let search = RefCell::new(Some(Search::new(vm, this, string, start, end)?));
        vm.alloc(&SCANNER, Scanner { pattern: this.clone(), string: string.clone(), search })
    }

    /// The pieces between the matches, with the groups of each match between them.
    #[signature("(self, /, string, maxsplit=0)")]
    fn split(&self, vm: &Vm, string: &Value, limit: i64) -> Result<Buf<Value>> {
        let (mut search, mut pieces, mut done, mut count) =
            (Search::new(vm, self, string, None, None)?, Buf::new(), 0, 0);
        while (limit == 0 || count < limit)
            && let Some(span) = search.advance(vm, self, Mode::Search)?
        {
            pieces.push(vm, search.subject.slice(vm, done..span.start)?)?;
            for group in 1..self.program.groups {
                pieces.push(vm, search.group(vm, group)?.unwrap_or_default())?;
            }
            (done, count) = (span.end, count + 1);
        }
        pieces.push(vm, search.subject.slice(vm, done..usize::MAX)?).map(|()| pieces)
    }

    /// The string with its matches replaced by a template, or by what a function makes of them.
    #[signature("(self, /, repl, string, count=0)")]
    fn sub(this: &Ref<Self>, vm: &Vm, with: &Value, string: &Value, limit: i64) -> Result<Value> {
        Ok(Self::subn(this, vm, with, string, limit)?.0)
    }

    /// What `sub` gives, and the number of replacements.
    #[signature("(self, /, repl, string, count=0)")]
    fn subn(this: &Ref<Self>, vm: &Vm, with: &Value, string: &Value, limit: i64) -> Result<(Value, i64)> {
        let template = (!with.is_callable()).then(|| Template::parse(vm, this, with)).transpose()?;
        let (mut search, mut out) = (Search::new(vm, this, string, None, None)?, Buf::new());
        let (mut done, mut count, mut pieces) = (0, 0, 0);
        while (limit == 0 || count < limit)
            && let Some(span) = search.advance(vm, this, Mode::Search)?
        {
            out.extend_from_slice(vm, &search.subject.bytes()[done..span.start])?;
            pieces += usize::from(done < span.start);
            (done, count) = (span.end, count + 1);
            if let Some(template) = &template {
                template.expand(vm, &search.subject, &search.memory.registers, &mut out)?;
                continue;
            }
            let made = vm.call(with, [Match::new(vm, this, string, &mut search)?.as_value()])?;
            if !made.is_none() {
                out.extend_from_slice(vm, &replacement(vm, &search.subject, &made, pieces)?.bytes())?;
                pieces += 1;
            }
        }
        if count == 0 && string.downcast_exact::<Str>().is_some() {
            return Ok((string.clone(), 0));
        }
        out.extend_from_slice(vm, &search.subject.bytes()[done..])?;
        Ok((search.subject.make(vm, &out)?, count))
    }

    /// The text that was compiled.
    #[getter]
    fn pattern(&self) -> &Value {
        &self.source
    }

    /// The flags that were given, those in the pattern, and those that are implied.
    #[getter]
    fn flags(&self) -> i32 {
        self.flags as i32
    }

    /// The number of capturing groups.
    #[getter]
    fn groups(&self) -> usize {
        self.program.groups - 1
    }

    /// The number of each named group.
    #[getter]
    fn groupindex(&self, vm: &Vm) -> Result<Value> {
        if self.names.is_empty() {
            Dict::new(vm).map(Into::into)
        } else {
            MappingProxy::new(vm, self.names.to_value())
        }
    }

    fn __repr__(&self, vm: &Vm) -> Result<Ref<Str>> {
        const NAMES: [&str; 8] =
            ["IGNORECASE", "LOCALE", "MULTILINE", "DOTALL", "UNICODE", "VERBOSE", "DEBUG", "ASCII"];
        let (mut text, mut flags, mut separator) = (StrBuilder::new(vm), self.flags & !flag::UNICODE, ", ");
        text.push("re.compile(")?;
        vm.repr(&self.source)?
            .text()
            .code_points()
            .take(200)
            .try_for_each(|code| text.push_code_point(code))?;
        for (index, name) in NAMES.iter().enumerate() {
            if flags & flag::IGNORECASE << index != 0 {
                write!(text, "{separator}re.{name}")?;
                (flags, separator) = (flags ^ flag::IGNORECASE << index, "|");
            }
        }
        if flags != 0 {
            write!(text, "{separator}{flags:#x}")?;
        }
        text.push(")")?;
        text.finish()
    }

    fn __eq__(&self, vm: &Vm, other: &Self) -> Result<bool> {
        Ok(self.flags == other.flags
            && self.is_text == other.is_text
            && vm.equal(&self.source, &other.source)?)
    }

    fn __ne__(&self, vm: &Vm, other: &Self) -> Result<bool> {
        Ok(!self.__eq__(vm, other)?)
    }

    fn __hash__(&self, vm: &Vm) -> Result<i64> {
        vm.hash(&(&self.source, self.flags).into_value(vm)?)
    }

    fn __reduce__(&self, vm: &Vm) -> Result<Value> {
        (vm.attr(&vm.import("re")?, "_compile")?, (&self.source, self.flags())).into_value(vm)
    }

    #[name("__copy__")]
    #[name("__deepcopy__")]
    fn itself<'a>(this: &'a Value, _memo: Option<&Value>) -> &'a Value {
        this
    }

    #[classmethod]
    fn __class_getitem__(class: &Value, vm: &Vm, item: &Value) -> Result<Value> {
        GenericAlias::of(vm, class, item)
    }
}

#[derive(Trace)]
pub struct Scanner {
    pattern: Ref<Pattern>,
    string: Value,
    /// Let go of at the end, so that a `bytearray` can be resized again.
    search: RefCell<Option<Search>>,
}

impl Payload for Scanner {
    const NAME: &'static str = "_sre.SRE_Scanner";
}

impl Scanner {
    fn advance(&self, vm: &Vm, mode: Mode) -> Result<Option<Ref<Match>>> {
        let mut state = self.search.borrow_mut();
        if let Some(search) = &mut *state
            && search.advance(vm, &self.pattern, mode)?.is_some()
        {
            return Match::new(vm, &self.pattern, &self.string, search).map(Some);
        }
        *state = None;
        Ok(None)
    }
}

#[methods(SCANNER_METHODS for SCANNER)]
impl Scanner {
    /// The match that starts where the last one ended, or None.
    fn r#match(&self, vm: &Vm) -> Result<Option<Ref<Match>>> {
        self.advance(vm, Mode::Prefix)
    }

    /// The next match, or None.
    fn search(&self, vm: &Vm) -> Result<Option<Ref<Match>>> {
        self.advance(vm, Mode::Search)
    }

    #[getter]
    fn pattern(&self) -> &Ref<Pattern> {
        &self.pattern
    }

    fn __iter__(this: &Value) -> &Value {
        this
    }

    fn __next__(&self, vm: &Vm) -> Result<Next<Ref<Match>>> {
        self.search(vm).map(Next)
    }
}
