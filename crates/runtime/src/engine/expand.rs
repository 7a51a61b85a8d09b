//! Turns the table in `isa` into code.
//!
//! Each opcode gets a type, whose `Handler` is made of its row's clauses. The loop and the pairs are then generic code
//! over those types, so even a debug build has no `match` on an opcode but the loop's own.

use std::hint::cold_path;
use std::mem::ManuallyDrop;

use super::cursor::Cursor;
use super::fusion::Side;
use super::handlers::operands::Operands;
use super::instruction::{Instruction, Roles};
use super::isa::Opcode;
use super::objects::lend;
use crate::value::Raw;
use crate::{Value, Vm};

/// The type of the opcode with this number.
pub(super) struct Op<const NUMBER: u16>;

/// What an instruction can hand straight to the next one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gives {
    Nothing,
    Lent,
    Computed,
}

/// What is known of an opcode at run time. A pair is described as its first instruction is.
#[derive(Clone, Copy)]
pub(super) struct Description {
    pub own: Opcode,
    pub general: Opcode,
    pub roles: Roles,
    pub gives: Gives,
    /// The operands that it can be lent, as bits of `Side`.
    #[cfg_attr(not(feature = "count-pairs"), allow(dead_code))]
    pub takes: u8,
}

impl Description {
    pub const fn of<H: Handler>() -> Self {
        Self {
            own: H::OPCODE,
            general: H::General::OPCODE,
            roles: H::ROLES,
            gives: H::GIVES,
            takes: H::TAKES,
        }
    }
}

pub(super) trait Handler {
    type General: Handler;
    const OPCODE: Opcode;
    const ROLES: Roles = Self::General::ROLES;
    const GIVES: Gives = Gives::Nothing;
    const TAKES: u8 = if matches!(Self::GIVES, Gives::Computed) { Side::B as u8 | Side::C as u8 } else { 0 };
    const HAS_FAST_PATH: bool = !matches!(Self::GIVES, Gives::Nothing);

    #[inline(always)]
    fn suits(_: &Instruction) -> bool {
        false
    }

    /// The result, with nothing done.
    #[inline(always)]
    fn peek(_: &Vm, _: Operands) -> Option<Raw> {
        None
    }

    /// The fast path.
    #[inline(always)]
    fn attempt(vm: &Vm, at: Operands) -> Option<Cursor> {
        let result = lend(Self::peek(vm, at)?);
        at.store(
            vm,
            if Self::GIVES == Gives::Lent { Value::clone(&result) } else { ManuallyDrop::into_inner(result) },
        );
        Some(at.skip(Self::ROLES.width()))
    }

    /// All that the fast path declines.
    #[inline(always)]
    fn finish(vm: &Vm, at: Cursor) -> Cursor {
        Self::General::finish(vm, at)
    }

    #[inline(always)]
    fn run(vm: &Vm, at: Cursor) -> Cursor {
        if Self::HAS_FAST_PATH {
            if let Some(next) = Self::attempt(vm, at.into()) {
                return next;
            }
            cold_path();
        }
        Self::finish(vm, at)
    }
}

/// The items of a `Handler` that one clause of a row stands for.
macro_rules! clause {
    (runs($function:path $(, $constant:expr)*)) => {
        #[inline(always)]
        fn finish(vm: &Vm, at: Cursor) -> Cursor {
            $function(vm, at $(, $constant)*)
        }
    };
    (tries($function:path $(, $constant:expr)*)) => {
        const HAS_FAST_PATH: bool = true;

        #[inline(always)]
        fn attempt(vm: &Vm, at: super::handlers::operands::Operands) -> Option<Cursor> {
            $function(vm, *at $(, $constant)*)
        }
    };
    (takes([$($side:ident),+], $function:path $(, $constant:expr)*)) => {
        const HAS_FAST_PATH: bool = true;
        const TAKES: u8 = $(Side::$side as u8)|+;

        #[inline(always)]
        fn attempt(vm: &Vm, at: super::handlers::operands::Operands) -> Option<Cursor> {
            $function(vm, at $(, $constant)*)
        }
    };
    (lends($($call:tt)*)) => { clause!(gives(Lent, $($call)*)); };
    (computes($($call:tt)*)) => { clause!(gives(Computed, $($call)*)); };
    (gives($kind:ident, $function:path $(, $constant:expr)*)) => {
        const GIVES: Gives = Gives::$kind;

        #[inline(always)]
        fn peek(vm: &Vm, at: super::handlers::operands::Operands) -> Option<crate::value::Raw> {
            $function(vm, at $(, $constant)*)
        }
    };
    (when($function:path $(, $constant:expr)*)) => {
        fn suits(word: &Instruction) -> bool {
            $function(word $(, $constant)*)
        }
    };
}
pub(super) use clause;

