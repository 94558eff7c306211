//! The target's intrinsics and sizeless types: declares the types, and rewrites a call into a use of a pattern.
//!
//! A sizeless type counts as incomplete, which rules out `sizeof`, arrays, members and pointer arithmetic. Unlike other
//! incomplete types it has values, so `has_values` is what variables, parameters and results ask.

use crate::c::builtins::Builtin;
use crate::c::sema::scope::Entity;
use crate::c::sema::{Checker, Name};
use crate::c::tree::{DeclKind, ExprId};
use crate::c::types::{FloatKind, IntKind, Qualifiers, Signature, Type, TypeKind};
use crate::diagnostics::msg;
use crate::support::mode::Mode;
use crate::support::source::Location;
use crate::target::intrinsics::{IntrinsicType, Intrinsics, PatternCall, SizelessType, Source, ValueType};

impl<'a> Checker<'a> {
    fn intrinsics(&self) -> Option<&'a dyn Intrinsics> {
        self.target.intrinsics()
    }

    /// Obeys the pragma that declares the intrinsics. Returns whether `words` are that one.
    pub fn pragma_intrinsics(&mut self, words: &[&str]) -> bool {
        let Some(intrinsics) = self.intrinsics().filter(|it| it.pragma() == words) else { return false };
        if !std::mem::replace(&mut self.pragmas.has_intrinsics, true) {
            self.declare_sizeless_types(|ty| intrinsics.type_name(ty));
        }
        true
    }

    pub fn predeclare_sizeless_types(&mut self) {
        if let Some(intrinsics) = self.intrinsics().filter(|_| self.target.machine().has_scalable_patterns()) {
            self.declare_sizeless_types(|ty| intrinsics.builtin_type_name(ty));
        }
    }

    /// Only the names that the unit mentions are declared.
    fn declare_sizeless_types(&mut self, name_of: impl Fn(SizelessType) -> String) {
        for sizeless in self.intrinsics().map(|it| it.types()).unwrap_or_default() {
            let Some(name) = self.names.lookup(name_of(sizeless)) else { continue };
            let ty = self.value_type(ValueType::Sizeless(sizeless));
            let decl = self.new_decl(DeclKind::Typedef, Some(name), ty, Location::UNKNOWN);
            self.scopes.bind((name, Location::UNKNOWN), Entity::Ordinary(decl, ty));
        }
    }

    pub(super) fn is_intrinsic(&self, name: &str) -> bool {
        self.pragmas.has_intrinsics && self.intrinsics().is_some_and(|it| it.claims(name))
    }

    /// Whether the type is complete or sizeless. A sizeless type that cannot be used here is reported.
    pub fn has_values(&mut self, ty: Type, location: Location) -> bool {
        self.check_sizeless(ty, location);
        self.is_complete_or_sizeless(ty)
    }

    pub fn is_complete_or_sizeless(&self, ty: Type) -> bool {
        self.types().is_complete(ty) || self.types().sizeless(ty).is_some()
    }

    /// Reports a sizeless type that cannot be used here.
    pub fn check_sizeless(&mut self, ty: Type, location: Location) {
        let Some(sizeless) = self.types().sizeless(ty) else { return };
        if let Some(Err(message)) = self.intrinsics().map(|it| it.check_type(sizeless)) {
            self.error(location, message);
        } else if ty.is_atomic() {
            self.error(location, msg!("the sizeless type '{0}' cannot be atomic", self.spell(self.types().main(ty))));
        }
    }

    pub(super) fn intrinsic_call(&mut self, (name, location): Name, arguments: &[ExprId]) -> ExprId {
        let mut values: Vec<_> = arguments.iter().map(|&argument| self.operand(argument)).collect();
        let Some(intrinsics) = self.intrinsics().filter(|_| values.iter().all(|&value| !self.is_error(value))) else {
            return self.erroneous(location);
        };
        let types: Vec<_> = values.iter().map(|&value| self.argument_type(self.ty(value))).collect();
        let resolved = intrinsics.resolve(&self.text(name), &types);
        let intrinsic = match resolved {
            Ok(intrinsic) => intrinsic,
            Err(message) => return self.fail(location, message),
        };
        let parameters = intrinsic.parameters.iter().map(|&ty| self.parameter_type(ty)).collect();
        let signature = Signature { result: Type::VOID, parameters, variadic: false, prototyped: true };
        if !self.convert_arguments(&signature, Some(name), &mut values, location) {
            return self.erroneous(location);
        }
        self.source_value(&intrinsic.value, &values, (name, location))
    }

    fn source_value(&mut self, source: &Source, arguments: &[ExprId], name: Name) -> ExprId {
        let (location, constant_type) = (name.1, self.types().ptrdiff_t());
        match source {
            Source::Argument(index) => arguments[*index],
            Source::Constant(value) => self.int((*value).into(), constant_type, location),
            Source::Choice { argument, values } => {
                let is_valid = |choice: i128| (0..values.len() as i128).contains(&choice);
                let choice = self.constant_argument(name.0, *argument, arguments[*argument], is_valid);
                let Some(choice) = self.int_value(choice) else { return choice };
                self.int(values[choice as usize].into(), constant_type, location)
            }
            Source::Undefined(ty) => {
                let ty = self.value_type(*ty);
                self.builtin(Builtin::Undefined, &[], ty, location)
            }
            Source::Call(call) => self.pattern_call(call, arguments, name),
        }
    }

    fn pattern_call(&mut self, call: &PatternCall, arguments: &[ExprId], name: Name) -> ExprId {
        let mut operands: Vec<_> =
            call.operands.iter().map(|source| self.source_value(source, arguments, name)).collect();
        operands.extend(call.output.map(|index| arguments[index]));
        let builtin = Builtin::Pattern { id: call.builtin, effects: call.effects, has_output: call.output.is_some() };
        let ty = self.value_type(call.result);
        self.builtin(builtin, &operands, ty, name.1)
    }

    fn argument_type(&self, ty: Type) -> IntrinsicType {
        let types = self.types();
        let describe = |ty: Type| match types.kind(ty) {
            TypeKind::Sizeless { ty, .. } => ValueType::Sizeless(ty),
            TypeKind::Float(kind) => ValueType::Float(types.float_mode(kind)),
            _ if types.is_integer(ty) => {
                ValueType::Integer { bits: types.mode(ty).bits(), is_signed: types.is_signed(ty) }
            }
            _ => ValueType::Void,
        };
        match types.pointee(ty) {
            Some(pointee) => IntrinsicType::Pointer { to: describe(pointee), is_const: pointee.is_const() },
            None => IntrinsicType::Value(describe(ty)),
        }
    }

    fn parameter_type(&mut self, ty: IntrinsicType) -> Type {
        match ty {
            IntrinsicType::Value(ty) => self.value_type(ty),
            IntrinsicType::Pointer { to, is_const } => {
                let (pointee, qualifiers) =
                    (self.value_type(to), if is_const { Qualifiers::CONST } else { Qualifiers::empty() });
                let pointee = self.tree.types.qualified(pointee, qualifiers);
                self.tree.types.pointer_to(pointee)
            }
        }
    }

    fn value_type(&mut self, ty: ValueType) -> Type {
        let types = self.types();
        let integer = |kind: IntKind, is_signed| Type::int(kind.with_sign(is_signed));
        match ty {
            ValueType::Void => Type::VOID,
            ValueType::Integer { bits: 32, is_signed } => integer(IntKind::of_rank(types.layout.int32_rank), is_signed),
            ValueType::Integer { bits, is_signed } => types.int_of_bits(bits, is_signed).unwrap_or(Type::ERROR),
            ValueType::Size { is_signed } => integer(IntKind::of_rank(types.layout.size_rank), is_signed),
            ValueType::Long { is_signed } => integer(IntKind::Long, is_signed),
            ValueType::Float(Mode::HF) => Type::float(FloatKind::Float16),
            ValueType::Float(Mode::SF) => Type::FLOAT,
            ValueType::Float(_) => Type::DOUBLE,
            ValueType::Sizeless(ty) => {
                let spelling = self.intrinsics().map(|it| it.type_name(ty)).unwrap_or_default();
                let name = self.names.intern(&spelling);
                self.tree.types.intern(TypeKind::Sizeless { ty, name })
            }
        }
    }
}
