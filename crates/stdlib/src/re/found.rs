//! `re.Match`.

use vm_runtime::types::support::generic_alias::GenericAlias;
use vm_runtime::{
    Buf, Dict, IntoValue, Payload, Ref, Result, Special, Str, StrBuilder, Trace, Tuple, Value, Vm,
    builtin_type, error, methods,
};

use super::matcher::UNSET;
use super::pattern::Pattern;
use super::subject::{Place, Search, Subject, span};
use super::template::Template;

builtin_type! {
    /// What a regular expression matched, and where.
    MATCH: Match = "re.Match", members(METHODS);
}

#[derive(Trace)]
pub struct Match {
    pattern: Ref<Pattern>,
    string: Value,
    /// The matcher's registers.
    offsets: Buf<usize>,
    #[untraced]
    start: Place,
    bounds: (usize, usize),
}

impl Payload for Match {
    const NAME: &'static str = "re.Match";
}

impl Match {
    /// For what `search` has just found.
    pub fn new(vm: &Vm, pattern: &Ref<Pattern>, string: &Value, search: &mut Search) -> Result<Ref<Self>> {
        search.landmark = search.landmark.moved(string, search.memory.registers[0]);
        vm.alloc_with(&MATCH, || Self {
            pattern: pattern.clone(),
            string: string.clone(),
            offsets: std::mem::take(&mut search.memory.registers),
            start: search.landmark,
            bounds: (search.start.index, search.end.index),
        })
    }

    #[inline]
    fn number(&self, vm: &Vm, key: Option<&Value>) -> Result<usize> {
        let number = match key {
            None => Some(0),
            Some(key) if key.class().has_special(Special::Index) => {
                usize::try_from(vm.clamped_index(key)?).ok()
            }
            Some(_) if self.pattern.names.is_empty() => None,
            Some(key) => self.pattern.group_named(vm, key)?,
        };
        number
            .filter(|&number| number < self.pattern.program.groups)
            .ok_or_else(|| error!(vm, INDEX_ERROR, "no such group"))
    }

    #[inline]
    fn text(&self, vm: &Vm, group: usize, default: Option<&Value>) -> Result<Value> {
        match span(&self.offsets, group) {
            Some(span) => Subject::new(vm, &self.string)?.slice(vm, span),
            None => Ok(default.cloned().unwrap_or_default()),
        }
    }

    fn indices(&self, vm: &Vm, group: usize) -> Result<(i64, i64)> {
        let Some(span) = span(&self.offsets, group) else { return Ok((-1, -1)) };
        vm.charge_bytes(span.end.abs_diff(self.start.offset))?;
        let start = self.start.moved(&self.string, span.start);
        Ok((start.index as i64, start.moved(&self.string, span.end).index as i64))
    }
}

#[methods(METHODS for MATCH)]
impl Match {
    /// The text of one group, or a tuple for several. Group 0 is the whole match.
    fn group(&self, vm: &Vm, groups: &[Value]) -> Result<Value> {
        match groups {
            [] | [_] => self.text(vm, self.number(vm, groups.first())?, None),
            _ => {
                Tuple::try_collect(vm, groups.iter().map(|group| self.__getitem__(vm, group))).map(Into::into)
            }
        }
    }

    fn __getitem__(&self, vm: &Vm, group: &Value) -> Result<Value> {
        self.text(vm, self.number(vm, Some(group))?, None)
    }

    /// The text of every group, with `default` for those that took no part.
    #[signature("(self, /, default=None)")]
    fn groups(&self, vm: &Vm, default: Option<&Value>) -> Result<Ref<Tuple>> {
        Tuple::try_collect(vm, (1..self.pattern.program.groups).map(|group| self.text(vm, group, default)))
    }

    /// The text of every named group, with `default` for those that took no part.
    #[signature("(self, /, default=None)")]
    fn groupdict(&self, vm: &Vm, default: Option<&Value>) -> Result<Ref<Dict>> {
        let texts = Dict::new(vm)?;
        for (name, hash, group) in self.pattern.names.entries() {
            texts.set_hashed(vm, &name, hash, self.text(vm, self.number(vm, Some(&group))?, default)?)?;
        }
        Ok(texts)
    }

    /// Where a group starts and ends, or (-1, -1) if it took no part.
    fn span(&self, vm: &Vm, group: Option<&Value>) -> Result<(i64, i64)> {
        self.indices(vm, self.number(vm, group)?)
    }

    /// Where a group starts, or -1.
    fn start(&self, vm: &Vm, group: Option<&Value>) -> Result<i64> {
        Ok(self.span(vm, group)?.0)
    }

    /// Where a group ends, or -1.
    fn end(&self, vm: &Vm, group: Option<&Value>) -> Result<i64> {
        Ok(self.span(vm, group)?.1)
    }

    /// Fills in a template, as `sub` does.
    #[signature("(self, /, template)")]
    fn expand(&self, vm: &Vm, template: &Value) -> Result<Value> {
        let (subject, mut out) = (Subject::new(vm, &self.string)?, Buf::new());
        Template::parse(vm, &self.pattern, template)?.expand(vm, &subject, &self.offsets, &mut out)?;
        subject.make(vm, &out)
    }

    /// The number of the group that closed last, or None.
    #[getter]
    fn lastindex(&self) -> Option<usize> {
        self.offsets.last().copied().filter(|&group| group != UNSET)
    }

    /// The name of the group that closed last, or None.
    #[getter]
    fn lastgroup(&self) -> Option<Value> {
        let last = Value::from_len(self.lastindex()?);
        self.pattern.names.items().find(|(_, group)| group.is(&last)).map(|(name, _)| name)
    }

    /// The span of every group.
    #[getter]
    fn regs(&self, vm: &Vm) -> Result<Ref<Tuple>> {
        Tuple::try_collect(
            vm,
            (0..self.pattern.program.groups).map(|group| self.indices(vm, group).into_value(vm)),
        )
    }

    #[getter]
    fn re(&self) -> &Ref<Pattern> {
        &self.pattern
    }

    #[getter]
    fn string(&self) -> &Value {
        &self.string
    }

    #[getter]
    fn pos(&self) -> usize {
        self.bounds.0
    }

    #[getter]
    fn endpos(&self) -> usize {
        self.bounds.1
    }

    fn __repr__(&self, vm: &Vm) -> Result<Ref<Str>> {
        let ((start, end), mut text) = (self.indices(vm, 0)?, StrBuilder::new(vm));
        write!(text, "<re.Match object; span=({start}, {end}), match=")?;
        vm.repr(&self.text(vm, 0, None)?)?
            .text()
            .code_points()
            .take(50)
            .try_for_each(|code| text.push_code_point(code))?;
        text.push(">")?;
        text.finish()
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
