//! `#[derive(HostClass)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::{
    Attribute, Data, DataEnum, DeriveInput, Error, Expr, ExprLit, Field, Fields, Lit, LitStr, Member, Result,
    Type,
};

/// The doc comments, as lines to follow a name or a signature.
pub fn doc_lines(attributes: &[Attribute]) -> String {
    let text = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) if attribute.path().is_ident("doc") => {
            Some(text.value())
        }
        _ => None,
    };
    attributes
        .iter()
        .filter_map(text)
        .map(|line| format!("\n{}", line.strip_prefix(' ').unwrap_or(&line)))
        .collect()
}

pub fn own_attributes(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("vm"))
}

/// Each option with its special method, and the method of the Rust trait.
const OPERATORS: [(&str, &str, &str, &str); 8] = [
    ("add", "add", "Add", "add"),
    ("sub", "sub", "Sub", "sub"),
    ("mul", "mul", "Mul", "mul"),
    ("div", "truediv", "Div", "div"),
    ("rem", "mod", "Rem", "rem"),
    ("and", "and", "BitAnd", "bitand"),
    ("or", "or", "BitOr", "bitor"),
    ("xor", "xor", "BitXor", "bitxor"),
];

#[derive(Default)]
struct Options {
    name: Option<String>,
    has_constructor: bool,
    has_equality: bool,
    has_hash: bool,
    /// Calls on `class`.
    members: Vec<TokenStream>,
}

