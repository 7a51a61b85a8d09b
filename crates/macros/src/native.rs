//! `#[methods]`: a wrapper that binds and converts arguments, and a table row, for each function.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Expr, FnArg, Ident, ImplItem, ImplItemFn, ItemImpl, LitStr, Result, Token, Type};

use crate::signature::{Fallback, Parameter, Signature};

pub struct Table {
    name: Ident,
    /// A built-in type's static, or a module's name.
    owner: Expr,
}

pub fn parse_tables(input: ParseStream) -> Result<Vec<Table>> {
    let table = |input: ParseStream| {
        let name = input.parse()?;
        input.parse::<Token![for]>()?;
        Ok(Table { name, owner: input.parse()? })
    };
    Ok(input.parse_terminated(table, Token![,])?.into_iter().collect())
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Function,
    Method,
    ClassMethod,
    Constructor,
    Getter,
    Setter,
}

struct Declared {
    names: Vec<String>,
    role: Role,
    signature: Option<String>,
    doc: String,
    shortcut: Ident,
    function: syn::Signature,
}

pub fn expand(tables: &[Table], mut block: ItemImpl) -> Result<TokenStream> {
    let in_module = tables.iter().any(|table| matches!(table.owner, Expr::Lit(_)));
    let mut declared = Vec::new();
    for item in &mut block.items {
        if let ImplItem::Fn(function) = item {
            declared.push(declare(function, in_module)?);
        }
    }
    let self_type = &block.self_ty;
    let mut wrappers = Vec::new();
    let mut rows = Vec::new();
    for function in &declared {
        let (wrapper, parameters) = wrapper(function)?;
        wrappers.push(wrapper);
        let role = match function.role {
            Role::Setter => continue,
            Role::Function => quote!(Function),
            Role::Method => quote!(Method),
            Role::ClassMethod => quote!(ClassMethod),
            Role::Constructor => quote!(Constructor),
            Role::Getter => {
                let setter = declared.iter().find(|it| it.role == Role::Setter && it.names == function.names);
                match setter.map(wrapper_name) {
                    Some(setter) => quote!(Property(Some(#self_type::#setter))),
                    None => quote!(Property(None)),
                }
            }
        };
        let (entry, doc, shortcut) = (wrapper_name(function), &function.doc, &function.shortcut);
        let rest = quote!(::vm_runtime::Role::#role, #self_type::#entry, &#parameters, #doc, ::vm_runtime::Shortcut::#shortcut);
        rows.extend(function.names.iter().map(|name| quote!(#name, #rest)));
    }
    let count = rows.len();
    let tables = tables.iter().map(|Table { name, owner }| {
        let owner = if in_module { quote!(Module(#owner)) } else { quote!(Type(&#owner)) };
        quote! {
            pub static #name: [::vm_runtime::Member; #count] =
                [#(::vm_runtime::Native::member(::vm_runtime::Owner::#owner, #rows)),*];
        }
    });
    Ok(quote! {
        #[allow(non_snake_case, clippy::unnecessary_wraps, clippy::wrong_self_convention, clippy::too_many_arguments)]
        #block
        #[allow(non_snake_case, unused_variables)]
        impl #self_type { #(#wrappers)* }
        #(#tables)*
    })
}

fn wrapper_name(declared: &Declared) -> Ident {
    format_ident!("native_{}", declared.function.ident.unraw())
}

/// Reads this macro's attributes off `function`.
fn declare(function: &mut ImplItemFn, in_module: bool) -> Result<Declared> {
    let rust_name = function.sig.ident.unraw().to_string();
    let mut role = match rust_name.as_str() {
        _ if in_module => Role::Function,
        "__new__" => Role::Constructor,
        _ => Role::Method,
    };
    let (mut names, mut signature, mut doc, mut kept) = (Vec::new(), None, Vec::new(), Vec::new());
    let mut shortcut = format_ident!("None");
    for attribute in std::mem::take(&mut function.attrs) {
        match attribute.path().get_ident().map(Ident::to_string).unwrap_or_default().as_str() {
            "getter" => role = Role::Getter,
            "setter" => role = Role::Setter,
            "classmethod" => role = Role::ClassMethod,
            "staticmethod" => role = Role::Function,
            "name" => names.push(attribute.parse_args::<LitStr>()?.value()),
            "shortcut" => shortcut = attribute.parse_args()?,
            "signature" => signature = Some(attribute.parse_args::<LitStr>()?.value()),
            _ => {
                doc.extend(doc_line(&attribute));
                kept.push(attribute);
            }
        }
    }
    function.attrs = kept;
    if names.is_empty() {
        let property = rust_name.strip_prefix("set_").filter(|_| role == Role::Setter);
        names.push(property.unwrap_or(&rust_name).to_owned());
    }
    Ok(Declared { names, role, signature, doc: doc.join("\n"), shortcut, function: function.sig.clone() })
}

fn doc_line(attribute: &Attribute) -> Option<String> {
    match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
        _ => None,
    }
}

/// The last name in a type, seen through references; `[]` for a slice.
fn type_name(ty: &Type) -> String {
    match ty {
        Type::Reference(reference) => type_name(&reference.elem),
        Type::Path(path) => path.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default(),
        Type::Slice(_) => "[]".to_owned(),
        _ => String::new(),
    }
}

/// Without `#[signature]`, parameters are positional-only and an `Option` may be left out.
fn implied_signature(inputs: &[&syn::PatType]) -> Signature {
    let parameter = |input: &&syn::PatType| {
        let pattern = &input.pat;
        let name = quote!(#pattern).to_string().trim_start_matches('_').to_owned();
        match type_name(&input.ty).as_str() {
            "[]" => Parameter::Rest,
            "Keywords" => Parameter::Keywords,
            "Option" => Parameter::Named { name, fallback: Fallback::Absent },
            _ => Parameter::Named { name, fallback: Fallback::Required },
        }
    };
    let parameters: Vec<_> = inputs.iter().map(parameter).collect();
    let positional = parameters.iter().take_while(|it| matches!(it, Parameter::Named { .. })).count();
    Signature { parameters, positional_only: positional, positional }
}

/// The wrapper function, and the `Parameters` constant that describes it.
fn wrapper(declared: &Declared) -> Result<(TokenStream, TokenStream)> {
    let function = &declared.function;
    let fail = |message: &str| syn::Error::new_spanned(&function.ident, message);
    let has_receiver = declared.role != Role::Function;

    // Each Rust parameter is the interpreter, the receiver, the raw arguments or a Python parameter.
    let (mut passed, mut inputs, mut receiver_seen) = (Vec::new(), Vec::new(), !has_receiver);
    let mut takes_raw = false;
    for input in &function.inputs {
        passed.push(match input {
            FnArg::Typed(typed) if type_name(&typed.ty) == "Vm" => quote!(vm),
            _ if !std::mem::replace(&mut receiver_seen, true) => quote!(receiver),
            FnArg::Typed(typed) if type_name(&typed.ty) == "Args" => {
                takes_raw = true;
                quote!(args)
            }
            FnArg::Typed(typed) => {
                inputs.push(typed);
                let variable = format_ident!("argument{}", inputs.len() - 1);
                quote!(#variable)
            }
            FnArg::Receiver(_) => return Err(fail("a function has no `self`")),
        });
    }
    if !receiver_seen {
        return Err(fail("a method takes its receiver first"));
    }
    let signature = match &declared.signature {
        Some(text) => Signature::parse(text, has_receiver).map_err(|message| fail(&message))?,
        None => implied_signature(&inputs),
    };
    if signature.parameters.len() != inputs.len() && !takes_raw {
        return Err(fail("the signature and the function differ in their number of parameters"));
    }

    let (mut names, mut required, mut conversions) = (Vec::new(), 0u32, Vec::new());
    let (mut has_rest, mut has_keywords) = (false, false);
    let (receivers, refusal) = (usize::from(has_receiver), quote!(return Err(native.refusal(vm, args))));
    for (position, parameter) in signature.parameters.iter().enumerate() {
        let (index, slot) = (names.len(), receivers + names.len());
        let convert = quote!(native.convert(vm, given, #index));
        let convert = if is_operator(&declared.names[0]) && index == 0 {
            quote!(match ::vm_runtime::FromValue::from_value(vm, given)? {
                Some(operand) => operand,
                None => return Ok(::vm_runtime::Value::NOT_IMPLEMENTED),
            })
        } else {
            quote!(#convert?)
        };
        let value = match parameter {
            Parameter::Rest => {
                has_rest = true;
                quote!(args.positional().get(#slot..).unwrap_or_default())
            }
            Parameter::Keywords => {
                has_keywords = true;
                quote!(args.keywords_left_by(native))
            }
            Parameter::Named { name, fallback } => {
                names.push(name);
                let is_setter = declared.role == Role::Setter;
                required |= u32::from(matches!(fallback, Fallback::Required) && !is_setter) << index;
                let (present, absent) = match fallback {
                    Fallback::Required if is_setter => {
                        (quote!(=> #convert), quote!(return Err(native.undeletable(vm))))
                    }
                    Fallback::Required => (quote!(=> #convert), refusal.clone()),
                    Fallback::Absent => (quote!(=> Some(#convert)), quote!(None)),
                    Fallback::AbsentOrNone => (quote!(if !given.is_none() => Some(#convert)), quote!(None)),
                    Fallback::Literal(literal) => (quote!(=> #convert), literal.clone()),
                };
                quote!(match bound[#slot] { Some(given) #present, _ => #absent })
            }
        };
        let variable = format_ident!("argument{position}");
        conversions.push(quote!(let #variable = #value;));
    }

    let Signature { positional_only, positional, .. } = signature;
    let text = declared.signature.as_deref().unwrap_or_default();
    let keywords = &names[positional_only..];
    let parameters = quote!(::vm_runtime::Parameters {
        keywords: &[#(#keywords),*], positional_only: #positional_only, positional: #positional,
        required: #required, has_rest: #has_rest, has_keywords: #has_keywords, text: #text,
    });
    let count = receivers + names.len();
    let binding = if takes_raw && has_receiver {
        quote!(let (receiver, args) = native.receiver(vm, args)?;)
    } else if takes_raw {
        TokenStream::new()
    } else {
        let receiver = has_receiver.then(|| {
            quote! {
                let Some(given) = bound[0] else { #refusal };
                let Some(receiver) = ::vm_runtime::FromValue::from_value(vm, given)? else { #refusal };
            }
        });
        quote! {
            let bound = native.bind::<#count>(vm, args, #receivers, &#parameters)?;
            #receiver
            #(#conversions)*
        }
    };
    let (name, target) = (wrapper_name(declared), &function.ident);
    let wrapper = quote! {
        fn #name(
            vm: &::vm_runtime::Vm, native: &::vm_runtime::Native, args: ::vm_runtime::Args,
        ) -> ::vm_runtime::Result<::vm_runtime::Value> {
            #binding
            ::vm_runtime::IntoValue::into_value(Self::#target(#(#passed),*), vm)
        }
    };
    Ok((wrapper, parameters))
}

/// Whether an operand of the wrong type means `NotImplemented`.
fn is_operator(name: &str) -> bool {
    const COMPARISONS: &str = "eq ne lt le gt ge";
    const ARITHMETIC: &str = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor";
    let Some(name) = name.strip_prefix("__").and_then(|name| name.strip_suffix("__")) else { return false };
    COMPARISONS.split(' ').any(|known| known == name)
        || ARITHMETIC.split(' ').any(|known| matches!(name.strip_suffix(known), Some("" | "r" | "i")))
}
