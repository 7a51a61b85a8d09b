//! `Element` and `SubElement`.

use vm_runtime::report::warn;
use vm_runtime::types::containers::sequence::Subscript;
use vm_runtime::types::containers::slice::position;
use vm_runtime::{
    Args, Buf, Dict, Field, IntoValue, Keywords, List, Payload, Ref, Result, Str, Trace, Type, Value, Vm,
    builtin_type, error, exceptions, format_str, methods, raise,
};

use super::walk::{Goal, Walk};

builtin_type! {
    /// A tag with attributes and children. `text` comes before the first child, and `tail` after it all.
    ELEMENT: Element = "xml.etree.ElementTree.Element", flags(SUBCLASSABLE, DICT, WEAKREF), members(METHODS);
}

#[derive(Default, Trace)]
pub struct Element {
    pub tag: Field,
    pub text: Field,
    pub tail: Field,
    /// Empty until it is needed.
    pub attributes: Field,
    /// Each is an `Element`.
    pub children: List,
}

impl Payload for Element {
    const NAME: &'static str = "xml.etree.ElementTree.Element";
}

pub fn checked(vm: &Vm, child: Value) -> Result<Value> {
    match child.downcast::<Element>() {
        Some(_) => Ok(child),
        None => raise!(vm, TYPE_ERROR, "expected an Element, not {}", child.type_name()),
    }
}

fn all_checked(vm: &Vm, children: &Value) -> Result<Buf<Value>> {
    Buf::try_collect(vm, vm.iterate(children)?.map(|child| checked(vm, child?)))
}

/// A new dict of the attributes that a constructor was given, unless there are none.
fn gathered(vm: &Vm, given: Option<&Ref<Dict>>, keywords: Keywords) -> Result<Option<Value>> {
    let named = keywords.iter().find(|(name, _)| given.is_none() && name.text() == "attrib").map(|it| it.1);
    let given = match named.map(|named| (named, named.downcast::<Dict>())) {
        Some((named, None)) => raise!(vm, TYPE_ERROR, "attrib must be dict, not {}", named.type_name()),
        found => found.and_then(|found| found.1).or(given).filter(|given| !given.is_empty()),
    };
    let mut extra = keywords.iter().filter(|(name, _)| named.is_none() || name.text() != "attrib").peekable();
    if given.is_none() && extra.peek().is_none() {
        return Ok(None);
    }
    let all = given.map_or_else(|| Dict::new(vm), |given| given.copy(vm))?;
    extra.try_for_each(|(name, value)| all.set(vm, name.as_value(), value.clone()))?;
    Ok(Some(all.into()))
}

/// Whether a path is only a tag.
fn is_tag(path: &Value, namespaces: Option<&Value>) -> bool {
    let Some(path) = path.downcast::<Str>().filter(|_| namespaces.is_none()).map(|path| path.as_bytes())
    else {
        return false;
    };
    let local = match path {
        [b'{', b'}' | b'*', ..] => return false,
        [b'{', ..] => path.iter().position(|&byte| byte == b'}').map_or(&[][..], |end| &path[end + 1..]),
        _ => path,
    };
    !local.is_empty() && !local.iter().any(|byte| matches!(byte, b'/' | b'*' | b'[' | b'@' | b'.'))
}

impl Element {
    pub fn new(vm: &Vm, tag: &Value, attributes: Option<Value>) -> Result<Ref<Self>> {
        vm.alloc(
            &ELEMENT,
            Self { tag: Field::new(tag.clone()), attributes: attributes.into(), ..Self::default() },
        )
    }

    pub fn child(&self, index: usize) -> Option<Ref<Self>> {
        self.children.get(index)?.into_ref().ok()
    }

    #[inline]
    pub fn has_tag(&self, vm: &Vm, tag: &Value) -> Result<bool> {
        vm.equal(&self.tag.or_none(), tag)
    }

    fn copy_with(&self, vm: &Vm, mut copy: impl FnMut(Value) -> Result<Value>) -> Result<Ref<Self>> {
        let twin = vm.alloc(&ELEMENT, Self::default())?;
        for (to, from) in [&twin.tag, &twin.text, &twin.tail, &twin.attributes].into_iter().zip([
            &self.tag,
            &self.text,
            &self.tail,
            &self.attributes,
        ]) {
            to.replace(from.get().map(&mut copy).transpose()?);
        }
        for child in (0..).map_while(|index| self.children.get(index)) {
            vm.charge(1)?;
            twin.children.push(vm, checked(vm, copy(child)?)?)?;
        }
        Ok(twin)
    }
}

