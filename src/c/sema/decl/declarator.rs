//! Builds the type that specifiers and a declarator describe.
//!
//! Each variable-length array gets a hidden variable for its size in bytes. The assignment to it waits in
//! `pending_sizes` until the declaration, cast or function entry that must evaluate it.

use super::{
    ArrayDeclarator, Attribute, Context, Declarator, Derivation, Parameters, Specifiers, StorageClass, TypeName,
};
use crate::c::attributes::{AttributeKind, Subjects};
use crate::c::sema::Checker;
use crate::c::sema::scope::ScopeKind;
use crate::c::tree::{BinaryOp, DeclId, ExprFlags, ExprId, StmtId, StmtKind};
use crate::c::types::{Length, Qualifiers, Signature, Type, TypeKind};
use crate::diagnostics::{Warning, msg};
use crate::options::Standard;
use crate::support::source::Location;

/// Typedefs can make a type that is exponentially longer than its source.
const MOST_DERIVATIONS: u32 = 10_000;

impl Checker<'_> {
    /// The declared type. Attributes inside the declarator that belong to the declaration move to its own list.
    pub(super) fn declared_type(
        &mut self,
        context: Context,
        specifiers: &Specifiers,
        declarator: &mut Declarator,
    ) -> Type {
        if specifiers.implicit_int && self.at_least(Standard::C99) {
            let message = msg!("type defaults to 'int' in declaration of '{0}'", self.text(declarator.name));
            self.obsolete(Warning::ImplicitInt, declarator.location, message);
        }
        let (closest, location) = (declarator.closest(), declarator.location);
        // The mode of a pointer is its own, whereas `vector_size` always goes to the innermost type.
        let is_pointer = closest.is_some_and(|index| matches!(declarator.derivations[index], Derivation::Pointer(_)));
        let comes_last = |attribute: &&Attribute| is_pointer && attribute.info.kind == AttributeKind::Mode;
        let first = Self::all_attributes(specifiers, declarator).filter(|attribute| !comes_last(attribute));
        let mut ty = self.shaped_type(specifiers.ty, first);
        let is_automatic = matches!(
            specifiers.storage,
            None | Some(StorageClass::Auto | StorageClass::Register | StorageClass::Typedef)
        );
        let may_vary =
            context != Context::Member && !self.at_file_scope() && (is_automatic || declarator.derivations.len() > 1);
        for (index, derivation) in declarator.derivations.iter().enumerate().rev() {
            ty = match derivation {
                Derivation::Attributes(list) => {
                    // In `void (__attribute__((noreturn)) *get(void))(void)`, it is not `get` that never returns.
                    let is_function = |inner: &Derivation| matches!(inner, Derivation::Function(_));
                    let is_of_result =
                        self.types().is_function(ty) && declarator.derivations[..index].iter().any(is_function);
                    let mut passed_on = Vec::new();
                    let attributed = self.attributed_type(ty, list, &mut passed_on);
                    passed_on.retain(|attribute| !is_of_result || attribute.info.subjects != Subjects::CALLABLE);
                    declarator.attributes.append(&mut passed_on);
                    attributed
                }
                Derivation::Pointer(qualifiers) => {
                    let pointer = self.tree.types.pointer_to(ty);
                    self.qualify(pointer, *qualifiers, location)
                }
                Derivation::Array(array) => {
                    self.check_array_declarator(
                        array,
                        context == Context::Parameter && Some(index) == closest,
                        location,
                    );
                    self.array_type(ty, array, may_vary, location)
                }
                Derivation::Function(parameters) => self.function_type(ty, parameters, location),
            };
            if self.types().derivations(ty) > MOST_DERIVATIONS {
                let message = msg!("the type has more than {0} pointers, arrays and functions in it", MOST_DERIVATIONS);
                self.error(location, message);
                return Type::ERROR;
            }
        }
        self.shaped_type(ty, Self::all_attributes(specifiers, declarator).filter(comes_last))
    }

    fn check_array_declarator(&mut self, array: &ArrayDeclarator, is_parameter: bool, location: Location) {
        if array.at_least || !array.qualifiers.is_empty() {
            self.require(Standard::C99, array.location, || {
                msg!("'static' or type qualifiers in parameter array declarators")
            });
            if !is_parameter {
                self.error(location, msg!("static or type qualifiers in non-parameter array declarator"));
            }
        }
        if array.star {
            self.require(Standard::C99, array.location, || msg!("'[*]' array declarators"));
            if self.scopes.kind() != ScopeKind::Prototype {
                self.error(array.location, msg!("'[*]' not allowed in other than function prototype scope"));
            }
        }
    }

    fn array_type(&mut self, element: Type, array: &ArrayDeclarator, may_vary: bool, location: Location) -> Type {
        let length = array.length.map(|length| self.operand(length));
        if !self.is_array_element(element, location) || length.is_some_and(|length| self.is_error(length)) {
            return Type::ERROR;
        }
        let Some(length) = length else {
            let size_variable = array.star.then(|| self.hidden_variable(self.types().size_t(), location));
            let length = if array.star { Length::Variable } else { Length::Unknown };
            return self.tree.types.intern(TypeKind::Array { element, length, size_variable });
        };
        if !self.types().is_integer(self.ty(length)) {
            self.error(location, msg!("size of array has non-integer type"));
            return Type::ERROR;
        }
        let Some(count) = self.constant_length(length, may_vary, location) else {
            self.require(Standard::C99, location, || msg!("variable length arrays"));
            self.warning(Warning::Vla, location, msg!("variable length array is used"));
            return self.variable_array(element, length, Length::Variable);
        };
        let largest = (self.types().layout.pointer.mask() >> 1) as i128;
        let bytes = count.checked_mul(self.types().fixed_size(element).unwrap_or(1).max(1).into());
        if count < 0 && self.types().is_signed(self.ty(length)) {
            self.error(location, msg!("size of array is negative"));
        } else if count < 0 || bytes.is_none_or(|bytes| bytes > largest) {
            self.error(location, msg!("size of array exceeds maximum object size {0}", largest));
        } else if self.types().has_variable_size(element) {
            return self.variable_array(element, length, Length::Fixed(count as u64));
        } else {
            if count == 0 {
                self.pedantic(location, msg!("ISO C forbids zero-size array"));
            }
            return self.tree.types.array_of(element, count as u64);
        }
        Type::ERROR
    }

    fn is_array_element(&mut self, element: Type, location: Location) -> bool {
        let types = self.types();
        if types.is_function(element) {
            self.error(location, msg!("declaration of an array of functions"));
        } else if types.sizeless(element).is_some() {
            self.error(location, msg!("array elements cannot have the sizeless type '{0}'", self.spell(element)));
        } else if !types.is_complete(element) {
            self.error(location, msg!("array type has incomplete element type '{0}'", self.spell(element)));
        } else if types.fixed_size(element).is_some_and(|size| !size.is_multiple_of(types.align(element).into())) {
            self.error(location, msg!("size of array element is not a multiple of its alignment"));
        } else {
            if types.record(element).is_some_and(|record| record.has_flexible_array) {
                self.pedantic(location, msg!("invalid use of structure with flexible array member"));
            }
            return !element.is_error();
        }
        false
    }

    /// The length of an array that is not of variable length. GNU C takes more as constant than ISO C does.
    fn constant_length(&mut self, length: ExprId, may_vary: bool, location: Location) -> Option<i128> {
        if self.is_integer_constant(length) {
            self.check_overflow(length);
            return self.int_value(length);
        }
        if may_vary && self.has(length, ExprFlags::NOT_CONSTANT | ExprFlags::NOT_EVALUABLE) {
            return self.int_value(length).filter(|&count| count < 0);
        }
        if self.reads_variable(length) {
            return None;
        }
        let count = self.reduce_integer(length).filter(|&count| count >= 0 || !may_vary || self.is_literal(length))?;
        if !may_vary || !self.at_least(Standard::C99) {
            self.pedantic(location, msg!("size of array is not an integer constant expression"));
        }
        Some(count)
    }

    fn variable_array(&mut self, element: Type, count: ExprId, length: Length) -> Type {
        let (size_t, location) = (self.types().size_t(), self.location(count));
        let (count, one) = (self.convert(count, size_t), self.size_of(element, size_t, location));
        let bytes = self.binary(BinaryOp::Multiply, count, one, location);
        let size_variable = Some(self.size_variable(bytes));
        self.tree.types.intern(TypeKind::Array { element, length, size_variable })
    }

    /// A hidden variable that takes the value `bytes` where the current declaration is reached.
    pub(super) fn size_variable(&mut self, bytes: ExprId) -> DeclId {
        let variable = self.hidden_variable(self.types().size_t(), self.location(bytes));
        let store = self.store_variable(variable, bytes);
        self.pending_sizes.push(store);

        variable
    }

    /// Turns the pending sizes into statements.
    pub fn flush_sizes(&mut self, statements: &mut Vec<StmtId>) {
        for size in std::mem::take(&mut self.pending_sizes) {
            statements.push(self.statement(StmtKind::Expr(size), self.location(size)));
        }
    }

    fn function_type(&mut self, result: Type, parameters: &Parameters, location: Location) -> Type {
        if self.types().is_function(result) || self.types().is_array(result) {
            self.error(location, msg!("a function cannot return a function or an array"));
            return Type::ERROR;
        }
        if !parameters.prototyped && parameters.identifiers.is_empty() {
            self.warning(Warning::StrictPrototypes, location, msg!("function declaration isn't a prototype"));
        }
        let result = match self.at_least(Standard::C11) {
            true => self.tree.types.requalified(result, result.qualifiers() & Qualifiers::ATOMIC),
            false => result,
        };
        let types = parameters.declared.iter().map(|&decl| self.tree[decl].ty).collect::<Vec<_>>();
        let types =
            types.into_iter().map(|ty| self.tree.types.requalified(ty, ty.qualifiers() & Qualifiers::ATOMIC)).collect();
        self.tree.types.function(Signature {
            result,
            parameters: types,
            variadic: parameters.variadic,
            prototyped: parameters.prototyped,
        })
    }

    /// The attributes of a declaration, wherever they were written.
    pub(super) fn all_attributes<'l>(
        specifiers: &'l Specifiers,
        declarator: &'l Declarator,
    ) -> impl Iterator<Item = &'l Attribute> {
        specifiers.attributes.iter().chain(&declarator.attributes)
    }

    /// Rejects the function specifiers where no function is declared.
    pub(super) fn forbid_function_specifiers(&mut self, specifiers: &Specifiers, location: Location) {
        if specifiers.inline || specifiers.noreturn {
            let keyword = if specifiers.inline { "inline" } else { "_Noreturn" };
            self.pedwarn(None, location, msg!("'{0}' in the declaration of something other than a function", keyword));
        }
    }

    /// Checks `_Alignas` against the type's own alignment.
    pub fn specified_alignment(&mut self, align: Option<u32>, ty: Type, location: Location) -> Option<u32> {
        let align = align.filter(|&align| align > 0)?;
        if align < self.types().align(ty) {
            self.error(location, msg!("'_Alignas' specifiers cannot reduce alignment"));
        }
        Some(align)
    }

    pub fn type_name(&mut self, specifiers: &Specifiers, mut declarator: Declarator) -> TypeName {
        let ty = self.declared_type(Context::TypeName, specifiers, &mut declarator);
        let attributes =
            self.resolve_attributes(Self::all_attributes(specifiers, &declarator), Subjects::TYPE | self.callable(ty));
        let &Specifiers { location, storage, thread, constexpr, align, .. } = specifiers;
        if specifiers.inline || specifiers.noreturn {
            self.error(location, msg!("a function specifier is not allowed in a type name"));
        }
        let mut sizes = std::mem::take(&mut self.pending_sizes);
        let sizes = sizes.pop().map(|last| self.after(sizes, last));
        TypeName { ty: self.variant_with(ty, &attributes), location, sizes, storage, thread, constexpr, align }
    }

    /// Checks a type name that is not that of a compound literal.
    pub fn plain_type_name(&mut self, name: TypeName) -> TypeName {
        if name.storage.is_some() || name.thread || name.constexpr {
            self.error(name.location, msg!("storage class specified for type name"));
        } else if name.align.is_some() {
            self.error(name.location, msg!("alignment specified for type name"));
        }
        name
    }
}
