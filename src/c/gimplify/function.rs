//! A function as a whole: its parameters, its local variables and its returns.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use super::emit::scalar_type;
use super::forwarding::Instance;
use super::place::Place;
use super::{CType, Lowering, Operand, Unit};
use crate::c::tree::{
    AttributeFlags, DeclFlags, DeclId, DeclKind, Definition, ExprId, ExprKind, FunctionBody, Storage,
};
use crate::c::types::Qualifiers;
use crate::diagnostics::{Diagnostic, Severity, msg};
use crate::gimple::{Effects, Function, Intrinsic, Linkage, Op, Symbol, Type, Value};
use crate::md::Machine;
use crate::support::cfg::Cfg;
use crate::support::memory::Align;
use crate::target::Targets;
use crate::target::abi::{CallPlan, Passing};

/// Where a parameter or automatic variable is.
#[derive(Clone, Copy)]
pub enum Local {
    At(Value, Align),
    /// Of variable size. One slot holds its address, and another the stack pointer from before it was allocated.
    Allocated {
        address: Place,
        stack: Place,
    },
}

/// How many of a signature's scalars stand for one C parameter.
fn scalar_count(passing: &Passing) -> usize {
    if let Passing::Pieces(pieces) = passing { pieces.len() } else { 1 }
}

impl Unit<'_> {
    fn definition_plan(&self, instance: &Instance, body: &FunctionBody) -> CallPlan {
        let (tree, id) = (self.tree, instance.decl);
        let signature = tree.types.signature(tree[id].ty).expect("a function has a function type");
        let parameters = body.parameters.iter().map(|&parameter| tree[parameter].ty);
        let forwarded = instance.forwarded.as_deref().unwrap_or_default().iter().copied();
        let named = (signature.variadic && instance.forwarded.is_none()).then_some(body.parameters.len());
        let mut plan = self.plan(parameters.clone().chain(forwarded), named, signature.result);
        let mut index = usize::from(plan.result == Passing::Reference);
        for (ty, passing) in parameters.zip(&plan.params) {
            if ty.qualifiers().contains(Qualifiers::RESTRICT) {
                Arc::make_mut(&mut plan.signature).params[index].is_restrict = true;
            }
            index += scalar_count(passing);
        }
        if self.parent(id).is_some() {
            self.add_static_chain(&mut plan);
        }
        plan
    }

    pub(super) fn define_function(&mut self, instance: &Instance, symbol: Symbol, body: &FunctionBody) {
        let (tree, id, plan) = (self.tree, instance.decl, self.definition_plan(instance, body));
        for nested in self.frames.get(&id).map(|frame| frame.nested_functions.clone()).unwrap_or_default() {
            if let Definition::Function(body) = &tree[nested].definition {
                let symbol = self.symbol(nested);
                self.define_function(&nested.into(), symbol, body);
            }
        }
        let around = self.options;
        self.options = tree[id].attributes.options.as_deref().unwrap_or(self.unit_options);
        let mut lowering = Lowering {
            unit: self,
            tree,
            types: &tree.types,
            decl: id,
            func: Function::new(symbol, plan.signature.clone()),
            plan: Rc::new(plan),
            block: Some(Cfg::ENTRY),
            location: tree[id].location,
            old: (Operand::Void, CType::VOID),
            scoped_slots: Vec::new(),
            temporaries: Vec::new(),
            computed_gotos: Vec::new(),
            frame: None,
            calls_setjmp: false,
            forwarded: None,
            lacks_forwarded: false,
        };
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| lowering.body(body, instance.forwarded.as_deref()))) {
            let message = msg!("while lowering function '{0}' to GIMPLE", lowering.unit.module.symbols[symbol].name);
            lowering.unit.diagnostics.report(Diagnostic::new(Severity::Note, None, lowering.location, message));
            resume_unwind(panic);
        }
        let Lowering { func, lacks_forwarded, .. } = lowering;
        self.options = around;
        let data = &mut self.module.symbols[symbol];
        if !lacks_forwarded {
            self.module.bodies[symbol] = Some(Box::new(func));
        } else if data.linkage == Linkage::InlineOnly {
            (data.linkage, data.is_defined) = (Linkage::External, false);
        } else {
            let message = msg!("'__builtin_va_arg_pack' is valid only in a function that is always inlined");
            self.diagnostics.error(data.location, message);
        }
    }
}

