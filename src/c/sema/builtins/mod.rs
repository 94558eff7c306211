//! Builtins: declares each on its first use, and rewrites calls to it.

mod atomic;
mod bits;
mod floating;
mod integer;
mod intrinsic;
mod memory;
mod signature;
mod variadic;
mod vector;

use super::{Checker, Name};
use crate::c::builtins::{self, Action, BitQuery, Builtin, BuiltinInfo, GENERIC, Special};
use crate::c::token::Symbol;
use crate::c::tree::{AttributeFlags, DeclFlags, DeclId, DeclKind, ExprFlags, ExprId, FormatAttribute, Linkage};
use crate::c::types::{FloatKind, Signature, Type, TypeKind};
use crate::diagnostics::{Warning, msg};
use crate::support::source::Location;

impl Checker<'_> {
    /// An external function that no scope holds.
    pub fn external_function(&mut self, name: Symbol, ty: Type, location: Location) -> DeclId {
        let decl = self.new_decl(DeclKind::Function, Some(name), ty, location);
        let data = &mut self.tree[decl];
        (data.linkage, data.owner, data.flags) = (Linkage::External, None, DeclFlags::IMPLICIT);
        decl
    }

    /// The builtin of the compiler or of the machine description that an undeclared identifier names.
    pub fn declare_builtin(&mut self, name: Symbol, location: Location) -> Option<(DeclId, Type)> {
        if let Some(&decl) = self.builtin_decls.get(&name) {
            return Some((decl, self.tree[decl].ty));
        }
        let text = self.text(name).into_owned();
        let decl = if let Some(info) = builtins::reserved(&text) {
            let ty = self.builtin_type(info)?;
            let library_name = self.names.intern(text.strip_prefix("__builtin_").unwrap_or(&text));
            let is_library = info.action == Action::Call || builtins::is_library(&self.text(library_name));
            let decl = self.external_function(if is_library { library_name } else { name }, ty, location);
            if is_library {
                self.tree[decl].attributes.asm_name =
                    self.linked[library_name].and_then(|declared| self.tree[declared].attributes.asm_name);
                self.make_library_function(decl, info);
            }
            self.builtins.insert(decl, info.action);
            decl
        } else if self.is_intrinsic(&text) && self.target.machine().builtin_id(&text).is_none() {
            let ty = self.generic_type();
            let decl = self.external_function(name, ty, location);
            self.builtins.insert(decl, Action::Special(Special::Intrinsic));
            decl
        } else {
            let id = self.target.machine().builtin_id(&text)?;
            let signature = self.target.machine().builtin(id).signature.to_string();
            let ty = self.signature_type(&signature, FloatKind::Double).unwrap_or_else(|| {
                self.error(
                    location,
                    msg!(
                        "the machine description gives '{0}' the type '{1}', which is not understood",
                        text,
                        signature
                    ),
                );
                Type::ERROR
            });
            let decl = self.external_function(name, ty, location);
            self.builtins.insert(decl, Action::Expand(Builtin::Target(id)));
            decl
        };
        self.builtin_decls.insert(name, decl);
        Some((decl, self.tree[decl].ty))
    }

    fn generic_type(&mut self) -> Type {
        self.tree.types.function(Signature {
            result: Type::INT,
            parameters: Vec::new(),
            variadic: false,
            prototyped: false,
        })
    }

    fn builtin_type(&mut self, info: BuiltinInfo) -> Option<Type> {
        if info.signature == GENERIC {
            return Some(self.generic_type());
        }
        self.signature_type(info.signature, info.real)
    }

    /// Whether it is a builtin with no library function behind it.
    pub fn must_be_called(&self, decl: DeclId) -> bool {
        let data = &self.tree[decl];
        data.flags & (DeclFlags::IMPLICIT | DeclFlags::LIBRARY) == DeclFlags::IMPLICIT
            && self.builtins.contains_key(&decl)
    }

    fn make_library_function(&mut self, decl: DeclId, info: BuiltinInfo) {
        let name = self.name_of(decl);
        let (scanf, has_format) = (name.contains("scanf"), name.contains("scanf") || name.contains("printf"));
        let format = self.types().signature(self.tree[decl].ty).filter(|_| has_format).map(|signature| {
            let count = signature.parameters.len() as u8;
            let (format, first_argument) = if signature.variadic { (count, count + 1) } else { (count - 1, 0) };
            FormatAttribute { scanf, format, first_argument }
        });
        let data = &mut self.tree[decl];
        data.flags |= DeclFlags::LIBRARY;
        data.attributes.flags |= info.flags;
        data.attributes.format = data.attributes.format.or(format);
        self.builtins.insert(decl, info.action);
    }

    /// Gives the first declaration of an external function the meaning that its name has in the C library.
    pub fn recognize_library_function(&mut self, decl: DeclId) {
        let name = self.name_of(decl);
        if builtins::is_like_setjmp(&name) {
            return self.tree[decl].attributes.flags |= AttributeFlags::RETURNS_TWICE;
        }
        let info = builtins::library_function(&name, self.options).or_else(|| {
            builtins::reserved(&name)
                .filter(|info| !matches!(info.action, Action::Call | Action::Special(Special::SizedAtomic(..))))
        });
        let Some((info, standard)) = info.and_then(|info| Some((info, self.builtin_type(info)?))) else { return };
        let (data, types) = (&self.tree[decl], self.types());
        let (Some(own), Some(expected)) = (types.signature(data.ty), types.signature(standard)) else { return };
        let alike = |&one: &Type, &other: &Type| {
            let same_class =
                types.is_pointer(one) == types.is_pointer(other) && types.is_float(one) == types.is_float(other);
            same_class && types.size(one) == types.size(other) && !types.is_record(one)
        };
        let same_parameters = own.variadic == expected.variadic
            && own.parameters.len() == expected.parameters.len()
            && own.parameters.iter().zip(&expected.parameters).all(|(one, other)| alike(one, other));
        let is_implicit = data.flags.contains(DeclFlags::IMPLICIT);
        if !is_implicit && !(alike(&own.result, &expected.result) && (same_parameters || !own.prototyped)) {
            let message = msg!(
                "conflicting types for built-in function '{0}'; expected '{1}'",
                self.name_of(decl),
                self.spell(standard)
            );
            return self.warning(Warning::BuiltinDeclarationMismatch, data.location, message);
        }
        if !own.prototyped {
            if data.flags.contains(DeclFlags::DEFINED) {
                return;
            }
            let signature =
                Signature { result: if is_implicit { expected.result } else { own.result }, ..expected.clone() };
            self.tree[decl].ty = self.tree.types.function(signature);
            self.tree[decl].flags |= DeclFlags::BORROWED_PROTOTYPE;
        }
        self.make_library_function(decl, info);
    }

    /// A call of a function of the run-time library that has no builtin.
    fn runtime_call(&mut self, name: Symbol, arguments: &[ExprId], result: Type, location: Location) -> ExprId {
        let parameters = arguments.iter().map(|&argument| self.ty(argument)).collect();
        let ty = self.tree.types.function(Signature { result, parameters, variadic: false, prototyped: true });
        let function = self.external_function(name, ty, location);
        let callee = self.reference(function, location);
        self.call(callee, arguments.to_vec())
    }

    /// The value of an argument that must be a constant in `range`.
    fn constant_argument(
        &mut self,
        name: Symbol,
        index: usize,
        argument: ExprId,
        accepts: impl FnOnce(i128) -> bool,
    ) -> ExprId {
        let (reduced, location) = (self.reduce(argument), self.location(argument));
        match self.int_value(reduced) {
            Some(value) if accepts(value) => reduced,
            Some(value) => {
                self.fail(location, msg!("argument {0} of '{1}' cannot be {2}", index + 1, self.text(name), value))
            }
            None => self.fail(location, msg!("argument {0} of '{1}' must be a constant", index + 1, self.text(name))),
        }
    }

    /// Yields `value` after evaluating those of `others` that have effects.
    fn keeping_effects(&mut self, others: &[ExprId], value: ExprId) -> ExprId {
        let effects: Vec<_> =
            others.iter().copied().filter(|&other| self.has(other, ExprFlags::SIDE_EFFECTS)).collect();
        self.after(effects, value)
    }

    /// Rewrites a call whose arguments have been converted to its prototype. `None` leaves it a call.
    pub fn typed_builtin(
        &mut self,
        action: Action,
        (name, location): Name,
        arguments: &[ExprId],
        ty: Type,
    ) -> Option<ExprId> {
        let special = match action {
            Action::Call => return self.fold_library(name, arguments, ty, location),
            Action::Expand(builtin) => return Some(self.expand_builtin(builtin, (name, location), arguments, ty)),
            Action::Special(special) => special,
        };
        Some(match special {
            Special::Alloca => self.alloca((name, location), arguments, ty),
            Special::Carry(operation) => self.with_carry(operation, arguments, ty, location),
            Special::Power => self.integer_power(arguments, ty, location),
            Special::ComplexOperator(operator) => self.unary(operator, arguments[0], location),
            Special::Expect => {
                let expected = self.operation(Builtin::Expect, &arguments[..2], ty, location);
                self.keeping_effects(&arguments[2..], expected)
            }
            Special::FirstArgument => {
                let first = self.convert(arguments[0], ty);
                self.keeping_effects(&arguments[1..], first)
            }
            Special::File | Special::Function | Special::Line => self.source_position(special, ty, location),
            Special::Infinity => self.infinity(ty, location),
            Special::Nan { quiet } => return self.nan(quiet, arguments[0], ty, location),
            Special::ObjectSize => self.object_size((name, location), arguments, ty),
            Special::Prefetch => self.prefetch((name, location), arguments),
            _ => self.generic_builtin(special, (name, location), arguments),
        })
    }

    fn expand_builtin(&mut self, builtin: Builtin, (name, location): Name, arguments: &[ExprId], ty: Type) -> ExprId {
        let mut arguments = arguments.to_vec();
        match builtin {
            Builtin::FrameAddress | Builtin::ReturnAddress => {
                arguments[0] = self.constant_argument(name, 0, arguments[0], |_| true)
            }
            Builtin::Longjmp => {
                self.constant_argument(name, 1, arguments[1], |value| value == 1);
                arguments.pop();
            }
            Builtin::Target(id) => {
                let machine = self.target.machine();
                for (index, argument) in
                    arguments.iter_mut().enumerate().filter(|(index, _)| machine.builtin_needs_constant(id, *index))
                {
                    // A parameter of an inline function may yet become constant, which expansion checks.
                    let reduced = self.reduce(*argument);
                    if self.int_value(reduced).is_some()
                        || !self
                            .current_function()
                            .is_some_and(|function| self.tree[function].flags.contains(DeclFlags::INLINE))
                    {
                        *argument = self.constant_argument(name, index, reduced, |value| {
                            machine.builtin_accepts_constant(id, index, value as i64)
                        });
                    }
                }
            }
            _ => {}
        }
        self.operation(builtin, &arguments, ty, location)
    }

    fn source_position(&mut self, special: Special, ty: Type, location: Location) -> ExprId {
        let position = self.sources.position(location);
        let text = match special {
            Special::Line => return self.int(position.map_or(0, |position| position.line).into(), ty, location),
            Special::File => position.map_or("", |position| position.file).to_string(),
            _ => self.current_function().map(|function| self.name_of(function).into_owned()).unwrap_or_default(),
        };
        let string = self.text_literal(&text, location);
        self.value(string)
    }

    /// Folds the library functions that constant expressions commonly hold.
    fn fold_library(&mut self, name: Symbol, arguments: &[ExprId], ty: Type, location: Location) -> Option<ExprId> {
        let value = match (self.names.bytes(name), arguments) {
            (b"strlen", &[text]) => self.literal_text(text)?.len() as i128,
            (b"strcmp", &[left, right]) => self.literal_text(left)?.cmp(self.literal_text(right)?) as i128,
            _ => return None,
        };
        let constant = self.int(value, ty, location);
        Some(self.flagged(constant, ExprFlags::NOT_INTEGER_CONSTANT))
    }

    /// Rewrites a call of a builtin that looks at its arguments as they are.
    pub fn generic_builtin(&mut self, special: Special, name: Name, arguments: &[ExprId]) -> ExprId {
        let allowed = match special {
            Special::Intrinsic => return self.intrinsic_call(name, arguments),
            Special::Atomic(atomic) | Special::SizedAtomic(atomic, _) => atomic::argument_counts(atomic),
            Special::Bits {
                query: BitQuery::Count(Builtin::CountLeadingZeros | Builtin::CountTrailingZeros), ..
            } => 1..=2,
            Special::Bits { .. } => 1..=1,
            Special::Classify(_) | Special::ClassifyType | Special::ConstantP | Special::SignBit | Special::VaEnd => {
                1..=1
            }
            Special::Compare(_) | Special::Complex | Special::VaCopy | Special::VaStart => 2..=2,
            Special::Shuffle => 2..=3,
            Special::FpClassify => 6..=6,
            Special::ShuffleVector | Special::Tgmath => 3..=usize::MAX,
            _ => 3..=3,
        };
        let location = name.1;
        if !self.has_arguments(Some(name.0), arguments, allowed, location) {
            return self.erroneous(location);
        }
        let values: Vec<_> = match special {
            Special::VaStart | Special::VaEnd | Special::VaCopy => {
                return self.variable_arguments(special, name, arguments);
            }
            Special::ClassifyType | Special::ConstantP => vec![self.value(arguments[0])],
            _ => arguments.iter().map(|&argument| self.operand(argument)).collect(),
        };
        let result = match special {
            _ if values.iter().any(|&value| self.is_error(value)) => return self.erroneous(location),
            Special::Atomic(atomic) => self.atomic_builtin(atomic, name, &values),
            Special::SizedAtomic(atomic, bytes) => self.atomic_of_size(atomic, bytes, name, &values),
            Special::Bits { query, of_complement } => self.bit_query(query, of_complement, &values, location),
            Special::Classify(class) => self.classify_float(class, values[0], location),
            Special::ClassifyType => Some(self.int(self.type_class(self.ty(values[0])), Type::INT, location)),
            Special::Compare(test) => self.compare_floats(test, values[0], values[1], location),
            Special::Complex => self.make_complex(values[0], values[1], location),
            Special::ConstantP => Some(self.constant_p(values[0], location)),
            Special::FpClassify => self.fpclassify(&values, location),
            Special::Overflow { operation, stores } => self.overflow(operation, stores, &values, location),
            Special::Shuffle => self.shuffle(&values, location),
            Special::ShuffleVector => self.shuffle_vector(&values, location),
            Special::SignBit => self
                .types()
                .is_float(self.ty(values[0]))
                .then(|| self.operation(Builtin::SignBit, &values, Type::INT, location)),
            Special::Tgmath => self.tgmath(&values),
            _ => unreachable!("the other builtins have prototypes"),
        };
        result
            .unwrap_or_else(|| self.fail(location, msg!("invalid argument types in call to '{0}'", self.text(name.0))))
    }

    /// The number that `__builtin_classify_type` gives a type.
    fn type_class(&self, ty: Type) -> i128 {
        match self.types().kind(ty) {
            TypeKind::Void => 0,
            TypeKind::Int(_) | TypeKind::Enum(_) => 1,
            TypeKind::Pointer(_) | TypeKind::Array { .. } | TypeKind::Function(_) => 5,
            TypeKind::Float(_) => 8,
            TypeKind::Complex(_) => 9,
            TypeKind::Record(id) => 12 + i128::from(self.types()[id].is_union),
            TypeKind::Vector { .. } | TypeKind::Sizeless { .. } => 19,
            TypeKind::Error | TypeKind::Nullptr => -1,
        }
    }

    fn constant_p(&mut self, value: ExprId, location: Location) -> ExprId {
        let reduced = if self.is_strictly_constant(value) { self.reduce(value) } else { value };
        let is_constant = self.is_literal(reduced) || self.literal_text(value).is_some();
        let may_become = self.options.optimize()
            && self.types().is_real(self.ty(value))
            && !self.has(value, ExprFlags::SIDE_EFFECTS);
        match is_constant || !may_become || self.functions.is_empty() {
            true => {
                let answer = self.int(is_constant.into(), Type::INT, location);
                self.flagged(answer, ExprFlags::CONSTANT_TEST)
            }
            false => {
                let test = self.builtin(Builtin::ConstantP, &[value], Type::INT, location);
                self.tree[test].flags -= ExprFlags::NOT_CONSTANT;
                test
            }
        }
    }
}
