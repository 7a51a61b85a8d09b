//! Reads the Python signature in `#[signature("...")]`.

use proc_macro2::TokenStream;
use quote::quote;

/// What a parameter receives when the caller leaves it out.
pub enum Fallback {
    Required,
    /// `=...`: `None`, which no argument can produce.
    Absent,
    /// `=None`: `None`, as does passing Python's `None`.
    AbsentOrNone,
    Literal(TokenStream),
}

pub enum Parameter {
    Named { name: String, fallback: Fallback },
    Rest,
    Keywords,
}

pub struct Signature {
    pub parameters: Vec<Parameter>,
    pub positional_only: usize,
    pub positional: usize,
}

impl Signature {
    /// Parses `text`, leaving out its first parameter if that is the receiver.
    pub fn parse(text: &str, has_receiver: bool) -> Result<Self, String> {
        let inner = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let inner = inner.ok_or("a signature is written in parentheses")?;
        let (mut parameters, mut positional_only, mut positional) = (Vec::new(), 0, None);
        for part in inner.split(", ").filter(|part| !part.is_empty()).skip(usize::from(has_receiver)) {
            if part == "/" {
                positional_only = parameters.len();
            } else if part.starts_with("**") {
                positional.get_or_insert(parameters.len());
                parameters.push(Parameter::Keywords);
            } else if part.starts_with('*') {
                positional = Some(parameters.len());
                parameters.extend((part != "*").then_some(Parameter::Rest));
            } else {
                let (name, fallback) = match part.split_once('=') {
                    Some((name, default)) => (name, fallback(default)?),
                    None => (part, Fallback::Required),
                };
                parameters.push(Parameter::Named { name: name.to_owned(), fallback });
            }
        }
        Ok(Self { positional: positional.unwrap_or(parameters.len()), parameters, positional_only })
    }
}

fn fallback(default: &str) -> Result<Fallback, String> {
    Ok(match default {
        "..." => Fallback::Absent,
        "None" => Fallback::AbsentOrNone,
        "True" => Fallback::Literal(quote!(true)),
        "False" => Fallback::Literal(quote!(false)),
        _ => Fallback::Literal(
            default.replace('\'', "\"").parse().map_err(|_| format!("`{default}` is not a literal"))?,
        ),
    })
}
