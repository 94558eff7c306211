//! Calls, and the fetching of variable arguments.

use std::rc::Rc;

use smallvec::SmallVec;

use super::alias::Route;
use super::place::Place;
use super::{CType, Lowering, Operand};
use crate::c::builtins::Builtin;
use crate::c::tree::{DeclId, Expr, ExprId, ExprKind};
use crate::gimple::{CallData, Effects, FunctionFlags, Op, Type, Value};
use crate::support::arith::{BinaryOp, UnaryOp};
use crate::target::abi::{CallPlan, Passing};

type Values = SmallVec<[Value; 8]>;

impl Lowering<'_, '_> {
    pub(super) fn call(&mut self, callee: ExprId, arguments: &[ExprId], call: &Expr) -> Operand {
        self.call_into(callee, arguments, call, None)
    }

    /// `destination` is a new object in which a result that is returned in memory may be built.
    pub(super) fn call_into(
        &mut self,
        callee: ExprId,
        arguments: &[ExprId],
        call: &Expr,
        destination: Option<Place>,
    ) -> Operand {
        let tree = self.tree;
        let is_pack = |last: ExprId| matches!(tree[last].kind, ExprKind::Builtin { builtin: Builtin::VaArgPack, .. });
        let (arguments, forwarded) = match arguments {
            [written @ .., last] if is_pack(*last) => (written, self.forwarded_arguments()),
            _ => (arguments, Vec::new()),
        };
        let types = arguments.iter().map(|&argument| tree[argument].ty).chain(forwarded.iter().map(|place| place.ty));
        let types: SmallVec<[CType; 8]> = types.collect();
        let named = match tree[callee].kind {
            ExprKind::AddressOf(function) if let ExprKind::Decl(id) = tree[function].kind => Some(id),
            _ => None,
        };
        let (address, mut plan) = self.callee(callee, named, &types, call.ty);
        let mut values = Values::from_slice(&[address]);
        for (index, (&ty, passing)) in types.iter().zip(&plan.params).enumerate() {
            let value = match arguments.get(index) {
                Some(&argument) => self.value(argument),
                None => self.load_plainly(forwarded[index - arguments.len()]),
            };
            let is_plain_read = arguments.get(index).is_some_and(|&it| matches!(tree[it].kind, ExprKind::Load(_)));
            match value {
                Operand::Memory(place) if *passing == Passing::Lent && is_plain_read && self.can_lend(place) => {
                    values.push(place.address)
                }
                _ => self.pass(value, ty, passing, &mut values),
            }
        }
        if let Some(parent) = named.and_then(|id| self.unit.parent(id)) {
            self.unit.add_static_chain(Rc::make_mut(&mut plan));
            values.push(self.frame_address(parent));
        }
        self.location = call.location;
        self.finish_call(values, &plan, call.ty, destination)
    }

    /// Whether a callee can copy the object as it would any other of its type.
    fn can_lend(&self, place: Place) -> bool {
        !place.is_volatile && place.align >= self.align_of(self.types.main(place.ty))
    }

    /// What to call, and how. `named` is the function, if the call is direct.
    fn callee(
        &mut self,
        callee: ExprId,
        named: Option<DeclId>,
        arguments: &[CType],
        result: CType,
    ) -> (Value, Rc<CallPlan>) {
        if let Some(instance) = named.and_then(|id| self.unit.instance_for(id, arguments)) {
            return (self.symbol_address(instance), Rc::new(self.unit.plan(arguments.iter().copied(), None, result)));
        }
        let function = self.types.pointee(self.tree[callee].ty).expect("a callee is a pointer");
        let address = match named {
            Some(id) => self.static_variable(id).address,
            None => self.scalar(callee),
        };
        (address, self.unit.call_plan(function, arguments.iter().copied()))
    }

    pub(super) fn forwarded_arguments(&mut self) -> Vec<Place> {
        self.lacks_forwarded |= self.forwarded.is_none();
        self.forwarded.clone().unwrap_or_default()
    }

