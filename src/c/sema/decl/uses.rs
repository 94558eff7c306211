//! Uses of what has been declared: records them, and reports those of something deprecated or unavailable.

use hashbrown::HashMap;

use crate::c::sema::Checker;
use crate::c::token::Symbol;
use crate::c::tree::{Attributes, DeclFlags, DeclId, Linkage};
use crate::c::types::{FieldId, Type};
use crate::diagnostics::{Diagnostic, Warning, msg};
use crate::support::source::Location;

/// The attributes of tagged types and members, for those that have one that a use must heed.
#[derive(Default)]
pub struct Notes {
    pub tags: HashMap<Type, Attributes>,
    pub fields: HashMap<FieldId, Attributes>,
}

impl Checker<'_> {
    /// Records that an identifier was used, and heeds its attributes.
    pub fn note_use(&mut self, decl: DeclId, location: Location) {
        self.tree[decl].flags |=
            if self.unevaluated { DeclFlags::USED } else { DeclFlags::USED | DeclFlags::EVALUATED };
        let data = &self.tree[decl];
        if data.attributes.concerns_uses() {
            self.heed(&data.attributes.clone(), (data.name, data.location), location);
        }
        let data = &self.tree[decl];
        if data.linkage == Linkage::Internal && !self.unevaluated && !data.flags.contains(DeclFlags::CONSTEXPR) {
            self.inline_fault(location, |checker, function| {
                msg!(
                    "'{0}' is static but used in inline function '{1}' which is not static",
                    checker.name_of(decl),
                    function
                )
            });
        }
    }

    pub fn note_member_use(&mut self, field: FieldId, location: Location) {
        if let Some(attributes) = self.notes.fields.get(&field).cloned() {
            self.heed(&attributes, (self.types()[field].name, self.types()[field].location), location);
        }
    }

    /// Reports the use of something that is deprecated or unavailable.
    pub(super) fn heed(
        &mut self,
        attributes: &Attributes,
        (name, declared): (Option<Symbol>, Location),
        location: Location,
    ) {
        let reason =
            |text: Symbol| if text == Symbol::EMPTY { String::new() } else { format!(": {}", self.text(text)) };
        let diagnostic = match (attributes.unavailable, attributes.deprecated) {
            (Some(text), _) => {
                Diagnostic::error(location, msg!("'{0}' is unavailable{1}", self.text(name), reason(text)))
            }
            (_, Some(text)) => Diagnostic::warning(
                Warning::DeprecatedDeclarations,
                location,
                msg!("'{0}' is deprecated{1}", self.text(name), reason(text)),
            ),
            _ => return,
        };
        self.diagnostics.report(diagnostic.with_note(declared, msg!("declared here")));
    }
}
