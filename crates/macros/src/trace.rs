//! `#[derive(Trace)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Fields, Result};

pub fn expand(item: &DeriveInput) -> Result<TokenStream> {
    let name = &item.ident;
    let variants: Vec<(TokenStream, &Fields)> = match &item.data {
        Data::Struct(data) => vec![(quote!(Self), &data.fields)],
        Data::Enum(data) => data
            .variants
            .iter()
            .map(|syn::Variant { ident, fields, .. }| (quote!(Self::#ident), fields))
            .collect(),
        Data::Union(_) => return Err(syn::Error::new_spanned(name, "a union cannot be traced")),
    };
    let (mut types, mut trace_arms, mut unlink_arms) = (Vec::new(), Vec::new(), Vec::new());
    let mut proofs = Vec::new();
    for (path, fields) in variants {
        let (mut members, mut bindings) = (Vec::new(), Vec::new());
        for (field, member) in fields.iter().zip(fields.members()) {
            let ty = &field.ty;
            if field.attrs.iter().any(|attribute| attribute.path().is_ident("untraced")) {
                proofs.push(quote_spanned!(ty.span()=> ::vm_runtime::holds_no_object::<#ty>();));
            } else {
                bindings.push(format_ident!("field{}", members.len()));
                members.push(member);
                types.push(ty);
            }
        }
        let pattern = quote!(#path { #(#members: #bindings,)* .. });
        trace_arms.push(quote!(#pattern => { #(::vm_runtime::Trace::trace(#bindings, tracer);)* }));
        unlink_arms.push(quote!(#pattern => { #(::vm_runtime::Trace::unlink(#bindings);)* }));
    }
    let (impl_generics, type_generics, bounds) = item.generics.split_for_impl();
    Ok(quote! {
        // Each field is shown once, or is proved to hold no object.
        unsafe impl #impl_generics ::vm_runtime::Trace for #name #type_generics #bounds {
            const HOLDS_VALUES: bool = {
                #(#proofs)*
                false #(| <#types as ::vm_runtime::Trace>::HOLDS_VALUES)*
            };

            #[allow(unused_variables)]
            fn trace(&self, tracer: &mut ::vm_runtime::Tracer) {
                match self { #(#trace_arms)* }
            }

            fn unlink(&self) {
                match self { #(#unlink_arms)* }
            }
        }
    })
}
