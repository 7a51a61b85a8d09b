//! The events, numbered as `sys.monitoring.events` has them.

use std::ops::{BitAnd, BitOr};

macro_rules! events {
    ($($event:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Event { $($event),* }

        impl Event {
            pub(super) const ALL: &[(Self, &str)] = &[$((Self::$event, $name)),*];
        }
    };
}

events! {
    Start = "PY_START",
    Resume = "PY_RESUME",
    Return = "PY_RETURN",
    Yield = "PY_YIELD",
    Call = "CALL",
    Line = "LINE",
    Instruction = "INSTRUCTION",
    Jump = "JUMP",
    BranchLeft = "BRANCH_LEFT",
    BranchRight = "BRANCH_RIGHT",
    StopIteration = "STOP_ITERATION",
    Raise = "RAISE",
    Handled = "EXCEPTION_HANDLED",
    Unwind = "PY_UNWIND",
    Throw = "PY_THROW",
    Reraise = "RERAISE",
    NativeReturn = "C_RETURN",
    NativeRaise = "C_RAISE",
    Branch = "BRANCH",
}

impl Event {
    /// The event that a tool asks for in order to get this one.
    pub(super) fn cause(self) -> Self {
        if matches!(self, Self::NativeReturn | Self::NativeRaise) { Self::Call } else { self }
    }
}

/// A set of events.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Events(pub u32);

impl Events {
    pub const NONE: Self = Self(0);
    /// Those that belong to an instruction, and so need the code to be watched.
    pub const LOCAL: Self = Self((2 << Event::StopIteration as u32) - 1);
    pub const BRANCHES: Self = Self::of(&[Event::BranchLeft, Event::BranchRight]);

    pub const fn of(events: &[Event]) -> Self {
        match events {
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
            [] => Self::NONE,
        }
    }

    #[inline(always)]
    pub fn has(self, event: Event) -> bool {
        self.0 >> event as u32 & 1 != 0
    }
}

impl From<Event> for Events {
    #[inline(always)]
    fn from(event: Event) -> Self {
        Self(1 << event as u32)
    }
}

impl<T: Into<Self>> BitOr<T> for Events {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl BitOr for Event {
    type Output = Events;

    fn bitor(self, other: Self) -> Events {
        Events::from(self) | other
    }
}

impl BitAnd for Events {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
