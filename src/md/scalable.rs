//! Iterators over scalable modes, and their attributes, both of which are given by a fragment instead of a list.
//! For example, `(define_scalable_attr VM "machine_mode" "scalable_mode (BImode, GET_MODE_NUNITS (mode), 1)")`.
//!
//! Such an iterator ranges over one fixed list of modes, and its condition is tested when an instance is wanted.
//! Not here: making the instances, which `lazy` does.

use std::sync::{LazyLock, OnceLock};

use super::error::{Arguments, Checked, fault};
use super::fragment::tree::{Fragment, Type};
use super::fragment::{Compiler, Interface, Interpreter, Value, Word};
use super::iterators::IteratorValue;
use super::sexpr::Node;
use super::{Machine, once};
use crate::diagnostics::{msg, translatable};
use crate::support::mode::Mode;

const ELEMENTS: [Mode; 8] = [Mode::BI, Mode::QI, Mode::HI, Mode::SI, Mode::DI, Mode::HF, Mode::SF, Mode::DF];
/// Lane counts are the powers of two from 1 to 64.
const LANE_COUNTS: u16 = 7;
const MOST_FIELDS: u16 = 8;
pub const MODE_COUNT: u16 = MOST_FIELDS * ELEMENTS.len() as u16 * LANE_COUNTS;

/// The values of every scalable iterator.
pub static VALUES: LazyLock<Vec<IteratorValue>> =
    LazyLock::new(|| (0..MODE_COUNT).map(|index| IteratorValue::named(&mode_at(index).to_string())).collect());

pub fn mode_at(index: u16) -> Mode {
    let (shape, lanes) = (usize::from(index / LANE_COUNTS), 1 << (index % LANE_COUNTS));
    let mode = ELEMENTS[shape % ELEMENTS.len()].scalable(lanes, (shape / ELEMENTS.len()) as u32 + 1);
    mode.expect("the list has only scalable modes")
}

pub fn index_of(mode: Mode) -> Option<u16> {
    let element = ELEMENTS.iter().position(|&it| it == mode.element())? as u16;
    let (lanes, fields) = (mode.lanes().ilog2() as u16, mode.fields() as u16);
    (mode.is_scalable() && lanes < LANE_COUNTS && fields <= MOST_FIELDS)
        .then(|| ((fields - 1) * ELEMENTS.len() as u16 + element) * LANE_COUNTS + lanes)
}

/// A fragment whose only input is `mode`.
pub struct ModeFunction {
    result: Type,
    definition: Node,
    compiled: OnceLock<Fragment>,
}

impl ModeFunction {
    pub fn new(result: Type, definition: &Node) -> Self {
        Self { result, definition: definition.clone(), compiled: OnceLock::new() }
    }
}

impl Machine {
    /// `(define_scalable_attr NAME "type" "expression")`
    pub(super) fn define_scalable_attribute(&mut self, form: &mut Arguments) -> Checked<()> {
        let (name, of) =
            (form.name(translatable!("the attribute's name"))?, self.plain_text(form.text(translatable!("a type"))?)?);
        let result = Compiler::new(self, &of, Interface::pure(&[], Type::Void))?.only_type()?;
        if !matches!(result, Type::Mode | Type::String | Type::Integer(_)) {
            return Err(fault(of.location(0), msg!("an attribute is a mode, an integer or a string")));
        }
        let function = ModeFunction::new(result, form.text(translatable!("a value"))?);
        self.iterators.scalable_attributes.insert(name.into(), function);
        Ok(())
    }

    fn compiled_mode_function<'a>(&self, function: &'a ModeFunction) -> Checked<&'a Fragment> {
        once(&function.compiled, || self.compile(&function.definition, &[("mode", Type::Mode)], function.result))
    }

    pub(super) fn holds_for_mode(&self, condition: &ModeFunction, mode: Mode) -> Checked<bool> {
        Ok(Interpreter::detached(self).call(self.compiled_mode_function(condition)?, &[mode.word()]) != 0)
    }

    /// The text of a scalable attribute. A mode is in lower case if the attribute's name is.
    pub(super) fn scalable_attribute(&self, name: &str, mode: Mode) -> Option<String> {
        let function = self.iterators.scalable_attributes.get(name)?;
        let mut interpreter = Interpreter::detached(self);
        let value = interpreter.call(self.or_raise(self.compiled_mode_function(function)), &[mode.word()]);
        Some(match function.result {
            Type::String => String::decode(value, &interpreter.strings).unwrap_or_default(),
            Type::Mode if name.contains(char::is_uppercase) => Mode::from_bits(value as u32).to_string(),
            Type::Mode => Mode::from_bits(value as u32).to_string().to_ascii_lowercase(),
            _ => value.to_string(),
        })
    }
}