#[methods(METHODS for ELEMENT)]
impl Element {
    fn __new__(class: &Ref<Type>, vm: &Vm, _: Args) -> Result<Ref<Self>> {
        vm.alloc_instance(class, Self::default())
    }

    #[signature("(self, tag, attrib=..., /, **extra)")]
    fn __init__(&self, vm: &Vm, tag: &Value, attrib: Option<&Ref<Dict>>, extra: Keywords) -> Result<()> {
        self.attributes.replace(gathered(vm, attrib, extra)?);
        self.tag.set(tag.clone());
        self.text.take();
        self.tail.take();
        Ok(())
    }

    #[getter]
    fn tag(&self) -> Value {
        self.tag.or_none()
    }

    #[setter]
    fn set_tag(&self, tag: &Value) {
        self.tag.set(tag.clone());
    }

    #[getter]
    fn text(&self) -> Value {
        self.text.or_none()
    }

    #[setter]
    fn set_text(&self, text: &Value) {
        self.text.set(text.clone());
    }

    #[getter]
    fn tail(&self) -> Value {
        self.tail.or_none()
    }

    #[setter]
    fn set_tail(&self, tail: &Value) {
        self.tail.set(tail.clone());
    }

    #[getter]
    fn attrib(&self, vm: &Vm) -> Result<Ref<Dict>> {
        self.attributes
            .get_as()
            .map_or_else(|| Dict::new(vm).inspect(|made| self.attributes.set(made.clone())), Ok)
    }

