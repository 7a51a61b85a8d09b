//! Binds a call's arguments to the parameters of a script's function.

use vm_bytecode::CodeFlags;

use crate::engine::FrameRef;
use crate::{Args, Dict, Error, Field, Ref, Result, Str, Tuple, Value, Vm, error, raise};

/// Fills the parameters of a new frame. No script code runs.
#[inline(never)]
pub fn bind(vm: &Vm, frame: FrameRef, args: Args) -> Result<()> {
    let (code, variables) = (&*frame.code().bytecode, frame.variables());
    let positional = code.positional_count as usize;
    let named = positional + code.keyword_only_count as usize;
    let (given, surplus) = args.positional().split_at(positional.min(args.positional().len()));
    variables.iter().zip(given).for_each(|(variable, value)| variable.fill(value.clone()));

    let has_rest = code.flags.has(CodeFlags::REST);
    if has_rest {
        variables[named].fill(Tuple::from_slice(vm, surplus)?.into());
    }
    let keywords = code.flags.has(CodeFlags::KEYWORDS).then(|| Dict::new(vm)).transpose()?;
    if args.plain().is_none() {
        bind_keywords(vm, frame, args, keywords.as_deref())?;
    }
    if let Some(keywords) = keywords {
        variables[named + usize::from(has_rest)].fill(keywords.into());
    }
    if !surplus.is_empty() && !has_rest {
        return Err(too_many(vm, frame, args.positional().len()));
    }
    if given.len() < named { bind_defaults(vm, frame, given.len()) } else { Ok(()) }
}

#[inline(never)]
fn bind_keywords(vm: &Vm, frame: FrameRef, args: Args, others: Option<&Dict>) -> Result<()> {
    let (code, variables, names) = (&*frame.code().bytecode, frame.variables(), &frame.code().variables);
    let first = code.positional_only_count as usize;
    let candidates = &names[first..(code.positional_count + code.keyword_only_count) as usize];
    for (name, value) in args.names().iter().zip(&args.values()[args.positional().len()..]) {
        let Some(name) = name.downcast::<Str>() else { continue };
        let found = match name.is_interned() {
            true => candidates.iter().position(|candidate| candidate.is(name)),
            false => candidates.iter().position(|candidate| candidate.text() == name.text()),
        };
        match (found.map(|index| &variables[first + index]), others) {
            (Some(variable), _) if variable.is_empty() => variable.fill(value.clone()),
            (Some(_), _) => raise!(
                vm,
                TYPE_ERROR,
                "{}() got multiple values for argument '{name}'",
                frame.function().qualified_name()
            ),
            // A subclass of `str` could run script code as a key, in a frame that is not ready.
            (None, Some(others)) => others.set_hashed(vm, &plain(vm, name)?, name.hash(vm), value.clone())?,
            (None, None) => return Err(unexpected_keyword(vm, frame, args, name)),
        }
    }
    Ok(())
}

/// Fills the parameters from `first` on that have no argument.
#[inline(never)]
fn bind_defaults(vm: &Vm, frame: FrameRef, first: usize) -> Result<()> {
    let (function, code, variables) = (frame.function(), frame.code(), frame.variables());
    let positional = code.bytecode.positional_count as usize;
    let named = positional + code.bytecode.keyword_only_count as usize;
    if let Some(defaults) = function.defaults.get_as::<Tuple>() {
        let unfilled = variables[first..positional].iter().rev().zip(defaults.iter().rev());
        unfilled
            .filter(|(variable, _)| variable.is_empty())
            .for_each(|(variable, default)| variable.fill(default.clone()));
    }
    if let Some(defaults) = function.keyword_defaults.get_as::<Dict>() {
        for index in (positional..named).filter(|&index| variables[index].is_empty()) {
            variables[index].replace(defaults.get_name(vm, &code.variables[index]));
        }
    }
    match variables[first..named].iter().position(Field::is_empty) {
        None => Ok(()),
        Some(index) if first + index < positional => Err(missing(vm, frame, first..positional, "positional")),
        Some(_) => Err(missing(vm, frame, positional..named, "keyword-only")),
    }
}

fn plain(vm: &Vm, name: &Ref<Str>) -> Result<Value> {
    Ok(if name.as_value().downcast_exact::<Str>().is_some() {
        name.to_value()
    } else {
        Str::new(vm, name)?.into()
    })
}

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

#[cold]
fn missing(vm: &Vm, frame: FrameRef, parameters: std::ops::Range<usize>, kind: &str) -> Error {
    let unfilled = parameters.filter(|&index| frame.variables()[index].is_empty());
    let missing: Vec<String> = unfilled.map(|index| format!("'{}'", frame.code().variables[index])).collect();
    let list = match &missing[..] {
        [earlier @ .., last] if earlier.len() > 1 => format!("{}, and {last}", earlier.join(", ")),
        _ => missing.join(" and "),
    };
    let (function, count) = (frame.function().qualified_name(), missing.len());
    error!(vm, TYPE_ERROR, "{function}() missing {count} required {kind} argument{}: {list}", plural(count))
}

#[cold]
fn unexpected_keyword(vm: &Vm, frame: FrameRef, args: Args, name: &Ref<Str>) -> Error {
    let (function, code) = (frame.function().qualified_name(), frame.code());
    let (positional_only, rest) = code.variables.split_at(code.bytecode.positional_only_count as usize);
    let is_given =
        |parameter: &&Ref<Str>| args.keywords().iter().any(|(name, _)| name.text() == parameter.text());
    let misplaced: Vec<String> = positional_only.iter().filter(is_given).map(ToString::to_string).collect();
    if !misplaced.is_empty() {
        return error!(
            vm,
            TYPE_ERROR,
            "{function}() got some positional-only arguments passed as keyword arguments: '{}'",
            misplaced.join(", ")
        );
    }
    let named =
        (code.bytecode.positional_count + code.bytecode.keyword_only_count) as usize - positional_only.len();
    let hint = crate::suggest::nearest(name.text(), rest[..named].iter().map(|it| it.text()))
        .map(|it| format!(". Did you mean '{it}'?"));
    error!(
        vm,
        TYPE_ERROR,
        "{function}() got an unexpected keyword argument '{name}'{}",
        hint.unwrap_or_default()
    )
}

#[cold]
fn too_many(vm: &Vm, frame: FrameRef, given: usize) -> Error {
    let (function, code) = (frame.function(), &frame.code().bytecode);
    let most = code.positional_count as usize;
    let takes = match function.defaults.get_as::<Tuple>().map_or(0, |defaults| defaults.len()) {
        0 => format!("{most} positional argument{}", plural(most)),
        optional => format!("from {} to {most} positional arguments", most.saturating_sub(optional)),
    };
    let given = match frame.variables()[most..][..code.keyword_only_count as usize]
        .iter()
        .filter(|it| !it.is_empty())
        .count()
    {
        0 => format!("{given} {}", if given == 1 { "was" } else { "were" }),
        keywords => {
            format!(
                "{given} positional argument{} (and {keywords} keyword-only argument{}) were",
                plural(given),
                plural(keywords)
            )
        }
    };
    error!(vm, TYPE_ERROR, "{}() takes {takes} but {given} given", function.qualified_name())
}