macro_rules! instructions {
    (
        [$($pair:ident = $first:ident $side:ident $second:ident,)*]
        $(
            $(#[$doc:meta])* $general:ident($($part:ident: $role:ident),*) $($clause:ident($($argument:tt)*))*
            $({ $($(#[$member_doc:meta])* $member:ident $($member_clause:ident($($member_argument:tt)*))*;)* })?;
        )*
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u16)]
        #[allow(non_camel_case_types)]
        pub enum Opcode {
            /// Leaves the loop. Only the interpreter's own last word has it.
            Exit,
            $($(#[$doc])* $general, $($($(#[$member_doc])* $member,)*)?)*
            $($pair,)*
        }

        $(
            impl Handler for Op<{ Opcode::$general as u16 }> {
                type General = Self;
                const OPCODE: Opcode = Opcode::$general;
                #[allow(clippy::needless_update)]
                const ROLES: Roles = Roles { $($part: $role,)* ..Roles::NONE };
                $(clause!($clause($($argument)*));)*
            }

            $($(impl Handler for Op<{ Opcode::$member as u16 }> {
                type General = Op<{ Opcode::$general as u16 }>;
                const OPCODE: Opcode = Opcode::$member;
                $(clause!($member_clause($($member_argument)*));)*
            })*)?
        )*

        #[inline(always)]
        pub(super) fn description(opcode: u16) -> &'static Description {
            static ALL: &[Description] = &[
                Description { own: Opcode::Exit, general: Opcode::Exit, roles: Roles::NONE, gives: Gives::Nothing, takes: 0 },
                $(
                    Description::of::<Op<{ Opcode::$general as u16 }>>(),
                    $($(Description::of::<Op<{ Opcode::$member as u16 }>>(),)*)?
                )*
                $(Description::of::<Op<{ Opcode::$first as u16 }>>(),)*
            ];
            &ALL[usize::from(opcode)]
        }

        /// The opcode that a general instruction starts as.
        pub(super) fn starting_opcode(word: &Instruction) -> Opcode {
            match word.general() {
                $($($(Opcode::$general if Op::<{ Opcode::$member as u16 }>::suits(word) => Opcode::$member,)*)?)*
                general => general,
            }
        }

        pub(super) fn pair_of(first: Opcode, side: Side, second: Opcode) -> Option<Opcode> {
            match (first, side, second) {
                $((Opcode::$first, Side::$side, Opcode::$second) => Some(Opcode::$pair),)*
                _ => None,
            }
        }

        /// Runs instructions as far as `Exit`.
        #[inline(always)]
        pub(super) fn dispatch(vm: &Vm, mut at: Cursor) -> Cursor {
            use super::run::arm;
            loop {
                #[cfg(feature = "count-pairs")]
                super::fusion::counting::note(vm, at);
                at = 'next: {
                    match at.opcode() {
                        Opcode::Exit => return at,
                        $(
                            Opcode::$general => break 'next arm!(Op::<{ Opcode::$general as u16 }>::run(vm, at)),
                            $($(Opcode::$member => break 'next arm!(Op::<{ Opcode::$member as u16 }>::run(vm, at)),)*)?
                        )*
                        $(Opcode::$pair => if let Some(next) = arm!(super::fusion::attempt::<
                            Op<{ Opcode::$first as u16 }>,
                            { Side::$side as u8 },
                            Op<{ Opcode::$second as u16 }>,
                        >(vm, at)) {
                            break 'next next;
                        })*
                    }
                    // The pairs share this call. With hundreds of sources for the cursor, LLVM stops keeping it in place.
                    std::hint::cold_path();
                    first_of_pair_alone(vm, at)
                };
            }
        }

        #[cold]
        #[inline(never)]
        fn first_of_pair_alone(vm: &Vm, at: Cursor) -> Cursor {
            match at.opcode() {
                $(Opcode::$pair => super::fusion::first_alone::<Op<{ Opcode::$first as u16 }>>(vm, at),)*
                _ => at,
            }
        }
    };
}
pub(super) use instructions;
