//! Register code as text.

use std::collections::HashSet;

use vm_bytecode::{Listing, opcode_name};

use super::{Form, Lowered, lower};
use crate::engine::instruction::{Role, Use, flag, starts, uses};
use crate::engine::isa::Opcode;

/// Variables appear by name, constants by value, and temporaries as `t0`, `t1`, with `!` where consumed.
pub(crate) fn registers(listing: &Listing) -> String {
    let lowered = match lower(listing.code, Form::Plain, &|_| true) {
        Ok(lowered) => lowered,
        Err(defect) => return format!("({defect})\n"),
    };
    let printer = Printer { listing, lowered: &lowered };
    let jumps = starts(&lowered.words).filter_map(|at| printer.target(at));
    let targets: HashSet<usize> =
        jumps.chain(lowered.handler_targets.iter().map(|&at| at as usize)).collect();
    let rows: Vec<_> = starts(&lowered.words)
        .map(|at| (lowered.origins[at] as usize, at, targets.contains(&at), printer.row(at)))
        .collect();
    listing.table(rows.into_iter())
}

struct Printer<'a> {
    listing: &'a Listing<'a>,
    lowered: &'a Lowered,
}

impl Printer<'_> {
    fn target(&self, at: usize) -> Option<usize> {
        let word = self.lowered.words[at];
        (word.roles().x == Role::Jump).then(|| at.wrapping_add_signed(word.x as isize))
    }

    fn register(&self, Use { register, is_consumed, .. }: Use) -> String {
        let (register, Lowered { variables, temporaries, resident_constants, .. }) =
            (register.into(), self.lowered);
        if variables.contains(&register) {
            self.listing.code.variables[register].name.to_string()
        } else if temporaries.contains(&register) {
            format!("t{}{}", register - temporaries.start, if is_consumed { "!" } else { "" })
        } else {
            self.listing.constants[resident_constants[register - variables.end] as usize].clone()
        }
    }

    fn row(&self, at: usize) -> String {
        let (word, origin) =
            (self.lowered.words[at], self.listing.code.ops[self.lowered.origins[at] as usize]);
        let (opcode, roles) = (word.own(), word.roles());
        let named = |is_output| {
            let chosen =
                uses(&self.lowered.words[at..]).filter(move |it| (it.role == Role::Written) == is_output);
            Vec::from_iter(chosen.map(|it| self.register(it)))
        };
        let (outputs, mut inputs) = (named(true), named(false));
        let meaning = self.listing.meaning(origin);
        let is_generic = opcode == word.general() && (roles.y == Role::Operator || roles.list == Role::Read);
        match roles.x {
            Role::Constant => inputs.push(self.listing.constants[word.x as usize].clone()),
            Role::Name => inputs.push(format!("({meaning})")),
            _ if is_generic && opcode != Opcode::Call && !meaning.is_empty() => {
                inputs.push(format!("({meaning})"))
            }
            _ => {}
        }
        let name =
            if opcode == Opcode::Generic { origin.opcode().1.to_owned() } else { format!("{opcode:?}") };
        // A skip's name says which way it tests.
        let is_negated = word.has(flag::NEGATED) && opcode != Opcode::Not && !name.starts_with("Skip");
        let negation = if is_negated { " (negated)" } else { "" };
        let assignment =
            if outputs.is_empty() { String::new() } else { format!("{} = ", outputs.join(", ")) };
        let target = self.target(at).map(|target| format!(" -> {target}")).unwrap_or_default();
        format!("{:<26}{assignment}{}{negation}{target}", opcode_name(&name), inputs.join(", "))
    }
}
