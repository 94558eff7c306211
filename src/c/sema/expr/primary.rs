//! Primary expressions: constants, strings, identifiers and `_Generic`.

use rustc_apfloat::Status;

use crate::c::literal::{Decoder, Encoding, Number};
use crate::c::sema::scope::Entity;
use crate::c::sema::{Checker, Name};
use crate::c::token::Token;
use crate::c::tree::{DeclFlags, DeclKind, Definition, ExprFlags as Flags, ExprId, ExprKind};
use crate::c::types::{FloatKind, IntKind, Qualifiers, Type};
use crate::diagnostics::{Warning, msg};
use crate::options::Standard;
use crate::support::float;
use crate::support::source::Location;

/// One choice of a `_Generic`.
#[derive(Clone, Copy)]
pub struct Association {
    /// `None` for `default`.
    pub ty: Option<Type>,
    pub expr: ExprId,
    pub location: Location,
}

impl Checker<'_> {
    fn decode<T>(&mut self, token: Token, decode: impl FnOnce(&mut Decoder<'_>, &[u8]) -> T) -> T {
        let (options, location, extension) = (self.options, token.location, self.extension);
        decode(
            &mut Decoder { options, diagnostics: self.diagnostics, location, extension },
            self.names.bytes(token.symbol),
        )
    }

    pub fn number(&mut self, token: Token) -> ExprId {
        let location = token.location;
        let (value, imaginary) = match self.decode(token, |decoder, spelling| decoder.number(spelling)) {
            None => return self.erroneous(location),
            Some(Number::Float { digits, kind, imaginary }) => {
                (self.floating_constant(&digits, kind, location), imaginary)
            }
            Some(Number::Integer { value, decimal, unsigned, longs, imaginary }) => {
                let ty = self.integer_constant_type(value, decimal, unsigned, longs, location);
                (self.int(value.into(), ty, location), imaginary)
            }
        };
        if !imaginary || self.is_error(value) {
            return value;
        }
        let (real, ty) = (self.zero(self.ty(value), location), self.complex_of(self.ty(value)));
        let constant = self.node(ExprKind::Complex { real, imaginary: value }, ty, location);
        self.flagged(constant, Flags::FLOAT_LITERAL)
    }

    fn integer_constant_type(
        &mut self,
        value: u64,
        decimal: bool,
        unsigned: bool,
        longs: u8,
        location: Location,
    ) -> Type {
        let (types, c99) = (self.types(), self.at_least(Standard::C99));
        let candidates =
            IntKind::ALL[IntKind::Int as usize + 2 * usize::from(longs)..=IntKind::UnsignedLongLong as usize].iter();
        let allowed = |ty: &Type| match types.is_signed(*ty) {
            true => !unsigned,
            false => unsigned || !decimal || !c99 && *ty != Type::UNSIGNED,
        };
        let found = candidates
            .map(|&kind| Type::int(kind))
            .filter(allowed)
            .find(|&ty| types.wrap(ty, value.into()) == value.into());
        let Some(ty) = found else {
            let widest = types.int_of_bits(128, true).unwrap_or(Type::int(IntKind::UnsignedLongLong));
            self.pedwarn(None, location, msg!("integer constant is so large that it is unsigned"));
            return widest;
        };
        if decimal && !unsigned && !types.is_signed(ty) {
            self.warning(None, location, msg!("this decimal constant is unsigned only in ISO C90"));
        }
        if !c99 && longs < 2 && self.types().int_kind(ty) >= Some(IntKind::LongLong) {
            self.pedwarn(Warning::LongLong, location, msg!("integer constant is too large for 'long' type"));
        }
        ty
    }

    fn floating_constant(&mut self, digits: &str, kind: FloatKind, location: Location) -> ExprId {
        let ty = Type::float(kind);
        let Some(parsed) = float::parse(self.types().mode(ty), digits).filter(|_| self.types().is_available(ty)) else {
            return self.fail(location, msg!("'{0}' is not supported on this target", kind.spelling()));
        };
        if parsed.status.contains(Status::OVERFLOW) {
            self.warning(
                Warning::Overflow,
                location,
                msg!("floating constant exceeds range of '{0}'", kind.spelling()),
            );
        } else if parsed.value == 0 && parsed.status != Status::OK {
            self.warning(Warning::Overflow, location, msg!("floating constant truncated to zero"));
        }
        let constant = self.node(ExprKind::Float(parsed.value), ty, location);
        self.flagged(constant, Flags::FLOAT_LITERAL)
    }

    /// The type of one code unit.
    fn unit_type(&self, encoding: Encoding) -> Type {
        match encoding {
            Encoding::Utf8 if self.at_least(Standard::C23) => Type::int(IntKind::UnsignedChar),
            Encoding::Plain | Encoding::Utf8 => Type::CHAR,
            Encoding::Utf16 => Type::int(IntKind::UnsignedShort),
            Encoding::Utf32 => self.types().uint32_t(),
            Encoding::Wide => self.types().wchar_t(),
        }
    }

    pub fn character(&mut self, token: Token) -> ExprId {
        let (signed, encoding) = (self.types().layout.char_is_signed, Encoding::of(self.names.bytes(token.symbol)));
        let value = self.decode(token, |decoder, spelling| decoder.character(spelling, signed));
        self.int(
            value.into(),
            if encoding == Encoding::Plain { Type::INT } else { self.unit_type(encoding) },
            token.location,
        )
    }

    fn string_units(&mut self, pieces: &[Token]) -> (Encoding, Vec<u32>) {
        let (mut encoding, mut units) = (Encoding::Plain, Vec::new());
        for piece in pieces {
            match Encoding::of(self.names.bytes(piece.symbol)) {
                Encoding::Plain => {}
                own if encoding == Encoding::Plain || encoding == own => encoding = own,
                _ => self.error(piece.location, msg!("unsupported non-standard concatenation of string literals")),
            }
        }
        for &piece in pieces {
            self.decode(piece, |decoder, spelling| decoder.append_units(spelling, encoding, &mut units));
        }
        (encoding, units)
    }

    /// Adjacent string literals.
    pub fn string(&mut self, pieces: &[Token]) -> ExprId {
        let (encoding, units) = self.string_units(pieces);
        let (unit, big_endian) = (encoding.unit_bits() as usize / 8, self.types().layout.big_endian);
        let mut bytes = Vec::with_capacity((units.len() + 1) * unit);
        for code in units.into_iter().chain([0]) {
            bytes.extend((0..unit).map(|index| code.to_le_bytes()[if big_endian { unit - 1 - index } else { index }]));
        }
        let ty = self.tree.types.array_of(self.unit_type(encoding), (bytes.len() / unit) as u64);
        let string = self.tree.strings.push(bytes);
        self.node(ExprKind::String(string), ty, pieces[0].location)
    }

    /// A `const char` array that holds `text` and a terminator.
    pub fn text_literal(&mut self, text: &str, location: Location) -> ExprId {
        let element = self.tree.types.qualified(Type::CHAR, Qualifiers::CONST);
        let ty = self.tree.types.array_of(element, text.len() as u64 + 1);
        let string = self.tree.strings.push([text.as_bytes(), b"\0"].concat());
        self.node(ExprKind::String(string), ty, location)
    }

    /// The bytes of adjacent string literals that must be narrow.
    pub fn string_text(&mut self, pieces: &[Token]) -> Vec<u8> {
        let (encoding, units) = self.string_units(pieces);
        if encoding != Encoding::Plain {
            self.error(pieces[0].location, msg!("a wide string is invalid in this context"));
        }
        units.into_iter().map(|unit| unit as u8).collect()
    }

    /// The text of a narrow string literal, or of a pointer to one, up to its first null character.
    pub fn literal_text(&self, expr: ExprId) -> Option<&[u8]> {
        match self.tree[expr].kind {
            ExprKind::AddressOf(inner) | ExprKind::Convert(inner) => self.literal_text(inner),
            ExprKind::String(string) if self.types().fixed_size(self.types().element(self.ty(expr))?) == Some(1) => {
                self.tree.strings[string].split(|&byte| byte == 0).next()
            }
            _ => None,
        }
    }

    pub fn truth_literal(&mut self, value: bool, location: Location) -> ExprId {
        self.int(value.into(), Type::BOOL, location)
    }

    pub fn nullptr(&mut self, location: Location) -> ExprId {
        self.int(0, Type::NULLPTR, location)
    }

    pub fn parenthesized(&mut self, inner: ExprId) -> ExprId {
        self.flagged(inner, Flags::PARENTHESIZED)
    }

    /// `__func__` and its GNU spellings.
    pub fn function_name(&mut self, (keyword, location): Name) -> ExprId {
        let Some(function) = self.current_function() else {
            self.pedwarn(None, location, msg!("'{0}' is not defined outside of function scope", self.text(keyword)));
            return self
                .text_literal(if self.text(keyword) == "__PRETTY_FUNCTION__" { "top level" } else { "" }, location);
        };
        let variable = self.function().name_variable.unwrap_or_else(|| {
            let name = self.name_of(function).into_owned();
            let text = self.text_literal(&name, location);
            self.static_copy(keyword, text)
        });
        self.function().name_variable = Some(variable);
        self.reference(variable, location)
    }

    /// An identifier that is no typedef name. `is_called` tells that a `(` follows.
    pub fn identifier(&mut self, (name, location): Name, is_called: bool) -> ExprId {
        let found = self.lookup(name).or_else(|| self.declare_builtin(name, location));
        let (decl, ty) = match found {
            Some(found) => found,
            None if is_called => self.declare_implicitly((name, location)),
            None => {
                self.undeclared((name, location));
                // Once is enough.
                let decl = self.hidden_variable(Type::ERROR, location);
                self.scopes.bind((name, location), Entity::Ordinary(decl, Type::ERROR));
                return self.erroneous(location);
            }
        };
        self.note_use(decl, location);
        if self.tree[decl].flags.contains(DeclFlags::UNDERSPECIFIED) {
            return self.fail(location, msg!("underspecified '{0}' referenced in its initializer", self.text(name)));
        }
        if let (DeclKind::Enumerator, &Definition::Constant(value)) =
            (self.tree[decl].kind, &self.tree[decl].definition)
        {
            return self.int(value, self.tree[decl].ty, location);
        }
        if !is_called && self.must_be_called(decl) && !self.unevaluated {
            return self.fail(location, msg!("built-in function '{0}' must be directly called", self.text(name)));
        }
        let place = self.reference(decl, location);
        if !self.is_error(place) {
            self.tree[place].ty = ty;
        }
        place
    }

    pub fn generic_selection(&mut self, selector: ExprId, associations: &[Association]) -> ExprId {
        for (index, association) in associations.iter().enumerate() {
            self.check_association(association, &associations[..index]);
        }
        let (ty, location) = (self.ty(selector), self.location(selector));
        // As in GCC, a bit-field narrower than its type has the standard type of its width, or else one of its own.
        let types = self.types();
        let width = self.bit_field_width(selector).or(types.variant(ty).precision).map(u32::from);
        let width = width.filter(|&width| types.is_integer(ty) && width < types.precision(types.main(ty)));
        let selecting = width.map_or(Some(ty), |width| types.int_of_bits(width, types.is_signed(ty)));
        let is_selected = |own: Type| selecting.is_some_and(|ty| self.compatible(own, ty));
        let matching = associations.iter().find(|choice| choice.ty.is_some_and(is_selected));
        let chosen = matching.or(associations.iter().find(|choice| choice.ty.is_none())).map(|choice| choice.expr);
        for association in associations.iter().filter(|choice| Some(choice.expr) != chosen) {
            self.mark_read(association.expr);
        }
        match chosen {
            _ if ty.is_error() => selector,
            Some(chosen) => chosen,
            None => {
                let name = self.spell(ty) + &width.map_or_else(String::new, |width| format!(":{width}"));
                self.fail(
                    location,
                    msg!("'_Generic' selector of type '{0}' is not compatible with any association", name),
                )
            }
        }
    }

    fn check_association(&mut self, association: &Association, earlier: &[Association]) {
        let clashes = |ty: Type, other: Type| !ty.is_error() && !other.is_error() && self.compatible(ty, other);
        let message = match association.ty {
            None if earlier.iter().any(|other| other.ty.is_none()) => msg!("duplicate 'default' case in '_Generic'"),
            Some(ty) if self.types().is_function(ty) => msg!("'_Generic' association has function type"),
            Some(ty) if !self.is_complete_or_sizeless(ty) => {
                msg!("'_Generic' association has incomplete type")
            }
            Some(ty) if self.types().is_variably_modified(ty) => {
                msg!("'_Generic' association has variable length type")
            }
            Some(ty) if earlier.iter().filter_map(|other| other.ty).any(|other| clashes(ty, other)) => {
                msg!("'_Generic' specifies two compatible types")
            }
            _ => return,
        };
        self.error(association.location, message);
    }
}
