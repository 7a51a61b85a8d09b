//! Iterating over a tree, which may change meanwhile. Depth costs no recursion.

use std::cell::RefCell;

use vm_runtime::{Buf, Field, Next, Payload, Ref, Result, Str, Trace, Value, Vm, builtin_type, methods};

use super::element::Element;

builtin_type! {
    WALK: Walk = "_xml._element_iterator", members(METHODS);
}

#[derive(Clone, Copy, PartialEq, Trace)]
pub enum Goal {
    Children,
    Elements,
    Text,
}

#[derive(Trace)]
pub struct Walk {
    goal: Goal,
    tag: Option<Value>,
    /// The root, until it has been entered.
    root: Field,
    /// Each element that has been entered, and the position of its next child.
    path: RefCell<Buf<(Ref<Element>, usize)>>,
}

impl Payload for Walk {
    const NAME: &'static str = "_xml._element_iterator";
}

impl Element {
    /// The next child from `index` on that has the tag, if one is given.
    #[inline]
    pub fn next_child(&self, vm: &Vm, index: &mut usize, tag: Option<&Value>) -> Result<Option<Ref<Self>>> {
        while let Some(child) = self.child(*index) {
            *index += 1;
            vm.charge(1)?;
            if tag.map_or(Ok(true), |tag| child.has_tag(vm, tag))? {
                return Ok(Some(child));
            }
        }
        Ok(None)
    }
}

impl Walk {
    pub fn over(vm: &Vm, root: &Ref<Element>, goal: Goal, tag: Option<&Value>) -> Result<Ref<Self>> {
        vm.alloc(
            &WALK,
            Self { goal, tag: tag.cloned(), root: Field::new(root.clone()), path: RefCell::default() },
        )
    }

    /// The next element to be entered, with true, or to be left, with false. The root is never left.
    fn advance(&self, vm: &Vm) -> Result<Option<(Ref<Element>, bool)>> {
        let mut path = self.path.borrow_mut();
        let entered = match (self.root.take().and_then(|root| root.into_ref().ok()), path.last_mut()) {
            (Some(root), _) => Some(root),
            (None, Some((parent, index))) => parent.child(*index).inspect(|_| *index += 1),
            (None, None) => None,
        };
        match entered {
            Some(element) if self.goal == Goal::Children && !path.is_empty() => Ok(Some((element, true))),
            Some(element) => path.push(vm, (element.clone(), 0)).map(|()| Some((element, true))),
            None => Ok(path.pop().filter(|_| !path.is_empty()).map(|(element, _)| (element, false))),
        }
    }
}

#[methods(METHODS for WALK)]
impl Walk {
    fn __iter__(this: &Value) -> Value {
        this.clone()
    }

    fn __next__(&self, vm: &Vm) -> Result<Next> {
        if self.goal == Goal::Children && !self.root.is_empty() {
            self.advance(vm)?;
        }
        while let Some((element, is_entered)) = self.advance(vm)? {
            vm.charge(1)?;
            if self.goal == Goal::Text {
                let is_markup =
                    element.tag.get().is_some_and(|tag| !tag.is_none() && tag.downcast::<Str>().is_none());
                let text =
                    if is_entered { element.text.get().filter(|_| !is_markup) } else { element.tail.get() };
                if text.as_ref().map_or(Ok(false), |text| vm.truth(text))? {
                    return Ok(Next(text));
                }
            } else if is_entered && self.tag.as_ref().map_or(Ok(true), |tag| element.has_tag(vm, tag))? {
                return Ok(Next(Some(element.into())));
            }
        }
        Ok(Next(None))
    }
}
