//! A host function's signature: reading it, and binding a call's arguments by it.

use smallvec::SmallVec;
use vm_runtime::{Args, Dict, Tuple, Value, Vm, raise};

use crate::Outcome;

/// Numbered as `inspect` numbers them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Positional,
    Either,
    Rest,
    Keyword,
    Keywords,
}

pub struct Parameter {
    pub name: String,
    pub kind: Kind,
    pub annotation: Option<String>,
    /// A Python expression.
    pub default: Option<String>,
}

#[derive(Default)]
pub struct Signature {
    pub is_async: bool,
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub returns: Option<String>,
    pub doc: String,
    /// What is wrong with it, which is reported when a script is given the function.
    pub fault: Option<String>,
}

pub type Bound = SmallVec<[Value; 8]>;

/// The places of `mark` that are outside all brackets and quotes.
fn outermost(text: &str, mark: char) -> impl Iterator<Item = usize> {
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    text.char_indices().filter_map(move |(place, it)| {
        match (quote, it) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = (it != open).then_some(open),
            (None, '\'' | '"') => quote = Some(it),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            (None, _) => {}
        }
        (it == mark && depth == 0 && quote.is_none()).then_some(place)
    })
}

fn split(text: &str, mark: char) -> (&str, Option<&str>) {
    match outermost(text, mark).next() {
        Some(place) => (text[..place].trim(), Some(&text[place + 1..])),
        None => (text.trim(), None),
    }
}

/// The first line of a description, and the documentation after it without its indentation.
pub fn heading_and_doc(text: &str) -> (&str, String) {
    let (heading, doc) = split(text.trim(), '\n');
    let lines = doc.unwrap_or_default().lines().skip_while(|line| line.trim().is_empty());
    let indentation = |line: &str| line.find(|it| it != ' ' && it != '\t');
    let margin = lines.clone().filter_map(indentation).min().unwrap_or(0);
    (heading, Vec::from_iter(lines.map(|line| line.get(margin..).unwrap_or_default())).join("\n"))
}

impl Signature {
    pub fn parse(text: &str) -> Self {
        let (heading, doc) = heading_and_doc(text);
        let (is_async, heading) = heading.strip_prefix("async ").map_or((false, heading), |it| (true, it));
        let (name, rest) = heading.split_at(heading.find(['(', ' ']).unwrap_or(heading.len()));
        let mut signature = Self { is_async, name: name.to_owned(), doc, ..Self::default() };
        signature.fault = signature.read(rest.trim()).err().map(|fault| format!("'{heading}' {fault}"));
        signature
    }

