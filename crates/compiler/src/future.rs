//! `from __future__ import ...`.

use vm_syntax::ast::{StmtKind, Tree};
use vm_syntax::{Result, reject};

/// Features that are always on now, and so change nothing.
const SETTLED: &str = "nested_scopes generators division absolute_import with_statement print_function unicode_literals generator_stop";

#[derive(Clone, Copy, Default)]
pub struct Futures {
    pub annotations: bool,
    /// The offset where the module's future imports end.
    pub end: u32,
}

impl Futures {
    pub fn read(tree: &Tree) -> Result<Self> {
        let mut futures = Self::default();
        for &statement in &tree.body[usize::from(tree.docstring(&tree.body).is_some())..] {
            let StmtKind::ImportFrom { level: 0, module: Some(module), names } = &tree[statement].kind else {
                break;
            };
            if &tree.symbols[module.symbol] != "__future__" {
                break;
            } else if names.is_empty() {
                reject!(tree[statement].span, "future feature * is not defined");
            }
            for name in names.iter().map(|alias| alias.name) {
                match &tree.symbols[name.symbol] {
                    "annotations" => futures.annotations = true,
                    "braces" => reject!(name.span, "not a chance"),
                    // The joke that it stands for is not told, but a module may ask for it.
                    "barry_as_FLUFL" => {}
                    feature if SETTLED.split(' ').any(|settled| settled == feature) => {}
                    feature => reject!(name.span, "future feature {feature} is not defined"),
                }
            }
            futures.end = tree[statement].span.end;
        }
        Ok(futures)
    }
}