    pub(super) fn call_runtime(
        &mut self,
        name: &str,
        effects: Effects,
        arguments: &[(Operand, CType)],
        result: CType,
    ) -> Operand {
        let plan = self.unit.plan(arguments.iter().map(|argument| argument.1), None, result);
        let callee = self.unit.runtime_function(name, effects);
        let mut values = Values::from_slice(&[self.symbol_address(callee)]);
        for (&(value, ty), passing) in arguments.iter().zip(&plan.params) {
            self.pass(value, ty, passing, &mut values);
        }
        self.finish_call(values, &plan, result, None)
    }

    /// Appends the scalars that stand for an argument, or for a result that is not returned in memory.
    pub(super) fn pass(&mut self, value: Operand, ty: CType, passing: &Passing, values: &mut Values) {
        match passing {
            Passing::Direct => values.push(value.scalar()),
            Passing::Pieces(pieces) if pieces.is_empty() => {}
            Passing::Pieces(pieces) => {
                let object = self.in_memory(value, ty);
                values.extend(pieces.iter().map(|&piece| self.load_piece(object, piece)));
            }
            // Even where the call makes a copy, a later argument may change the original first.
            Passing::Reference | Passing::Copied | Passing::Lent => {
                values.push(self.copy_to_temporary(value, ty).address)
            }
        }
    }

    /// `values` are the callee and its arguments.
    fn finish_call(&mut self, mut values: Values, plan: &CallPlan, ty: CType, destination: Option<Place>) -> Operand {
        let in_memory = (plan.result == Passing::Reference).then(|| destination.unwrap_or_else(|| self.temporary(ty)));
        if let Some(result) = in_memory {
            values.insert(1, result.address);
        }
        let call = self.func.calls.push(CallData { signature: plan.signature.clone(), is_tail: false });
        let types: SmallVec<[Type; 2]> = plan.signature.results.iter().map(|result| result.ty).collect();
        let call = self.emit_statement(Op::Call(call), &values, &types);
        if let Some(callee) = self.func.callee(call) {
            self.calls_setjmp |= self.unit.module.symbols[callee].has(FunctionFlags::RETURNS_TWICE);
            if self.unit.module.symbols[callee].has(FunctionFlags::NO_RETURN) {
                self.terminate(Op::Unreachable, &[], &[]);
            }
        }
        let result = match (&plan.result, in_memory) {
            (_, Some(result)) => result,
            _ if !self.unit.has_values(ty) => return Operand::Void,
            (Passing::Pieces(pieces), None) => {
                let result = destination.unwrap_or_else(|| self.temporary(ty));
                self.store_pieces(result, pieces, self.func[call].results());
                result
            }
            _ => return Operand::Scalar(self.func[call].result()),
        };
        self.load_plainly(result)
    }

    /// `va_arg`: takes a `ty` from where `list` points, and moves `list` past it.
    pub(super) fn variable_argument(&mut self, list: Place, ty: CType) -> Operand {
        let slot = self.unit.target.variadic_slot(&self.unit.abi_type(ty));
        let least = self.unit.target.variadic_slot(&self.unit.abi_type(CType::INT)).align;
        let mut next = self.load(list).scalar();
        if slot.align > least {
            let address = self.as_integer(next);
            let negated = self.unary(UnaryOp::Neg, address);
            let padding = self.binary_constant(BinaryOp::And, negated, (slot.align.bytes() - 1).into());
            next = self.pointer_add(next, padding);
        }
        let after = self.offset_pointer(next, slot.size);
        self.store(list, Operand::Scalar(after));
        let mut argument = self.part(Place::new(next, slot.align, ty), slot.offset, ty);
        if slot.by_reference {
            let address = self.load_raw(argument, 0, self.pointer_type());
            argument = self.pointee(address, ty);
        }
        self.load_plainly(Place { route: Route::Untyped, ..argument })
    }
}
