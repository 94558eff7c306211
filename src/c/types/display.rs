//! Types spelled as C, for diagnostics and dumps. For example, `int (*)[3]`.

use super::{Length, Qualifiers, Type, TypeKind, Types};
use crate::c::token::{Interner, Symbol};

impl Qualifiers {
    /// Their keywords, separated by spaces.
    pub fn spelling(self) -> String {
        let all = [
            (Self::ATOMIC, "_Atomic"),
            (Self::CONST, "const"),
            (Self::VOLATILE, "volatile"),
            (Self::RESTRICT, "restrict"),
        ];
        all.iter().filter(|entry| self.contains(entry.0)).map(|entry| entry.1).collect::<Vec<_>>().join(" ")
    }
}

fn join(left: &str, right: &str) -> String {
    if left.is_empty() || right.is_empty() { format!("{left}{right}") } else { format!("{left} {right}") }
}

impl Types {
    pub fn spell(&self, ty: Type, names: &Interner) -> String {
        self.spell_around(ty, String::new(), names)
    }

    /// Spells a declaration of `ty`, given the part of the declarator that binds tighter.
    fn spell_around(&self, ty: Type, inner: String, names: &Interner) -> String {
        let tagged = |keyword: &str, tag: Option<Symbol>| {
            join(keyword, &tag.map_or("<anonymous>".into(), |tag| names.text(tag)))
        };
        let suffixed = |suffix: String| {
            if inner.starts_with('*') { format!("({inner}){suffix}") } else { format!("{inner}{suffix}") }
        };
        let mut qualifiers = ty.qualifiers();
        let specifier = match self.kind(ty) {
            _ if let Some((name, named)) = self.variant(ty).typedef => {
                qualifiers -= named.qualifiers();
                names.text(name).into_owned()
            }
            TypeKind::Error => "<type error>".to_string(),
            TypeKind::Void => "void".to_string(),
            TypeKind::Nullptr => "typeof (nullptr)".to_string(),
            TypeKind::Int(kind) => kind.spelling().to_string(),
            TypeKind::Float(kind) => kind.spelling().to_string(),
            TypeKind::Complex(part) => join("complex", &self.spell(part, names)),
            TypeKind::Vector { element, lanes } => format!("__vector({lanes}) {}", self.spell(element, names)),
            TypeKind::Sizeless { name, .. } => names.text(name).into_owned(),
            TypeKind::Enum(id) => tagged("enum", self[id].tag),
            TypeKind::Record(id) => tagged(if self[id].is_union { "union" } else { "struct" }, self[id].tag),
            TypeKind::Pointer(pointee) => {
                let rest =
                    if qualifiers.is_empty() { inner } else { format!(" {}", join(&qualifiers.spelling(), &inner)) };
                return self.spell_around(pointee, format!("*{rest}"), names);
            }
            TypeKind::Array { element, length, .. } => {
                let suffix = match length {
                    Length::Fixed(length) => format!("[{length}]"),
                    Length::Unknown => "[]".to_string(),
                    Length::Variable => "[*]".to_string(),
                };
                return self.spell_around(element, suffixed(suffix), names);
            }
            TypeKind::Function(id) => {
                let signature = &self.signatures[id];
                let mut parameters: Vec<_> = signature.parameters.iter().map(|&ty| self.spell(ty, names)).collect();
                if signature.variadic {
                    parameters.push("...".to_string());
                } else if signature.prototyped && parameters.is_empty() {
                    parameters.push("void".to_string());
                }
                return self.spell_around(signature.result, suffixed(format!("({})", parameters.join(", "))), names);
            }
        };
        let specifier = join(&qualifiers.spelling(), &specifier);
        if inner.starts_with('[') { specifier + &inner } else { join(&specifier, &inner) }
    }
}
