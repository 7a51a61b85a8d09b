//! `#[methods]` on an `impl` block of a host class.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{Error, FnArg, ImplItem, ImplItemFn, ItemImpl, LitStr, Pat, Result, ReturnType, Type};

use crate::host_class::{doc_lines, own_attributes};

fn is_context(ty: &Type) -> bool {
    let Type::Reference(reference) = ty else { return false };
    matches!(&*reference.elem, Type::Path(it) if it.path.segments.last().is_some_and(|it| it.ident == "Context"))
}

/// The call on a `Class` that adds one function.
fn describe(function: &ImplItemFn) -> Result<TokenStream> {
    let (ident, mut written) = (&function.sig.ident, None);
    let mut role = if ident == "new" && function.sig.receiver().is_none() { "new" } else { "" }.to_owned();
    for attribute in own_attributes(&function.attrs) {
        attribute.parse_nested_meta(|option| {
            match option.path.require_ident()?.to_string() {
                word if word == "signature" => written = Some(option.value()?.parse::<LitStr>()?.value()),
                word if ["skip", "new", "getter", "setter"].contains(&&*word) => role = word,
                _ => return Err(option.error("expected skip, new, getter, setter or signature")),
            }
            Ok(())
        })?;
    }
    if role == "skip" {
        return Ok(TokenStream::new());
    }
    let (mut names, mut variables, mut types) = (Vec::new(), Vec::new(), Vec::new());
    for (index, input) in function.sig.inputs.iter().enumerate() {
        variables.push(format_ident!("argument{index}"));
        match input {
            FnArg::Receiver(it) if it.reference.is_some() && function.sig.asyncness.is_none() => {
                types.push(&it.ty)
            }
            FnArg::Receiver(it) => {
                let advice = "a method must take `&self` or `&mut self`, and cannot be `async`; it may return a future that borrows nothing";
                return Err(Error::new_spanned(it, advice));
            }
            FnArg::Typed(it) => {
                types.push(&it.ty);
                names.extend((!is_context(&it.ty)).then(|| match &*it.pat {
                    Pat::Ident(name) => name.ident.unraw().to_string(),
                    _ => format!("arg{index}"),
                }));
            }
        }
    }
    let mut call = quote!(Self::#ident(#(#variables),*));
    if matches!(&function.sig.output, ReturnType::Type(_, ty) if matches!(**ty, Type::Reference(_))) {
        call = quote!(::std::borrow::ToOwned::to_owned(#call));
    }
    let (name, list) = (ident.unraw().to_string(), names.join(", "));
    let kind = if function.sig.asyncness.is_some() { "async " } else { "" };
    let (adder, heading) = match &*role {
        "new" => ("constructor", format!("({list})")),
        "getter" => ("getter", name),
        "setter" => ("setter", name.strip_prefix("set_").unwrap_or(&name).to_owned()),
        _ => (
            if function.sig.receiver().is_some() { "method" } else { "function" },
            format!("{kind}{name}({list})"),
        ),
    };
    let (adder, description) =
        (format_ident!("{adder}"), written.unwrap_or(heading) + &doc_lines(&function.attrs));
    Ok(quote!(.#adder(#description, |#(#variables: #types),*| #call)))
}

pub fn expand(mut block: ItemImpl) -> Result<TokenStream> {
    let mut members = Vec::new();
    for item in &mut block.items {
        if let ImplItem::Fn(function) = item {
            members.push(describe(function)?);
            function.attrs.retain(|attribute| !attribute.path().is_ident("vm"));
        }
    }
    block.items.push(syn::parse_quote! {
        #[doc(hidden)]
        pub fn __describe_methods(class: ::vm::Class<Self>) -> ::vm::Class<Self> {
            class #(#members)*
        }
    });
    Ok(quote!(#block))
}