impl Options {
    fn read(&mut self, option: &syn::meta::ParseNestedMeta) -> Result<()> {
        let word = option.path.require_ident()?.to_string();
        let find = |word: &str| OPERATORS.iter().find(|it| it.0 == word);
        let copy = quote!(::std::clone::Clone::clone(this));
        let member = match &*word {
            "name" => return option.value()?.parse::<LitStr>().map(|name| self.name = Some(name.value())),
            "new" | "eq" | "hash" => {
                self.has_constructor |= word == "new";
                self.has_equality |= word == "eq";
                self.has_hash |= word == "hash";
                return Ok(());
            }
            "ord" => quote! {
                .method("__lt__(other, /)", |this: &Self, other: &Self| this < other)
                .method("__le__(other, /)", |this: &Self, other: &Self| this <= other)
                .method("__gt__(other, /)", |this: &Self, other: &Self| this > other)
                .method("__ge__(other, /)", |this: &Self, other: &Self| this >= other)
            },
            "neg" => quote!(.method("__neg__", |this: &Self| -#copy)),
            "clone" => quote!(.method("__copy__", |this: &Self| #copy)),
            "display" => quote!(.method("__str__", |this: &Self| ::std::string::ToString::to_string(this))),
            _ => {
                let reflected = word.strip_prefix('r').and_then(find);
                let (_, special, kind, method) =
                    find(&word).or(reflected).ok_or_else(|| option.error("unknown option"))?;
                let operand: Type = if option.input.peek(syn::Token![=]) {
                    option.value()?.parse()?
                } else {
                    syn::parse_quote!(Self)
                };
                let (side, operands) = if reflected.is_some() {
                    ("r", quote!(other, #copy))
                } else {
                    ("", quote!(#copy, other))
                };
                let (name, kind, method) = (
                    format!("__{side}{special}__(other, /)"),
                    format_ident!("{kind}"),
                    format_ident!("{method}"),
                );
                quote!(.method(#name, |this: &Self, other: #operand| ::std::ops::#kind::#method(#operands)))
            }
        };
        self.members.push(member);
        Ok(())
    }
}

struct Part<'a> {
    field: &'a Field,
    member: Member,
    name: String,
    /// Its options other than `name`.
    words: Vec<String>,
}

impl Part<'_> {
    fn is(&self, word: &str) -> bool {
        self.words.iter().any(|it| it == word)
    }
}

fn parts<'a>(fields: &'a Fields, allowed: &[&str]) -> Result<Vec<Part<'a>>> {
    let part = |(field, member): (&'a Field, Member)| {
        let mut name = match &member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(_) if fields.len() == 1 => "value".to_owned(),
            Member::Unnamed(index) => format!("_{}", index.index),
        };
        let mut words = Vec::new();
        for attribute in own_attributes(&field.attrs) {
            attribute.parse_nested_meta(|option| {
                match option.path.require_ident()?.to_string() {
                    word if word == "name" => name = option.value()?.parse::<LitStr>()?.value(),
                    word if allowed.contains(&&*word) => words.push(word),
                    _ => return Err(option.error(format!("expected name, {}", allowed.join(", ")))),
                }
                Ok(())
            })?;
        }
        Ok(Part { field, member, name, words })
    };
    fields.iter().zip(fields.members()).map(part).collect()
}

/// The parameter list of a function that makes `path` from the fields, and its closure.
fn maker(path: &TokenStream, parts: &[Part]) -> (String, TokenStream) {
    let (mut names, mut parameters, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for (index, part @ Part { field: Field { ty, .. }, member, .. }) in parts.iter().enumerate() {
        let variable = format_ident!("field{index}");
        if part.is("skip") {
            values.push(quote!(#member: ::std::default::Default::default()));
        } else {
            names.push(&*part.name);
            parameters.push(quote!(#variable: #ty));
            values.push(quote!(#member: #variable));
        }
    }
    (format!("({})", names.join(", ")), quote!(|#(#parameters),*| #path { #(#values),* }))
}

/// Adds a struct's members, and gives what its repr shows.
fn describe_struct(class: &str, fields: &Fields, options: &mut Options) -> Result<TokenStream> {
    let parts = parts(fields, &["skip", "read_only", "part", "holds", "iter"])?;
    if options.has_constructor {
        let (parameters, closure) = maker(&quote!(Self), &parts);
        options.members.push(quote!(.constructor(#parameters, #closure)));
    }
    for part @ Part { field, member, name, .. } in &parts {
        let (name, get) = (format!("{name}{}", doc_lines(&field.attrs)), quote!(|this| &this.#member));
        options.members.push(match () {
            () if part.is("skip") => quote!(),
            () if part.is("read_only") => quote!(.read_only(#name, #get)),
            () if part.is("part") => quote!(.part(#name, #get, |this| &mut this.#member)),
            () => quote!(.field(#name, #get, |this| &mut this.#member)),
        });
        options.members.extend(
            part.is("holds")
                .then(|| quote!(.holds(|this, show| ::vm::derived::Holder::show(&this.#member, show)))),
        );
        options.members.extend(part.is("iter").then(|| {
            quote! {
                .method("__iter__", |this: &Self| this.#member.iter().cloned().collect::<::std::vec::Vec<_>>())
                .method("__len__", |this: &Self| this.#member.len())
            }
        }));
    }
    let names = Vec::from_iter(parts.iter().filter(|it| !it.is("skip")).map(|it| &it.name));
    options.members.push(quote!(.value("__match_args__", ::vm::derived::Names(&[#(#names),*]))));
    Ok(quote!(|_| (#class, Some(&[#(#names),*]))))
}

/// Like `describe_struct`. A bare variant is a constant of the class, and any other a static method.
fn describe_enum(class: &str, data: &DataEnum, options: &mut Options) -> Result<TokenStream> {
    let (mut kinds, mut looks, mut shown) = (Vec::new(), Vec::new(), Vec::new());
    let mut getters: Vec<(String, Vec<TokenStream>)> = Vec::new();
    for syn::Variant { ident, fields, attrs, .. } in &data.variants {
        let (parts, path, kind) =
            (parts(fields, &["skip", "holds"])?, quote!(Self::#ident), ident.unraw().to_string());
        let visible = Vec::from_iter(parts.iter().filter(|it| !it.is("skip")));
        let (label, names) = (format!("{class}.{kind}"), visible.iter().map(|it| &it.name));
        kinds.push(quote!(#path { .. } => #kind));
        if matches!(fields, Fields::Unit) {
            options.members.push(quote!(.value(#kind, #path)));
            looks.push(quote!(#path => (#label, None)));
        } else {
            let (parameters, closure) = maker(&path, &parts);
            let signature = format!("{kind}{parameters}{}", doc_lines(attrs));
            options.members.push(quote!(.function(#signature, #closure)));
            looks.push(quote!(#path { .. } => (#label, Some(&[#(#names),*]))));
        }
        for Part { member, .. } in parts.iter().filter(|it| it.is("holds")) {
            shown.push(
                quote!(if let #path { #member: held, .. } = this { ::vm::derived::Holder::show(held, show) }),
            );
        }
        for Part { member, name, .. } in visible {
            let arm = quote!(#path { #member: found, .. } => Ok(::vm::derived::Any::of(::std::clone::Clone::clone(found))));
            match getters.iter_mut().find(|it| it.0 == *name) {
                Some((_, arms)) => arms.push(arm),
                None => getters.push((name.clone(), vec![arm])),
            }
        }
    }
    options.members.extend(getters.iter().map(|(name, arms)| {
        quote!(.getter(#name, |this: &Self| match this { #(#arms,)* _ => Err(::vm::derived::absent(#class, #name)) }))
    }));
    options.members.push(quote!(.getter("kind\nThe name of its variant.", |this: &Self| -> &'static str { match *this { #(#kinds),* } })));
    options.members.extend((!shown.is_empty()).then(|| quote!(.holds(|this, show| { #(#shown)* }))));
    // Otherwise `light == Light.Red` would never hold.
    let (is_bare, variant) =
        (|it: &syn::Variant| matches!(it.fields, Fields::Unit), quote!(::std::mem::discriminant));
    if !options.has_equality && data.variants.iter().any(is_bare) {
        let bare = data.variants.iter().filter(|it| is_bare(it)).map(|it| &it.ident);
        let is_same = quote!(::std::ptr::eq(this, other) || matches!(this, #(Self::#bare)|*) && #variant(this) == #variant(other));
        options.members.push(quote!(.method("__eq__", |this: &Self, other: &Self| #is_same)));
    }
    if !options.has_hash && data.variants.iter().any(is_bare) {
        options.members.push(quote!(.method("__hash__", |this: &Self| ::vm::derived::hash(&#variant(this)))));
    }
    Ok(quote!(|this| match *this { #(#looks),* }))
}

pub fn expand(item: &DeriveInput) -> Result<TokenStream> {
    let (ident, mut options) = (&item.ident, Options::default());
    own_attributes(&item.attrs)
        .try_for_each(|attribute| attribute.parse_nested_meta(|option| options.read(&option)))?;
    let name = options.name.clone().unwrap_or_else(|| ident.unraw().to_string());
    let looks = match &item.data {
        Data::Struct(data) => describe_struct(&name, &data.fields, &mut options)?,
        Data::Enum(data) if !options.has_constructor => describe_enum(&name, data, &mut options)?,
        Data::Enum(_) => {
            return Err(Error::new_spanned(
                ident,
                "an enum is made through its variants, so it takes no `new`",
            ));
        }
        Data::Union(_) => return Err(Error::new_spanned(ident, "a union cannot be a host class")),
    };
    let Options { mut members, has_equality, has_hash, .. } = options;
    members
        .extend(has_equality.then(|| quote!(.method("__eq__", |this: &Self, other: &Self| this == other))));
    members.extend(has_hash.then(|| quote!(.method("__hash__", |this: &Self| ::vm::derived::hash(this)))));
    let (doc, (impl_generics, type_generics, bounds)) =
        (doc_lines(&item.attrs), item.generics.split_for_impl());
    let doc = doc.trim_start();
    Ok(quote! {
        impl #impl_generics ::vm::HostClass for #ident #type_generics #bounds {
            const NAME: &'static str = #name;

            #[allow(unreachable_patterns, unused_imports, irrefutable_let_patterns)]
            fn describe(class: ::vm::Class<Self>) -> ::vm::Class<Self> {
                use ::vm::derived::WithoutMethods as _;
                ::vm::derived::shown(Self::__describe_methods(class.doc(#doc) #(#members)*), #looks)
            }
        }
    })
}
