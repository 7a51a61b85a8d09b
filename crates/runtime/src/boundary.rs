//! What safe code must not be able to do. Each test that must fail has a twin that differs only in the misuse, which
//! shows that it fails for no other reason.

macro_rules! refused {
    ($($(#[$doc:meta])* $name:ident: $before:literal [$good:literal | $bad:literal] $after:literal;)*) => {$(
        $(#[$doc])*
        #[doc = concat!("```\nuse vm_runtime::*;\n", $before, $good, $after, "\n```")]
        #[doc = concat!("```compile_fail\nuse vm_runtime::*;\n", $before, $bad, $after, "\n```")]
        struct $name;
    )*};
}

refused! {
    /// The collector trusts what it is shown.
    TracingByHand: "struct Holder(Value);\n" ["unsafe " | ""] "impl Trace for Holder {}";
    /// A cycle through a hidden object would never be collected.
    HidingAnObject: "#[derive(Trace)] struct Holder(#[untraced] Box<[" ["u8" | "Value"] "]>);";
    /// Each owner would show the collector the same reference.
    SharingAnObject: "const _: bool = <std::rc::Rc<" ["Buf<u8>" | "Buf<Value>"] "> as Trace>::HOLDS_VALUES;";
    /// The loop would take it for a list.
    ClaimingAKind: "#[derive(Trace)] struct Fake;\nimpl Payload for Fake { const NAME: &'static str = \"fake\"; "
        ["" | "const TAG: Tag<Self> = <List as Payload>::TAG;"] " }";
    /// Its instances would be freed as lists.
    BorrowingATypeObject: "static OBJECT: Static<Type> = types::containers::list::LIST.type_object();\nlet _ = "
        ["unsafe " | ""] "{ Builtin::new::<Dict>(&OBJECT, \"fake\", \"\") };";
    /// Its maker must promise that no handle outlives it.
    MakingAnInterpreter: "fn make(config: Config) -> Result<OwnedVm> { " ["unsafe " | ""] "{ OwnedVm::new(config) } }";
    /// A script could close a descriptor that safe code owns.
    ClaimingTheProcess: "let _ = " ["unsafe " | ""] "{ host::ProcessClaim::new() };";
    /// Reference counts are not atomic.
    SendingAHandle: "fn send(_: impl Send) {}\nsend(" ["1" | "Value::NONE"] ");";
}