impl<'a> Lowering<'_, 'a> {
    /// The description that this function is compiled with.
    pub(super) fn machine(&self) -> &'a Machine {
        let targets = Targets { unit: self.unit.target, options: self.unit.unit_options };
        targets.of(&self.unit.module.symbols[self.func.symbol]).machine()
    }

    fn body(&mut self, body: &FunctionBody, forwarded: Option<&[CType]>) {
        let is_naked = self.tree[self.decl].attributes.flags.contains(AttributeFlags::NAKED);
        if !is_naked {
            self.make_frame();
            self.receive_parameters(&body.parameters, forwarded);
            self.call_profiler("__cyg_profile_func_enter");
            self.receive_nonlocal_gotos();
        }
        self.describe_function(&body.parameters);
        self.outermost_block(body.body);
        self.location = body.end;
        if is_naked {
            self.terminate(Op::Unreachable, &[], &[]);
        } else if self.block.is_some() {
            self.return_statement(None, &[]);
        }
        self.dispatch_computed_gotos();
        self.func.remove_unreachable_blocks();
        if self.calls_setjmp {
            self.pin_variables();
        }
        self.func.sweep();
    }

    /// For `-finstrument-functions`, tells `hook` the address of this function and of its caller.
    fn call_profiler(&mut self, hook: &str) {
        let decl = &self.tree[self.decl];
        let is_exempt = decl.attributes.flags.contains(AttributeFlags::NO_INSTRUMENT)
            || decl.flags.contains(DeclFlags::INLINE_ONLY);
        if self.unit.options.flags.instrument_functions && !is_exempt {
            let level = self.constant(Type::I32, 0);
            let addresses = [
                self.symbol_address(self.func.symbol),
                self.intrinsic(Intrinsic::ReturnAddress, &[level], self.pointer_type()),
            ];
            self.call_runtime(
                hook,
                Effects::Any,
                &addresses.map(|address| (Operand::Scalar(address), CType::VOID_POINTER)),
                CType::VOID,
            );
        }
    }

    fn receive_parameters(&mut self, parameters: &[DeclId], forwarded: Option<&[CType]>) {
        let (plan, incoming) = (self.plan.clone(), self.func.params.clone());
        let mut incoming = &incoming[usize::from(plan.result == Passing::Reference)..];
        let mut arrivals = plan.params.iter().map(|passing| {
            (passing, incoming.split_off(..scalar_count(passing)).expect("the signature has each parameter"))
        });
        for (&parameter, (passing, values)) in parameters.iter().zip(&mut arrivals) {
            let ty = self.tree[parameter].ty;
            // Without optimization every parameter gets a slot, where a debugger finds it.
            let may_stay = self.unit.options.optimize() || self.types.has_variable_size(ty);
            if matches!(passing, Passing::Reference | Passing::Copied) && may_stay {
                self.receive_in_memory(parameter, Place::new(values[0], self.align_of(self.types.main(ty)), ty));
            } else {
                let place = self.local(parameter);
                self.receive(place, passing, values);
            }
        }
        let receive = |(&ty, (passing, values))| {
            let place = self.temporary(ty);
            self.receive(place, passing, values);
            place
        };
        self.forwarded = forwarded.map(|types| types.iter().zip(arrivals).map(receive).collect());
    }

    fn receive(&mut self, place: Place, passing: &Passing, values: &[Value]) {
        let value = match passing {
            Passing::Pieces(pieces) => return self.store_pieces(place, pieces, values.iter().copied()),
            Passing::Direct => Operand::Scalar(values[0]),
            Passing::Reference | Passing::Copied | Passing::Lent => {
                self.load_plainly(self.pointee(values[0], self.types.main(place.ty)))
            }
        };
        self.store_plainly(place, value);
    }

    /// A parameter that arrives in memory stays there, unless a nested function needs it in the frame.
    fn receive_in_memory(&mut self, parameter: DeclId, incoming: Place) {
        match self.storage_in_frame(parameter) {
            None => self.unit.locals[parameter] = Some((self.func.symbol, Local::At(incoming.address, incoming.align))),
            Some(Local::Allocated { address, .. }) => _ = self.store(address, Operand::Scalar(incoming.address)),
            Some(Local::At(address, align)) => {
                _ = self.store_plainly(Place { address, align, ..incoming }, Operand::Memory(incoming))
            }
        }
    }

    pub(super) fn declared_align(&self, id: DeclId) -> Align {
        let decl = &self.tree[id];
        Align::of(decl.attributes.align.unwrap_or_else(|| self.types.align(decl.ty)).into())
    }

    /// Storage is made on first use, since a jump may bypass the declaration.
    fn storage(&mut self, id: DeclId) -> Local {
        let decl = &self.tree[id];
        if let Some(local) = self.storage_in_frame(id) {
            if self.types.sizeless(decl.ty).is_some() {
                self.error(msg!("a nested function cannot use a sizeless variable of the function around it"));
            }
            return local;
        }
        let known = self.unit.locals[id].filter(|entry| entry.0 == self.func.symbol).map(|entry| entry.1);
        let local = known.unwrap_or_else(|| match self.types.fixed_size(decl.ty) {
            Some(size) => {
                let align = self.comfortable_align(size, self.declared_align(id));
                Local::At(self.new_slot(size, align, decl.name.map(|name| self.unit.name(name))), align)
            }
            None if self.types.sizeless(decl.ty).is_some() => {
                let place = self.temporary(decl.ty);
                Local::At(place.address, place.align)
            }
            None => {
                let (bytes, name) = (self.pointer_type().bytes().into(), decl.name.map(|name| self.unit.name(name)));
                let address =
                    Place::new(self.new_slot(bytes, Align::of(bytes), name), Align::of(bytes), CType::VOID_POINTER);
                Local::Allocated { address, stack: self.temporary(CType::VOID_POINTER) }
            }
        });
        self.unit.locals[id] = Some((self.func.symbol, local));
        local
    }

    pub(super) fn local(&mut self, id: DeclId) -> Place {
        let ty = self.tree[id].ty;
        match self.storage(id) {
            Local::At(address, align) => Place::new(address, align, ty),
            Local::Allocated { address, .. } => Place::new(self.load(address).scalar(), self.declared_align(id), ty),
        }
    }

    pub(super) fn declare(&mut self, id: DeclId) {
        let decl = &self.tree[id];
        if decl.kind != DeclKind::Variable(Storage::Automatic) {
            return;
        }
        match self.storage(id) {
            Local::At(address, _) => {
                let has_own_slot = self.unit.locals[id].is_some();
                let stays_in_memory =
                    decl.flags.contains(DeclFlags::ADDRESS_TAKEN) || scalar_type(self.types, decl.ty).is_none();
                if has_own_slot && stays_in_memory && decl.name.is_some() && self.unit.options.optimize() {
                    self.scoped_slots.push(address);
                }
            }
            Local::Allocated { address, stack } => {
                let saved = self.intrinsic(Intrinsic::StackSave, &[], self.pointer_type());
                self.store(stack, Operand::Scalar(saved));
                let size = self.size_of(decl.ty);
                let allocated = self.allocate(size, self.declared_align(id));
                self.store(address, Operand::Scalar(allocated));
                self.receive_nonlocal_gotos();
            }
        }
        if let Definition::Automatic(initializer) = &decl.definition {
            let place = self.variable(id);
            self.initialize(place, initializer);
        }
    }

    /// Runs the cleanups of the variables whose scope is being left, and frees those of variable size.
    pub(super) fn leave_scopes(&mut self, variables: &[DeclId]) {
        for &id in variables {
            if self.block.is_none() {
                return;
            }
            if let Some(cleanup) = self.tree[id].attributes.cleanup {
                self.discard(cleanup);
            }
            if let Local::Allocated { stack, .. } = self.storage(id)
                && !self.tree[id].flags.contains(DeclFlags::KEEPS_STACK)
            {
                let saved = self.load(stack).scalar();
                self.emit_statement(Op::Intrinsic(Intrinsic::StackRestore), &[saved], &[]);
            }
        }
    }

    /// A call builds a result that is returned in memory where this function's own result goes.
    fn returned_value(&mut self, id: ExprId) -> Operand {
        let expr = self.tree[id];
        match expr.kind {
            ExprKind::Call { callee, arguments } if self.plan.result == Passing::Reference => {
                let result = self.pointee(self.func.params[0], self.types.main(expr.ty));
                self.call_into(callee, self.tree.list(arguments), &expr, Some(result))
            }
            _ => self.value(id),
        }
    }

    pub(super) fn return_statement(&mut self, value: Option<ExprId>, leaves: &[DeclId]) {
        let (plan, mut results) = (self.plan.clone(), SmallVec::new());
        match value.map(|value| (self.returned_value(value), self.tree[value].ty)) {
            None | Some((Operand::Void, _)) => {
                results.extend(plan.signature.results.iter().map(|result| self.undefined(result.ty)))
            }
            Some((value, ty)) if plan.result == Passing::Reference => {
                self.store_plainly(self.pointee(self.func.params[0], self.types.main(ty)), value);
            }
            Some((value, ty)) => self.pass(value, ty, &plan.result, &mut results),
        }
        // Some conventions also give the address of the result back.
        if plan.result == Passing::Reference && !plan.signature.results.is_empty() {
            results = SmallVec::from_slice(&self.func.params[..1]);
        }
        self.leave_scopes(leaves);
        self.call_profiler("__cyg_profile_func_exit");
        self.terminate(Op::Return, &results, &[]);
    }
}
