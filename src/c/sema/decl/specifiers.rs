//! Declaration specifiers: which may go together, and the type that they spell.

use bitflags::bitflags;

use super::{Attribute, Context, Specifiers, StorageClass, TypeName};
use crate::c::sema::{Checker, Name};
use crate::c::token::Token;
use crate::c::types::{FloatKind, IntKind, Qualifiers, Type, TypeKind};
use crate::diagnostics::{Warning, msg};
use crate::options::Standard;
use crate::support::source::Location;

bitflags! {
    /// The keywords that make up the name of a basic type.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct TypeWords: u16 {
        const VOID = 1;
        const BOOL = 1 << 1;
        const CHAR = 1 << 2;
        const SHORT = 1 << 3;
        const INT = 1 << 4;
        const LONG = 1 << 5;
        const SECOND_LONG = 1 << 6;
        const INT128 = 1 << 7;
        const FLOAT = 1 << 8;
        const DOUBLE = 1 << 9;
        const FLOAT_N = 1 << 10;
        const SIGNED = 1 << 11;
        const UNSIGNED = 1 << 12;
        const COMPLEX = 1 << 13;
    }
}

impl TypeWords {
    /// Whether these words are all in the name of some one type.
    fn go_together(self) -> bool {
        let integer = Self::SIGNED | Self::UNSIGNED | Self::COMPLEX;
        let longest_names = [
            integer | Self::INT | Self::LONG | Self::SECOND_LONG,
            integer | Self::INT | Self::SHORT,
            integer | Self::CHAR,
            integer | Self::INT128,
            Self::COMPLEX | Self::DOUBLE | Self::LONG,
            Self::COMPLEX | Self::FLOAT,
            Self::COMPLEX | Self::FLOAT_N,
            Self::VOID,
            Self::BOOL,
        ];
        longest_names.iter().any(|name| name.contains(self)) && !self.contains(Self::SIGNED | Self::UNSIGNED)
    }

    /// The type that they name, leaving `_Complex` aside.
    pub fn real_type(self) -> Type {
        let rank = match self - Self::COMPLEX - Self::SIGNED - Self::UNSIGNED - Self::INT {
            Self::VOID => return Type::VOID,
            Self::BOOL => return Type::BOOL,
            Self::FLOAT => return Type::FLOAT,
            Self::DOUBLE => return Type::DOUBLE,
            _ if self == Self::COMPLEX => return Type::DOUBLE,
            _ if self.contains(Self::DOUBLE) => return Type::float(FloatKind::LongDouble),
            _ if self - Self::COMPLEX == Self::CHAR => return Type::CHAR,
            Self::CHAR => IntKind::SignedChar,
            Self::SHORT => IntKind::Short,
            Self::LONG => IntKind::Long,
            Self::INT128 => IntKind::Int128,
            _ if self.contains(Self::SECOND_LONG) => IntKind::LongLong,
            _ => IntKind::Int,
        };
        Type::int(rank.with_sign(!self.contains(Self::UNSIGNED)))
    }
}

/// The specifiers read so far.
pub struct SpecifierList {
    pub specifiers: Specifiers,
    pub qualifiers: Qualifiers,
    words: TypeWords,
    /// A type that words do not spell.
    named: Option<Type>,
    auto: bool,
    gnu_thread: bool,
}

impl SpecifierList {
    pub fn has_type(&self) -> bool {
        self.named.is_some() || !self.words.is_empty()
    }
}

