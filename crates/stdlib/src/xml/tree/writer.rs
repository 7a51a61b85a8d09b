//! A tree as XML or HTML. Anything with the attributes of an element will do for one.

use vm_runtime::{
    Buf, Dict, IntoValue, Ref, Result, Str, StrBuilder, Text, Value, Vm, format_str, methods, raise,
};

use super::element::Element;
use super::from_python;

/// Which characters are escaped.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    Verbatim,
    Text,
    Attribute,
    HtmlAttribute,
}

fn text_of<'a>(vm: &Vm, value: &'a Value) -> Result<&'a Ref<Str>> {
    match value.downcast::<Str>() {
        Some(text) => Ok(text),
        None => {
            raise!(vm, TYPE_ERROR, "cannot serialize {} (type {})", vm.repr(value)?, value.class().name(vm)?)
        }
    }
}

fn escape(vm: &Vm, out: &mut StrBuilder, value: &Value, context: Context) -> Result<()> {
    let (bytes, mut copied) = (text_of(vm, value)?.as_bytes(), 0);
    vm.charge(bytes.len() / 16)?;
    for (at, byte) in bytes.iter().enumerate().filter(|_| context != Context::Verbatim) {
        let reference = match (byte, context) {
            (b'?'.., _) => continue,
            (b'&', _) => "&amp;",
            (b'>', _) => "&gt;",
            (b'<', Context::Text | Context::Attribute) => "&lt;",
            (b'"', Context::Attribute | Context::HtmlAttribute) => "&quot;",
            (b'\r', Context::Attribute) => "&#13;",
            (b'\n', Context::Attribute) => "&#10;",
            (b'\t', Context::Attribute) => "&#09;",
            _ => continue,
        };
        out.push(Text::from_bytes(&bytes[copied..at]))?;
        out.push(reference)?;
        copied = at + 1;
    }
    out.push(Text::from_bytes(&bytes[copied..]))
}

/// An element whose start has been written.
struct Open {
    element: Value,
    /// A list, for something that is not exactly an `Element`.
    children: Option<Value>,
    next: usize,
    end_tag: Option<Ref<Str>>,
}

struct Writer<'vm> {
    vm: &'vm Vm,
    out: StrBuilder<'vm>,
    is_html: bool,
    shortens: bool,
    has_default_namespace: bool,
    /// How each name is spelled, and the prefix of each namespace that has been met.
    spellings: Ref<Dict>,
    prefixes: Ref<Dict>,
    /// Where the root's name ends, which is where the namespaces are declared.
    root_name_end: Option<usize>,
    comment: Value,
    instruction: Value,
    qname: Value,
}

