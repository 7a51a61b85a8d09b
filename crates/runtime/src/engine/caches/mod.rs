//! What the interpreter remembers about names, and the versions that tell when to forget it.
//!
//! A cache borrows what it found, so that it prolongs no life. That is sound because of one rule: a class takes a
//! new version before anything leaves its namespace or an ancestor's, and no script code runs in between. `class` is
//! the one door to a namespace, and keeps that rule.

pub mod check;
pub mod class;
pub mod global;
pub mod guess;
mod lookup;
pub mod plan;
mod table;

use std::cell::Cell;

use crate::{Dict, Field};

pub(crate) struct Caches {
    lookups: lookup::LookupCache,
    plans: plan::PlanCache,
    /// Every class that a script has made.
    classes: class::Family,
    /// The built-ins that caches of globals point into, once one does.
    builtins: Field,
    /// The `scope` of frames whose names cannot be cached.
    pub(super) no_scope: Dict,
    /// Whether each hit is compared with what the general path finds; see `check`.
    pub is_checked: Cell<bool>,
    #[cfg(feature = "count-pairs")]
    pub(super) pair_counts: super::counting::Counts,
}

impl Default for Caches {
    fn default() -> Self {
        Self {
            lookups: <_>::default(),
            plans: <_>::default(),
            classes: <_>::default(),
            builtins: Field::empty(),
            no_scope: Dict::default(),
            is_checked: Cell::new(cfg!(feature = "checked")),
            #[cfg(feature = "count-pairs")]
            pair_counts: <_>::default(),
        }
    }
}

impl Caches {
    /// Lets go of all that the caches keep alive. They fill again if more code runs.
    pub fn release(&self) {
        self.lookups.clear();
        self.plans.clear();
        self.builtins.take();
    }

    /// Gives up the last of their memory, once no class is left.
    pub fn forget_classes(&self) {
        self.classes.clear();
    }
}
