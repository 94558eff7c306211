//! Reads the types of builtins, such as `void *(const char *, size_t, ...)`.
//!
//! A type is made of `const`, `volatile`, `*`, the keywords of the basic types, `size_t`, the `intN_t` names, vectors
//! named like `int16x2_t`, and the typedef names in scope. `()` means `(void)`.

use crate::c::sema::Checker;
use crate::c::sema::decl::TypeWords;
use crate::c::tree::DeclKind;
use crate::c::types::{FloatKind, Qualifiers, Signature, Type, TypeKind};

impl Checker<'_> {
    /// `None` if the text is malformed, or names a type that the target lacks.
    pub(super) fn signature_type(&mut self, text: &str, real: FloatKind) -> Option<Type> {
        let (result, list) = text.trim_end().strip_suffix(')')?.split_once('(')?;
        let (list, variadic) = list.strip_suffix("...").map_or((list, false), |named| (named, true));
        let named = list.split(',').map(str::trim).filter(|&parameter| !matches!(parameter, "" | "void"));
        let parameters = named.map(|parameter| self.simple_type(parameter, real)).collect::<Option<_>>()?;
        let result = self.simple_type(result, real)?;
        Some(self.tree.types.function(Signature { result, parameters, variadic, prototyped: true }))
    }

    fn simple_type(&mut self, text: &str, real: FloatKind) -> Option<Type> {
        let (mut words, mut qualifiers, mut named) = (TypeWords::empty(), Qualifiers::empty(), None);
        for word in text.split('*').next()?.split_whitespace() {
            match word {
                "const" => qualifiers |= Qualifiers::CONST,
                "volatile" => qualifiers |= Qualifiers::VOLATILE,
                "long" if words.contains(TypeWords::LONG) => words |= TypeWords::SECOND_LONG,
                "real" => named = Some(Type::float(real)),
                _ if let Some(known) = TypeWords::from_name(&word.trim_start_matches('_').to_uppercase()) => {
                    words |= known
                }
                _ => named = Some(self.named_type(word).or_else(|| self.named_vector_type(word))?),
            }
        }
        let mut ty =
            named.or((!words.is_empty()).then(|| words.real_type())).filter(|&ty| self.types().is_available(ty))?;
        if words.contains(TypeWords::COMPLEX) {
            ty = self.complex_of(ty);
        }
        for _ in text.matches('*') {
            let pointee = self.tree.types.qualified(ty, std::mem::take(&mut qualifiers));
            ty = self.tree.types.pointer_to(pointee);
        }
        Some(ty)
    }

    fn named_vector_type(&mut self, name: &str) -> Option<Type> {
        let (element, lanes) = name.strip_suffix("_t")?.split_once('x')?;
        let lanes = lanes.parse::<u32>().ok().filter(|lanes| lanes.is_power_of_two() && *lanes <= 64)?;
        let element = self.named_type(&format!("{element}_t")).filter(|&it| self.types().is_integer(it))?;
        Some(self.tree.types.intern(TypeKind::Vector { element, lanes }))
    }

    fn named_type(&self, name: &str) -> Option<Type> {
        let types = self.types();
        let width =
            name.trim_start_matches('u').strip_prefix("int").and_then(|rest| rest.strip_suffix("_t")?.parse().ok());
        match name {
            "size_t" => Some(types.size_t()),
            "_Float16" => Some(Type::float(FloatKind::Float16)),
            _ if let Some(bits) = width => types.int_of_bits(bits, !name.starts_with('u')),
            _ => self
                .lookup(self.names.lookup(name)?)
                .filter(|&(decl, _)| self.tree[decl].kind == DeclKind::Typedef)
                .map(|found| found.1),
        }
    }
}