    fn read(&mut self, mut rest: &str) -> Result<(), &'static str> {
        if rest.starts_with('(') {
            let end = outermost(rest, ')').next().ok_or("has a bracket or a quote that is never closed")?;
            self.read_parameters(&rest[1..end])?;
            rest = rest[end + 1..].trim();
        }
        self.returns = rest.strip_prefix("->").map(|it| it.trim().to_owned());
        if self.returns.is_none() && !rest.is_empty() { Err("is not a signature") } else { Ok(()) }
    }

    fn read_parameters(&mut self, list: &str) -> Result<(), &'static str> {
        let (mut kind, mut start) = (Kind::Either, 0);
        for end in outermost(list, ',').chain([list.len()]) {
            let (declared, default) = split(&list[std::mem::replace(&mut start, end + 1)..end], '=');
            let (written, annotation) = split(declared, ':');
            let name = written.trim_start_matches('*').trim();
            let own_kind = match written {
                "" if end == list.len() => break,
                "/" if kind == Kind::Either => {
                    self.parameters.iter_mut().for_each(|it| it.kind = Kind::Positional);
                    continue;
                }
                _ if kind == Kind::Keywords => return Err("has a parameter after its `**`"),
                _ if written.starts_with("**") => Kind::Keywords,
                _ if written.starts_with('*') && kind == Kind::Either => Kind::Rest,
                _ if written.starts_with('*') => return Err("has a second `*`"),
                _ => kind,
            };
            kind = if own_kind == Kind::Rest { Kind::Keyword } else { own_kind };
            if written == "*" {
                continue;
            } else if name.contains('.') || !crate::source::is_dotted_name(name) {
                return Err("has a parameter whose name is not an identifier");
            } else if self.parameters.iter().any(|it| it.name == name) {
                return Err("names a parameter twice");
            } else if default.is_some() && matches!(own_kind, Kind::Rest | Kind::Keywords) {
                return Err("gives a default to a `*` or a `**`");
            }
            let [annotation, default] = [annotation, default].map(|it| Some(it?.trim().to_owned()));
            self.parameters.push(Parameter { name: name.to_owned(), kind: own_kind, annotation, default });
        }
        Ok(())
    }

    /// Makes it match a closure, given which of that one's parameters may be left out.
    pub fn fit(&mut self, are_optional: &[bool]) {
        let (named, arity) = (self.parameters.len(), are_optional.len());
        let last_kind = self.parameters.last().map_or(Kind::Positional, |it| it.kind);
        if named > arity || named < arity && last_kind > Kind::Either {
            let fault = format!("{}() names {named} parameters, but its closure takes {arity}", self.name);
            self.fault.get_or_insert(fault);
            self.parameters.truncate(arity);
        }
        self.parameters.extend((named..arity).map(|index| Parameter {
            name: format!("arg{}", index + 1),
            kind: last_kind,
            annotation: None,
            default: None,
        }));
        for (parameter, _) in self.parameters.iter_mut().zip(are_optional).filter(|it| *it.1) {
            parameter.default.get_or_insert_with(|| "None".to_owned());
        }
    }

    /// How many of the parameters can be given by position.
    pub fn positional_count(&self) -> usize {
        self.parameters.iter().take_while(|it| it.kind <= Kind::Either).count()
    }

    /// Whether Python can write the default of that parameter, which it cannot before a required one.
    pub fn shows_default(&self, index: usize) -> bool {
        let later = &self.parameters[index..self.positional_count().max(index + 1)];
        later.iter().all(|it| it.default.is_some()) && !matches!(later[0].kind, Kind::Rest | Kind::Keywords)
    }

    /// A value for each parameter.
    pub fn bind(&self, vm: &Vm, defaults: &[Option<Value>], args: Args) -> Outcome<Bound> {
        let (Self { name, parameters, .. }, most) = (self, self.positional_count());
        let (given, surplus) = args.positional().split_at(most.min(args.positional().len()));
        let mut slots: SmallVec<[_; 8]> = (0..parameters.len()).map(|it| given.get(it).cloned()).collect();
        if parameters.get(most).is_some_and(|it| it.kind == Kind::Rest) {
            slots[most] = Some(Tuple::from_slice(vm, surplus)?.into());
        } else if !surplus.is_empty() {
            let (s, count) = (if most == 1 { "" } else { "s" }, most + surplus.len());
            let kind = if most < parameters.len() { "positional " } else { "" };
            raise!(vm, TYPE_ERROR, "{name}() takes at most {most} {kind}argument{s} ({count} given)");
        }
        let others =
            parameters.last().filter(|it| it.kind == Kind::Keywords).map(|_| Dict::new(vm)).transpose()?;
        for (keyword, value) in args.keywords().iter() {
            let is_meant = |it: &Parameter| {
                matches!(it.kind, Kind::Either | Kind::Keyword) && keyword.text() == &*it.name
            };
            match (parameters.iter().position(is_meant), &others) {
                (Some(index), _) if slots[index].is_none() => slots[index] = Some(value.clone()),
                (Some(_), _) => {
                    raise!(vm, TYPE_ERROR, "{name}() got multiple values for argument '{keyword}'")
                }
                (None, Some(others)) => others.set(vm, keyword.as_value(), value.clone())?,
                (None, None) => {
                    raise!(vm, TYPE_ERROR, "{name}() got an unexpected keyword argument '{keyword}'")
                }
            }
        }
        if let Some((others, slot)) = others.zip(slots.last_mut()) {
            *slot = Some(others.into());
        }
        let fill = |(index, slot): (usize, Option<Value>)| {
            let Parameter { name: missing, kind, .. } = &parameters[index];
            match slot.or_else(|| defaults[index].clone()) {
                Some(value) => Ok(value),
                None if *kind == Kind::Keyword => {
                    raise!(vm, TYPE_ERROR, "{name}() missing required keyword-only argument '{missing}'")
                }
                None => raise!(
                    vm,
                    TYPE_ERROR,
                    "{name}() missing required argument '{missing}' (pos {})",
                    index + 1
                ),
            }
        };
        slots.into_iter().enumerate().map(fill).collect()
    }
}
