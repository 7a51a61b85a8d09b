//! `_xml`: the one parser behind every XML module, and ElementTree's elements.

mod parser;
mod tree;

use vm_runtime::NativeModule;

pub static MODULE: NativeModule = NativeModule {
    name: "_xml",
    doc: "The native parts of `xml.parsers.expat` and `xml.etree`.",
    functions: &[&parser::FUNCTIONS, &tree::element::FUNCTIONS, &tree::writer::FUNCTIONS],
    types: &[&parser::PARSER, &parser::EXPAT_ERROR, &tree::element::ELEMENT, &tree::builder::TREE_BUILDER],
    populate: |_, _| Ok(()),
};