impl Writer<'_> {
    fn spell(&self, name: &Value) -> Result<Ref<Str>> {
        let vm = self.vm;
        if name.downcast::<Str>().is_none() && vm.is_instance(name, &self.qname)? {
            return self.spell(text_of(vm, &vm.attr(name, "text")?)?.as_value());
        }
        let text = text_of(vm, name)?;
        let Some(inside) = text.as_bytes().strip_prefix(b"{") else {
            if self.has_default_namespace {
                raise!(vm, VALUE_ERROR, "cannot use non-qualified names with default_namespace option");
            }
            return Ok(text.clone());
        };
        if let Some(known) = self.spellings.get(vm, name)? {
            return text_of(vm, &known).cloned();
        }
        let Some(end) = inside.iter().rposition(|&byte| byte == b'}') else {
            raise!(vm, VALUE_ERROR, "the name {} has no closing brace", vm.repr(name)?);
        };
        let prefix = self.prefix(&Text::from_bytes(&inside[..end]).into_value(vm)?)?;
        let mut spelled = StrBuilder::new(vm);
        spelled.push(&prefix)?;
        spelled.push(if prefix.char_count() == 0 { "" } else { ":" })?;
        spelled.push(Text::from_bytes(&inside[end + 1..]))?;
        let spelled = spelled.finish()?;
        self.spellings.set(vm, name, spelled.to_value()).map(|()| spelled)
    }

    fn prefix(&self, uri: &Value) -> Result<Ref<Str>> {
        let vm = self.vm;
        let known = match self.prefixes.get(vm, uri)? {
            None => vm.try_get_item(&from_python(vm, "_writer", "prefixes")?, uri)?,
            known => known,
        };
        let prefix =
            known.map_or_else(|| format_str!(vm, "ns{}", self.prefixes.len()), |known| vm.str(&known))?;
        if prefix.text() != "xml" {
            self.prefixes.set(vm, uri, prefix.to_value())?;
        }
        Ok(prefix)
    }

    fn text(&mut self, text: &Value, context: Context) -> Result<()> {
        if self.vm.truth(text)? { escape(self.vm, &mut self.out, text, context) } else { Ok(()) }
    }

    fn attribute(&mut self, name: &Value, value: &Value) -> Result<()> {
        let name = self.spell(name)?;
        [" ".into(), name.text(), "=\"".into()].into_iter().try_for_each(|part| self.out.push(part))?;
        if value.downcast::<Str>().is_none() && self.vm.is_instance(value, &self.qname)? {
            self.out.push(&self.spell(value)?)?;
        } else {
            escape(
                self.vm,
                &mut self.out,
                value,
                if self.is_html { Context::HtmlAttribute } else { Context::Attribute },
            )?;
        }
        self.out.push("\"")
    }

    fn attributes(&mut self, element: &Value) -> Result<()> {
        let vm = self.vm;
        let all = match element.downcast_exact::<Element>() {
            Some(element) => element.attributes.get_as::<Dict>(),
            None => {
                let all = Dict::new(vm)?;
                all.update(vm, &vm.call_method(element, "items", [])?).map(|()| Some(all))?
            }
        };
        all.iter()
            .flat_map(|all| all.items())
            .try_for_each(|(name, value)| vm.charge(1).and_then(|()| self.attribute(&name, &value)))
    }

    fn start(&mut self, element: Value) -> Result<Open> {
        let vm = self.vm;
        let (tag, text, children, count) = match element.downcast_exact::<Element>() {
            Some(exact) => (exact.tag.or_none(), exact.text.or_none(), None, exact.children.len()),
            None => {
                let (tag, text, children) =
                    (vm.attr(&element, "tag")?, vm.attr(&element, "text")?, vm.collect(&element)?);
                let count = children.len();
                (tag, text, Some(children.into_value(vm)?), count)
            }
        };
        let mut open = Open { element, children, next: 0, end_tag: None };
        if tag.is_none() {
            return self.text(&text, Context::Text).map(|()| open);
        } else if tag.is(&self.comment) || tag.is(&self.instruction) {
            let (opening, closing) = if tag.is(&self.comment) { ("<!--", "-->") } else { ("<?", "?>") };
            self.out.push(opening)?;
            self.text(
                vm.str(&text)?.as_value(),
                if self.is_html { Context::Text } else { Context::Verbatim },
            )?;
            return self.out.push(closing).map(|()| Open { next: usize::MAX, ..open });
        }
        let name = self.spell(&tag)?;
        self.out.push("<")?;
        self.out.push(&name)?;
        self.root_name_end.get_or_insert(self.out.text().as_bytes().len());
        self.attributes(&open.element)?;
        if self.shortens && !self.is_html && count == 0 && !vm.truth(&text)? {
            return self.out.push(" />").map(|()| open);
        }
        let lower = self.is_html.then(|| vm.call_method(name.as_value(), "lower", [])).transpose()?;
        let is_verbatim = self.is_html
            && [&b"script"[..], b"style"].iter().any(|it| it.eq_ignore_ascii_case(name.as_bytes()));
        let is_void = lower
            .map_or(Ok(false), |lower| vm.contains(&from_python(vm, "_writer", "HTML_EMPTY")?, &lower))?;
        self.out.push(">")?;
        open.end_tag = (!is_void).then_some(name);
        self.text(&text, if is_verbatim { Context::Verbatim } else { Context::Text }).map(|()| open)
    }

    fn tree(&mut self, root: &Value) -> Result<()> {
        let (vm, mut path) = (self.vm, Buf::new());
        path.push(vm, self.start(root.clone())?)?;
        while let Some(open) = path.last_mut() {
            vm.charge(2)?;
            let exact = open.element.downcast_exact::<Element>();
            let child = exact.map_or_else(
                || open.children.as_ref()?.sequence_item(open.next),
                |it| it.children.get(open.next),
            );
            if let Some(child) = child {
                open.next += 1;
                if path.len() > MAX_DEPTH {
                    raise!(vm, RECURSION_ERROR, "maximum recursion depth exceeded while writing an element");
                }
                path.push(vm, self.start(child)?)?;
                continue;
            } else if let Some(name) = &open.end_tag {
                ["</".into(), name.text(), ">".into()]
                    .into_iter()
                    .try_for_each(|part| self.out.push(part))?;
            }
            self.text(
                &exact.map_or_else(|| vm.attr(&open.element, "tail"), |it| Ok(it.tail.or_none()))?,
                Context::Text,
            )?;
            path.pop();
        }
        Ok(())
    }
}

/// This is for an element that contains itself.
const MAX_DEPTH: usize = 1_000_000;

struct Functions;

#[methods(FUNCTIONS for "_xml")]
impl Functions {
    /// The text of a tree, cut in two where its namespaces are to be declared. They are added to `prefixes`.
    fn write_tree(
        vm: &Vm,
        root: &Value,
        is_html: bool,
        shortens: bool,
        prefixes: &Ref<Dict>,
    ) -> Result<Value> {
        let [comment, instruction, qname] =
            ["Comment", "ProcessingInstruction", "QName"].map(|it| from_python(vm, "_element", it));
        let mut writer = Writer {
            vm,
            out: StrBuilder::new(vm),
            is_html,
            shortens,
            has_default_namespace: !prefixes.is_empty(),
            spellings: Dict::new(vm)?,
            prefixes: prefixes.clone(),
            root_name_end: None,
            comment: comment?,
            instruction: instruction?,
            qname: qname?,
        };
        writer.tree(root)?;
        let (head, rest) = writer.out.text().as_bytes().split_at(writer.root_name_end.unwrap_or(0));
        (Text::from_bytes(head), Text::from_bytes(rest)).into_value(vm)
    }

    /// Text as it stands in content (1), in an attribute (2), or in an attribute of HTML (3).
    fn escaped(vm: &Vm, context: i64, text: &Value) -> Result<Ref<Str>> {
        let (contexts, mut out) =
            ([Context::Text, Context::Attribute, Context::HtmlAttribute], StrBuilder::new(vm));
        escape(vm, &mut out, text, contexts[context.clamp(1, 3) as usize - 1])?;
        out.finish()
    }
}
