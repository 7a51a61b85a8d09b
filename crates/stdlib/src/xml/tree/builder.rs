//! `TreeBuilder`.

use std::cell::{Cell, RefCell};

use vm_runtime::{
    Args, Buf, Dict, Field, IntoValue, Payload, Ref, Result, Str, Trace, Type, Value, Vm, builtin_type,
    methods, raise,
};

use super::element::{Element, checked};
use super::from_python;

builtin_type! {
    /// Makes a tree from what a parser reports.
    TREE_BUILDER: Builder = "xml.etree.ElementTree.TreeBuilder", flags(SUBCLASSABLE), members(METHODS);
}

/// How comments or processing instructions are made, and whether they go into the tree.
#[derive(Default, Trace)]
struct Aside {
    factory: Field,
    is_kept: Cell<bool>,
}

#[derive(Default, Trace)]
pub struct Builder {
    factory: Field,
    comments: Aside,
    instructions: Aside,
    root: Field,
    open: RefCell<Buf<Value>>,
    /// The element that the `pieces` belong to, as its tail or else as its text.
    last: Field,
    is_past_last: Cell<bool>,
    pieces: RefCell<Buf<Value>>,
}

impl Payload for Builder {
    const NAME: &'static str = "xml.etree.ElementTree.TreeBuilder";
}

impl Builder {
    /// Stores the text so far, and says where the next goes.
    #[inline]
    fn move_to(&self, vm: &Vm, element: &Value, is_past: bool) -> Result<()> {
        let (last, was_past) = (self.last.replace(Some(element.clone())), self.is_past_last.replace(is_past));
        let text = match &mut *self.pieces.borrow_mut() {
            pieces if pieces.len() <= 1 => Ok(pieces.pop()),
            pieces => Err(std::mem::take(pieces)),
        };
        let text = text.or_else(|pieces| {
            vm.call_method(Str::empty().as_value(), "join", [&pieces.into_value(vm)?]).map(Some)
        })?;
        let Some((last, text)) = last.zip(text) else { return Ok(()) };
        match last.downcast_exact::<Element>() {
            Some(last) => if was_past { &last.tail } else { &last.text }.set(text),
            None => vm.set_attr(&last, &vm.intern(if was_past { "tail" } else { "text" })?, &text)?,
        }
        Ok(())
    }

    /// Makes an element the last child of the open one. False if none is open.
    #[inline]
    fn attach(&self, vm: &Vm, element: &Value) -> Result<bool> {
        let Some(parent) = self.open.borrow().last().cloned() else { return Ok(false) };
        match parent.downcast_exact::<Element>() {
            Some(parent) => parent.children.push(vm, checked(vm, element.clone())?)?,
            None => drop(vm.call_method(&parent, "append", [element])?),
        }
        Ok(true)
    }

    fn aside(&self, vm: &Vm, kind: &Aside, default: &str, args: &[Value]) -> Result<Value> {
        let factory = kind.factory.get().map_or_else(|| from_python(vm, "_element", default), Ok)?;
        let element = vm.call_with(&factory, Args::new(args))?;
        if kind.is_kept.get() && self.attach(vm, &element)? {
            self.move_to(vm, &element, true)?;
        }
        Ok(element)
    }
}

#[methods(METHODS for TREE_BUILDER)]
impl Builder {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    #[signature(
        "(self, /, element_factory=None, *, comment_factory=None, pi_factory=None, insert_comments=False, insert_pis=False)"
    )]
    fn __init__(
        &self,
        factory: Option<&Value>,
        comment_factory: Option<&Value>,
        pi_factory: Option<&Value>,
        insert_comments: bool,
        insert_pis: bool,
    ) {
        self.factory.replace(factory.cloned());
        self.comments.factory.replace(comment_factory.cloned());
        self.comments.is_kept.set(insert_comments);
        self.instructions.factory.replace(pi_factory.cloned());
        self.instructions.is_kept.set(insert_pis);
    }

    /// Adds text.
    fn data(&self, vm: &Vm, data: &Value) -> Result<()> {
        self.pieces.borrow_mut().push(vm, data.clone())
    }

    /// Opens an element.
    fn start(&self, vm: &Vm, tag: &Value, attrs: &Ref<Dict>) -> Result<Value> {
        let element = match self.factory.get() {
            Some(factory) => vm.call(&factory, [tag, attrs.as_value()])?,
            None => Element::new(vm, tag, (!attrs.is_empty()).then(|| attrs.to_value()))?.into(),
        };
        self.move_to(vm, &element, false)?;
        if !self.attach(vm, &element)? && self.root.is_empty() {
            self.root.set(element.clone());
        }
        self.open.borrow_mut().push(vm, element.clone()).map(|()| element)
    }

    /// Closes the innermost element.
    fn end(&self, vm: &Vm, _tag: &Value) -> Result<Value> {
        let Some(element) = self.open.borrow_mut().pop() else {
            raise!(vm, INDEX_ERROR, "pop from empty stack")
        };
        self.move_to(vm, &element, true).map(|()| element)
    }

    /// Makes a comment, which is added only if that was asked for.
    fn comment(&self, vm: &Vm, text: &Value) -> Result<Value> {
        self.aside(vm, &self.comments, "Comment", std::slice::from_ref(text))
    }

    /// The same for a processing instruction.
    fn pi(&self, vm: &Vm, target: &Value, text: Option<&Value>) -> Result<Value> {
        self.aside(
            vm,
            &self.instructions,
            "ProcessingInstruction",
            &[target.clone(), text.cloned().unwrap_or_default()],
        )
    }

    /// The outermost element.
    fn close(&self) -> Value {
        self.root.or_none()
    }
}