impl Checker<'_> {
    pub fn begin_specifiers(&self, location: Location, attributes: Vec<Attribute>) -> SpecifierList {
        let specifiers = Specifiers {
            ty: Type::INT,
            location,
            any: false,
            storage: None,
            thread: false,
            constexpr: false,
            inline: false,
            noreturn: false,
            implicit_int: false,
            inferred: false,
            inferred_by_auto: false,
            align: None,
            tag: None,
            attributes,
            first_binding: self.scopes.all().len(),
        };
        SpecifierList {
            specifiers,
            qualifiers: Qualifiers::empty(),
            words: TypeWords::empty(),
            named: None,
            auto: false,
            gnu_thread: false,
        }
    }

    pub fn add_storage_class(&mut self, list: &mut SpecifierList, class: StorageClass, location: Location) {
        let specifiers = &mut list.specifiers;
        if list.gnu_thread && matches!(class, StorageClass::Extern | StorageClass::Static) {
            self.error(location, msg!("'__thread' must come after 'extern' or 'static'"));
        }
        list.gnu_thread |= class == StorageClass::GnuThread;
        let repeated = match class {
            StorageClass::Auto => std::mem::replace(&mut list.auto, true),
            StorageClass::Constexpr => std::mem::replace(&mut specifiers.constexpr, true),
            StorageClass::Thread | StorageClass::GnuThread => std::mem::replace(&mut specifiers.thread, true),
            _ => specifiers.storage.replace(class).is_some(),
        };
        let is_static = specifiers.storage == Some(StorageClass::Static);
        let is_extern = specifiers.storage == Some(StorageClass::Extern);
        let is_typedef = specifiers.storage == Some(StorageClass::Typedef);
        if repeated
            || specifiers.thread && (specifiers.constexpr || specifiers.storage.is_some() && !is_static && !is_extern)
            || specifiers.constexpr && (is_extern || is_typedef)
            || list.auto && is_typedef
        {
            self.error(location, msg!("multiple storage classes in declaration specifiers"));
        }
    }

    pub fn add_qualifier(&mut self, qualifiers: &mut Qualifiers, qualifier: Qualifiers, location: Location) {
        if qualifiers.contains(qualifier) {
            self.require(Standard::C99, location, || msg!("a duplicate '{0}'", qualifier.spelling()));
            if !location.is_in_macro() {
                self.warning(
                    Warning::DuplicateDeclSpecifier,
                    location,
                    msg!("duplicate '{0}' declaration specifier", qualifier.spelling()),
                );
            }
        }
        *qualifiers |= qualifier;
    }

    /// Adds a type specifier that is a whole type by itself.
    pub fn add_type(&mut self, list: &mut SpecifierList, ty: Type, location: Location) {
        if list.has_type() {
            return self.error(location, msg!("two or more data types in declaration specifiers"));
        }
        (list.named, list.specifiers.any) = (Some(ty), true);
    }

    pub fn add_type_word(&mut self, list: &mut SpecifierList, mut word: TypeWords, token: Token) {
        if word == TypeWords::LONG && list.words.contains(word) {
            word = TypeWords::SECOND_LONG;
            if !self.at_least(Standard::C99) {
                self.pedwarn(Warning::LongLong, token.location, msg!("ISO C90 does not support 'long long'"));
            }
        }
        let follows_named = list.named.is_some() && !list.words.contains(TypeWords::FLOAT_N);
        if follows_named || list.words.contains(word) || !(list.words | word).go_together() {
            let message = msg!("'{0}' does not go with the type specifiers before it", self.text(token.symbol));
            return self.error(token.location, message);
        }
        list.words |= word;
    }

    pub fn add_float_n(&mut self, list: &mut SpecifierList, kind: FloatKind, token: Token) {
        self.add_type_word(list, TypeWords::FLOAT_N, token);
        list.named = Some(Type::float(kind));
    }

    pub fn typedef_type(&mut self, (name, location): Name) -> Type {
        let Some((decl, ty)) = self.lookup(name) else { return Type::ERROR };
        self.note_use(decl, location);
        ty
    }

    /// The type of `_Atomic (name)`.
    pub fn atomic_specifier(&mut self, name: TypeName, location: Location) -> Type {
        let ty = self.adopt_type_name(name);
        if !ty.qualifiers().is_empty() {
            self.error(location, msg!("'_Atomic' applied to a qualified type"));
        }
        self.qualify(ty, Qualifiers::ATOMIC, location)
    }

    /// The type of a type name that is part of a declaration, which will compute its sizes.
    pub fn adopt_type_name(&mut self, name: TypeName) -> Type {
        self.pending_sizes.extend(name.sizes);
        name.ty
    }

    /// Adds qualifiers that the source gives.
    pub(super) fn qualify(&mut self, ty: Type, qualifiers: Qualifiers, location: Location) -> Type {
        if qualifiers.is_empty() || ty.is_error() {
            return ty;
        }
        let types = self.types();
        let innermost = std::iter::successors(Some(ty), |&ty| types.element(ty).filter(|_| types.is_array(ty)))
            .last()
            .unwrap_or(ty);
        let points_to_object = types.pointee(innermost).is_some_and(|pointee| !types.is_function(pointee));
        if qualifiers.contains(Qualifiers::RESTRICT) && !points_to_object {
            self.error(location, msg!("invalid use of 'restrict'"));
        } else if qualifiers.contains(Qualifiers::ATOMIC) && (types.is_array(ty) || types.is_function(ty)) {
            self.error(location, msg!("'_Atomic'-qualified array or function type"));
        } else if types.is_function(ty) {
            self.pedantic(location, msg!("ISO C forbids qualified function types"));
        } else {
            if ty.qualifiers().intersects(qualifiers) {
                self.require(Standard::C99, location, || {
                    msg!("a duplicate '{0}'", (ty.qualifiers() & qualifiers).spelling())
                });
            }
            return self.tree.types.qualified(ty, qualifiers);
        }
        ty
    }

    /// `trailing` are the attributes in C23's syntax that follow the specifiers, and apply to their type.
    pub fn finish_specifiers(&mut self, list: SpecifierList, trailing: &[Attribute], context: Context) -> Specifiers {
        let has_type = list.has_type();
        let SpecifierList { mut specifiers, qualifiers, words, named, auto, .. } = list;
        let location = specifiers.location;
        if auto && !has_type && self.at_least(Standard::C23) {
            (specifiers.inferred, specifiers.inferred_by_auto) = (true, true);
        } else if auto
            && (specifiers.storage.replace(StorageClass::Auto).is_some() || specifiers.thread || specifiers.constexpr)
        {
            self.error(location, msg!("multiple storage classes in declaration specifiers"));
        }
        specifiers.implicit_int = !has_type && !specifiers.inferred;
        if specifiers.inferred && !matches!(context, Context::File | Context::Block) {
            self.error(location, msg!("a type can be inferred only for a variable with an initializer"));
        }
        let mut ty = named.unwrap_or_else(|| words.real_type());
        if !words.is_empty() && !self.types().is_available(ty) {
            self.error(location, msg!("'{0}' is not supported on this target", self.spell(ty)));
        }
        if words.contains(TypeWords::COMPLEX) {
            if words == TypeWords::COMPLEX || !self.types().is_float(ty) {
                self.pedantic(location, msg!("ISO C supports only complex types of a named floating type"));
            }
            ty = self.tree.types.intern(TypeKind::Complex(ty));
        }
        let ty = self.attributed_type(ty, trailing, &mut Vec::new());
        specifiers.ty = self.qualify(ty, qualifiers, location);
        specifiers
    }
}
