//! Declares built-in functions and types, and a host's classes, from Rust signatures.
//!
//! `docs/built-ins.md` is the guide to these macros.

mod host_class;
mod host_methods;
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

// The `vm` crate documents these two where it exports them.
#[proc_macro_derive(HostClass, attributes(vm))]
pub fn derive_host_class(item: TokenStream) -> TokenStream {
    let item = parse_macro_input!(item as syn::DeriveInput);
    host_class::expand(&item).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[proc_macro_attribute]
pub fn host_methods(_: TokenStream, block: TokenStream) -> TokenStream {
    let block = parse_macro_input!(block as syn::ItemImpl);
    host_methods::expand(block).unwrap_or_else(syn::Error::into_compile_error).into()
}
