//! Declares built-in functions and types from Rust signatures.
//!
//! `docs/built-ins.md` is the guide to these macros.

mod native;
mod signature;
mod trace;

use proc_macro::TokenStream;
use syn::parse_macro_input;

/// Turns every function of an `impl` block into an entry of a static table.
///
/// `#[methods(TABLE for TYPE)]` declares methods, and may list several such pairs.
/// `#[methods(TABLE for "module")]` declares a module's functions.
#[proc_macro_attribute]
pub fn methods(tables: TokenStream, block: TokenStream) -> TokenStream {
    let tables = parse_macro_input!(tables with native::parse_tables);
    let block = parse_macro_input!(block as syn::ItemImpl);
    native::expand(&tables, block).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Shows the collector every field that is not marked `#[untraced]`.
#[proc_macro_derive(Trace, attributes(untraced))]
pub fn derive_trace(item: TokenStream) -> TokenStream {
    let item = parse_macro_input!(item as syn::DeriveInput);
    trace::expand(&item).unwrap_or_else(syn::Error::into_compile_error).into()
}
