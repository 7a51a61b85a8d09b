//! Shows what is inside: a code object's instructions, an object's storage, and the whole heap.

use std::collections::HashMap;
use std::fmt::Write;

use vm_bytecode::Listing;
use vm_syntax::SortCompactly;

use crate::heap::census;
use crate::types::callables::code::Code;
use crate::{Bytes, Ref, Result, Str, Tuple, Type, Value, Vm};

/// How to list code.
#[derive(Clone, Copy, Default)]
pub struct ListingStyle {
    /// Shows the lowered form.
    pub registers: bool,
    /// Shows each source line above its instructions.
    pub source: bool,
    /// How many levels of nested code objects to list too. `None` is all.
    pub depth: Option<usize>,
}

impl Code {
    /// Lends what the disassembler needs.
    pub fn with_listing<R>(
        &self,
        vm: &Vm,
        show_source: bool,
        borrower: impl FnOnce(&Listing) -> R,
    ) -> Result<R> {
        let describe = |constant: &Value| match constant.downcast::<Self>() {
            Some(code) => {
                Ok(format!("<code object {}, line {}>", code.qualified_name, code.bytecode.first_line))
            }
            None => vm.repr(constant).map(|text| text.to_string()),
        };
        let constants = self.constants.iter().map(describe).collect::<Result<Vec<_>>>()?;
        let source =
            self.origin.source.as_ref().filter(|_| show_source).and_then(|source| source.text().as_str());
        let source: Vec<&str> = source.into_iter().flat_map(str::lines).collect();
        Ok(borrower(&Listing { code: &self.bytecode, constants: &constants, source: &source }))
    }
}

/// Lists a code object, then those nested in it.
pub fn disassemble(vm: &Vm, code: &Ref<Code>, style: ListingStyle) -> Result<String> {
    let (mut text, mut pending) = (String::new(), vec![(code.clone(), 0)]);
    while let Some((code, depth)) = pending.pop() {
        vm.charge(code.bytecode.ops.len())?;
        if depth > 0 {
            _ = writeln!(
                text,
                "\nDisassembly of {}, line {}:",
                code.qualified_name, code.bytecode.first_line
            );
        }
        text += &code.with_listing(vm, style.source, |it| {
            if style.registers { crate::engine::lower::registers(it) } else { it.text() }
        })?;
        let nested = code
            .constants
            .iter()
            .rev()
            .filter_map(Value::downcast::<Code>)
            .filter(|_| style.depth.is_none_or(|most| depth < most));
        pending.extend(nested.map(|inner| (inner.clone(), depth + 1)));
    }
    Ok(text)
}

/// How an object is stored. The reference count leaves out the caller's own.
pub fn describe_object(vm: &Vm, object: &Value) -> Result<String> {
    let (references, hash) = (object.reference_count().map(|count| count - 1), object.known_hash());
    let class = object.class();
    let bases = class
        .bases(vm)?
        .iter()
        .filter_map(Value::downcast::<Type>)
        .map(ToString::to_string)
        .collect::<Vec<_>>();
    let is_shared_literal = object.downcast::<Str>().is_some_and(|text| text.char_count() <= 1)
        || object.downcast::<Bytes>().is_some()
        || object.downcast::<Tuple>().is_some();
    let traits = [
        (!object.raw().is_object(), "immediate"),
        (object.raw().is_object() && references.is_none(), "immortal"),
        (references.is_some(), "on the heap"),
        (references.is_none() && is_shared_literal, "cached"),
        (object.downcast::<Str>().is_some_and(Ref::is_interned), "interned"),
    ];
    let rows = [
        ("type", class.full_name(vm, true)),
        ("bases", if bases.is_empty() { "none".to_owned() } else { bases.join(", ") }),
        ("reference count", references.map_or_else(|| "not counted".to_owned(), |count| count.to_string())),
        ("size", format!("{} bytes", object.allocated_size())),
        ("cached hash", hash.map_or_else(|| "none".to_owned(), |hash| hash.to_string())),
        (
            "storage",
            traits.iter().filter(|(holds, _)| *holds).map(|(_, name)| *name).collect::<Vec<_>>().join(", "),
        ),
    ];
    Ok(rows.iter().fold(String::new(), |text, (label, value)| text + &format!("{label:<17}{value}\n")))
}

/// The live objects and their bytes by type, the interned strings, and the collections so far.
pub fn statistics(vm: &Vm) -> String {
    let mut by_type: HashMap<String, (usize, usize)> = HashMap::new();
    for (class, more, size) in census::totals(vm) {
        let (count, bytes) = by_type.entry(class.to_string()).or_default();
        (*count, *bytes) = (*count + more, *bytes + size);
    }
    let mut rows: Vec<_> = by_type.into_iter().collect();
    rows.sort_compactly_by(|(left, (_, few)), (right, (_, many))| many.cmp(few).then(left.cmp(right)));
    let total = rows.iter().fold((0, 0), |(count, bytes), (_, row)| (count + row.0, bytes + row.1));
    let mut text = format!("{:<28}{:>12}{:>14}\n", "type", "live objects", "bytes");
    for (name, (count, bytes)) in rows.into_iter().chain([("total".to_owned(), total)]) {
        _ = writeln!(text, "{name:<28}{count:>12}{bytes:>14}");
    }
    let [young, full, freed_young, freed_old] = vm.collector.history.get();
    let freed = freed_young + freed_old;
    _ = writeln!(text, "heap, with the contents of containers: {} bytes", vm.memory_used());
    _ = writeln!(text, "interned strings: {}", vm.interner.len());
    _ = writeln!(text, "collections: {young} young and {full} full, which freed {freed} objects");
    #[cfg(feature = "count-pairs")]
    text.push_str(&crate::engine::counting::report(vm));
    text
}
