//! The Python types that stand for Rust ones.

use std::any::TypeId;

use super::class::Describe;

/// Gives the annotation for one Rust type.
pub type Hint = fn(&mut Hints) -> String;

/// Collects the host classes that annotations have named.
#[derive(Default)]
pub struct Hints {
    pub(super) classes: Vec<(TypeId, Describe)>,
}

impl Hints {
    pub(super) fn mention(&mut self, id: TypeId, describe: Describe) {
        if self.classes.iter().all(|known| known.0 != id) {
            self.classes.push((id, describe));
        }
    }

    pub(crate) fn any(&mut self) -> String {
        "Any".to_owned()
    }
}

/// The type of a container's items, or of a mapping's values.
pub fn item_of(hint: &str) -> &str {
    let inner = hint.split_once('[').filter(|it| it.0 != "tuple").and_then(|it| it.1.strip_suffix(']'));
    let is_mapping = hint.starts_with("Mapping[") || hint.starts_with("dict[");
    inner.map_or("Any", |it| if is_mapping { it.strip_prefix("str, ").unwrap_or("Any") } else { it })
}