    #[setter]
    fn set_attrib(&self, vm: &Vm, attributes: &Value) -> Result<()> {
        if attributes.downcast::<Dict>().is_none() {
            raise!(vm, TYPE_ERROR, "attrib must be dict, not {}", attributes.type_name());
        }
        self.attributes.set(attributes.clone());
        Ok(())
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Str>> {
        let Some(_guard) = vm.begin_repr(this.as_value()) else {
            raise!(vm, RUNTIME_ERROR, "reentrant call inside {}.__repr__", this.as_value().type_name());
        };
        format_str!(vm, "<Element {} at {:#x}>", vm.repr(&this.tag.or_none())?, vm.id(this.as_value()))
    }

    /// Another element, which is not a child of this one.
    fn makeelement(&self, vm: &Vm, tag: &Value, attrib: &Ref<Dict>) -> Result<Ref<Self>> {
        Self::new(vm, tag, Some(attrib.copy(vm)?.into()))
    }

    fn __copy__(&self, vm: &Vm) -> Result<Ref<Self>> {
        self.attrib(vm).and_then(|_| self.copy_with(vm, Ok))
    }

    fn __deepcopy__(&self, vm: &Vm, memo: &Ref<Dict>) -> Result<Ref<Self>> {
        vm.check_stack(" while copying an element")?;
        let is_text = |value: &Value| value.is_none() || value.downcast_exact::<Str>().is_some();
        self.copy_with(vm, |part| {
            // What only this element and this call hold cannot be met again, and so needs no place in the memo.
            let is_unshared = part.reference_count() == Some(2);
            match (part.downcast_exact::<Self>(), part.downcast_exact::<Dict>()) {
                _ if is_text(&part) => Ok(part),
                (Some(child), _) if is_unshared => child.__deepcopy__(vm, memo).into_value(vm),
                (_, Some(dict)) if is_unshared && dict.items().all(|it| is_text(&it.0) && is_text(&it.1)) => {
                    dict.copy(vm).into_value(vm)
                }
                _ => vm.call_method(&vm.import("copy")?, "deepcopy", [&part, memo.as_value()]),
            }
        })
    }

    fn __getstate__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Dict>> {
        let state =
            this.as_value().attributes_as_dict(vm)?.map_or_else(|| Dict::new(vm), |own| own.copy(vm))?;
        state.set_str(vm, "tag", this.tag.get())?;
        state.set_str(vm, "_children", List::from_slice(vm, &this.children.items.borrow()))?;
        state.set_str(vm, "attrib", this.attrib(vm))?;
        state.set_str(vm, "text", this.text.get())?;
        state.set_str(vm, "tail", this.tail.get()).map(|()| state)
    }

    fn __setstate__(this: &Ref<Self>, vm: &Vm, state: &Ref<Dict>) -> Result<()> {
        state.copy(vm)?.items().try_for_each(|(name, value)| match name.downcast::<Str>() {
            Some(name) if name.text() == "_children" => {
                all_checked(vm, &value).map(|all| drop(this.children.items.replace(all)))
            }
            Some(name) => vm.set_attr(this.as_value(), &vm.intern_str(name)?, &value),
            None => raise!(vm, TYPE_ERROR, "keywords must be strings"),
        })
    }

    fn __len__(&self) -> usize {
        self.children.len()
    }

    fn __bool__(&self, vm: &Vm) -> Result<bool> {
        let advice = "Testing an element's truth value will always return True in future versions.  \
            Use specific 'len(elem)' or 'elem is not None' test instead.";
        warn(vm, &exceptions::DEPRECATION_WARNING, advice).map(|()| !self.children.is_empty())
    }

    fn __iter__(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Walk>> {
        Walk::over(vm, this, Goal::Children, None)
    }

    fn __getitem__(&self, vm: &Vm, key: &Value) -> Result<Value> {
        match Subscript::new(vm, key, "element")? {
            Subscript::Index(index) => position(index, self.children.len())
                .and_then(|position| self.children.get(position))
                .ok_or_else(|| error!(vm, INDEX_ERROR, "child index out of range")),
            Subscript::Slice(bounds) => self.children.get_slice(vm, bounds).map(Into::into),
        }
    }

    fn __setitem__(&self, vm: &Vm, key: &Value, value: &Value) -> Result<()> {
        match Subscript::new(vm, key, "element")? {
            Subscript::Index(index) => {
                let child = checked(vm, value.clone())?;
                self.existing(vm, index).map(|position| self.children.items.borrow_mut()[position] = child)
            }
            Subscript::Slice(bounds) => {
                self.children.set_slice(vm, bounds, &all_checked(vm, value).into_value(vm)?)
            }
        }
    }

    fn __delitem__(&self, vm: &Vm, key: &Value) -> Result<()> {
        match Subscript::new(vm, key, "element")? {
            Subscript::Index(index) => self.remove_at(vm, self.existing(vm, index)?),
            Subscript::Slice(bounds) => self.children.delete_slice(vm, bounds),
        }
    }

    /// Adds a child at the end.
    fn append(&self, vm: &Vm, subelement: &Ref<Self>) -> Result<()> {
        self.children.push(vm, subelement.to_value())
    }

    /// Adds several.
    fn extend(&self, vm: &Vm, elements: &Value) -> Result<()> {
        all_checked(vm, elements)?.into_iter().try_for_each(|child| self.children.push(vm, child))
    }

    /// Adds a child at a place.
    fn insert(&self, vm: &Vm, index: i64, subelement: &Ref<Self>) -> Result<()> {
        self.children.insert_at(vm, index, subelement.to_value())
    }

    /// Removes a child.
    fn remove(&self, vm: &Vm, subelement: &Ref<Self>) -> Result<()> {
        for (index, child) in (0..).map_while(|index| self.children.get(index)).enumerate() {
            vm.charge(1)?;
            let may_equal = !child.is_exactly(&ELEMENT) || !subelement.as_value().is_exactly(&ELEMENT);
            if child.is(subelement.as_value()) || may_equal && vm.equal(&child, subelement.as_value())? {
                return self.remove_at(vm, index);
            }
        }
        raise!(vm, VALUE_ERROR, "Element.remove(x): element not found")
    }

    /// Removes all but the tag.
    fn clear(&self) {
        self.children.clear();
        [&self.attributes, &self.text, &self.tail].into_iter().for_each(|field| drop(field.take()));
    }

    /// An attribute's value.
    #[signature("(self, /, key, default=None)")]
    fn get(&self, vm: &Vm, key: &Value, default: Option<&Value>) -> Result<Option<Value>> {
        let found = self.attributes.get_as::<Dict>().map(|all| all.get(vm, key)).transpose()?;
        Ok(found.flatten().or_else(|| default.cloned()))
    }

    /// Sets an attribute.
    fn set(&self, vm: &Vm, key: &Value, value: &Value) -> Result<()> {
        self.attrib(vm)?.set(vm, key, value.clone())
    }

    /// The names of the attributes.
    fn keys(&self, vm: &Vm) -> Result<Buf<Value>> {
        self.attributes.get().map_or(Ok(Buf::new()), |all| vm.collect(&all))
    }

    /// The names and values of the attributes.
    fn items(&self, vm: &Vm) -> Result<Buf<Value>> {
        let all = self.attributes.get_as::<Dict>();
        Buf::try_collect(
            vm,
            all.iter()
                .flat_map(|all| all.items())
                .map(|pair| vm.charge(1).and_then(|()| pair.into_value(vm))),
        )
    }

    /// This element and those inside it, if they have the tag or none is given.
    #[signature("(self, /, tag=None)")]
    fn iter(this: &Ref<Self>, vm: &Vm, tag: Option<&Value>) -> Result<Ref<Walk>> {
        Walk::over(
            vm,
            this,
            Goal::Elements,
            tag.filter(|tag| tag.downcast::<Str>().is_none_or(|tag| tag.text() != "*")),
        )
    }

    /// Each piece of text inside this element.
    fn itertext(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Walk>> {
        Walk::over(vm, this, Goal::Text, None)
    }

    /// The elements that a path leads to.
    #[signature("(self, /, path, namespaces=None)")]
    fn iterfind(this: &Ref<Self>, vm: &Vm, path: &Value, namespaces: Option<&Value>) -> Result<Value> {
        if is_tag(path, namespaces) {
            return Walk::over(vm, this, Goal::Children, Some(path)).into_value(vm);
        }
        let search = vm.attr(&vm.import("xml.etree.ElementPath")?, "iterfind")?;
        vm.call(&search, [this.as_value(), path, namespaces.unwrap_or(&Value::NONE)])
    }

    /// A list of them.
    #[signature("(self, /, path, namespaces=None)")]
    fn findall(this: &Ref<Self>, vm: &Vm, path: &Value, namespaces: Option<&Value>) -> Result<Buf<Value>> {
        vm.collect(&Self::iterfind(this, vm, path, namespaces)?)
    }

    /// The first of them, or None.
    #[signature("(self, /, path, namespaces=None)")]
    fn find(this: &Ref<Self>, vm: &Vm, path: &Value, namespaces: Option<&Value>) -> Result<Option<Value>> {
        if is_tag(path, namespaces) {
            return Ok(this.next_child(vm, &mut 0, Some(path))?.map(Into::into));
        }
        vm.next(&Self::iterfind(this, vm, path, namespaces)?)
    }

    /// The text of the first.
    #[signature("(self, /, path, default=None, namespaces=None)")]
    fn findtext(
        this: &Ref<Self>,
        vm: &Vm,
        path: &Value,
        default: Option<&Value>,
        namespaces: Option<&Value>,
    ) -> Result<Option<Value>> {
        let Some(found) = Self::find(this, vm, path, namespaces)? else { return Ok(default.cloned()) };
        let text = found.downcast::<Self>().map(|found| found.text.or_none());
        Ok(text.filter(|text| !text.is_none()).or_else(|| Some(Str::empty().into())))
    }
}

impl Element {
    fn existing(&self, vm: &Vm, index: i64) -> Result<usize> {
        position(index, self.children.len())
            .ok_or_else(|| error!(vm, INDEX_ERROR, "child assignment index out of range"))
    }

    fn remove_at(&self, vm: &Vm, position: usize) -> Result<()> {
        vm.charge_bytes(self.children.len().saturating_sub(position) * size_of::<Value>())?;
        self.children.items.borrow_mut().remove(position);
        Ok(())
    }
}

struct Functions;

#[methods(FUNCTIONS for "xml.etree.ElementTree")]
#[allow(non_snake_case)]
impl Functions {
    /// Makes an element the last child of another.
    #[signature("(parent, tag, attrib=..., /, **extra)")]
    fn SubElement(
        vm: &Vm,
        parent: &Element,
        tag: &Value,
        attrib: Option<&Ref<Dict>>,
        extra: Keywords,
    ) -> Result<Ref<Element>> {
        let child = Element::new(vm, tag, gathered(vm, attrib, extra)?)?;
        parent.children.push(vm, child.to_value()).map(|()| child)
    }
}
