//! The function's entry and returns, and its calls.

use super::Expander;
use crate::gimple::{Call, Effects, FunctionFlags, Op, Stmt, Type, Value};
use crate::rtl::emit::{CallRequest, Condition};
use crate::rtl::{Code, InsnKind, MemAttrs, Rtx};
use crate::support::arith::Comparison;
use crate::support::memory::Align;
use crate::support::mode::Mode;
use crate::target::abi::{Assignment, Place, Signature};
use smallvec::SmallVec;

/// No routine that the compiler calls by itself takes more words than this.
const LIBRARY_CALL_WORDS: usize = 6;

impl Expander<'_> {
    pub(super) fn entry(&mut self) {
        let (target, signature) = (self.emitter.target, &self.source.signature);
        if let Some(calls) = target.operand_calls() {
            let values = calls.receive(&mut self.emitter, signature);
            self.unnamed_arguments = values.get(signature.params.len()).copied();
            return self.source.params.iter().zip(values).for_each(|(&param, x)| self.define(param, x));
        }
        let (assignment, registers) = (target.assign_places(signature), target.frame_registers());
        let frame = &mut self.emitter.func.frame;
        let file = target.machine().registers();
        frame.preserved = file.all - file.fixed - file.call_saved - assignment.clobbered;
        frame.has_alloca = self.usage.has_alloca;
        frame.needs_frame_pointer = self.usage.has_alloca || !self.options.flags.omit_frame_pointer;
        frame.calls_returns_twice = self.usage.calls_returns_twice;
        if self.usage.has_alloca {
            self.reserve_outgoing_area();
        }
        if self.usage.has_va_start {
            self.store_unnamed_registers(&assignment);
        }
        for &place in assignment.params.iter().flatten() {
            if let Place::Register { reg, mode } = place {
                self.emitter.func.incoming |= target.machine().register_span(reg, mode);
            }
        }
        let values = self.emitter.receive(&signature.params, &assignment.params, registers.arguments);
        for (&param, x) in self.source.params.iter().zip(values) {
            let x = if self.emitter.func.pool.code(x) == Code::Plus {
                self.emitter.force_reg(self.mode(param), x)
            } else {
                x
            };
            self.define(param, x);
        }
    }

    /// Puts the unnamed arguments that came in registers next to those that came on the stack.
    fn store_unnamed_registers(&mut self, assignment: &Assignment) {
        let (word, base) = (self.emitter.word_mode(), self.emitter.target.frame_registers().arguments);
        let start = self.emitter.frame_address(base, assignment.unnamed_offset);
        let area = self.emitter.func.pool.mem(word, start, MemAttrs::aligned(Align::of(word.bytes().into())));
        for (index, &register) in (0..).zip(&assignment.unnamed_registers) {
            let (place, incoming) = (
                self.emitter.offset_mem(area, word, index * i64::from(word.bytes())),
                self.emitter.func.pool.reg(word, register),
            );
            self.emitter.func.incoming.insert(register);
            self.emitter.emit_move(place, incoming);
        }
        self.emitter.func.frame.unnamed_bytes = assignment.unnamed_offset.min(0).unsigned_abs();
        self.unnamed_arguments = Some(start);
    }

    /// `alloca` gives out the space above the outgoing arguments, so their size has to be known before the first call.
    fn reserve_outgoing_area(&mut self) {
        let (source, target) = (self.source, self.emitter.target);
        let word = target.scalar_param(Type::of(self.emitter.word_mode()), true);
        let library = Signature { params: vec![word; LIBRARY_CALL_WORDS], ..Signature::default() };
        let called = source.all_stmts().filter_map(|stmt| {
            if let Op::Call(call) = source[stmt].op { Some(&*source.calls[call].signature) } else { None }
        });
        let bytes = called.chain([&library]).map(|signature| target.assign_places(signature).stack_bytes).max();
        self.emitter.func.frame.outgoing_bytes = bytes.unwrap_or(0).next_multiple_of(target.stack_align().bytes());
    }

    pub(super) fn leave(&mut self, values: &[Value]) {
        let (target, signature, values) = (self.emitter.target, &self.source.signature, self.arguments(values));
        let registers: SmallVec<[Rtx; 4]> = if let Some(calls) = target.operand_calls() {
            calls.hand_back(&mut self.emitter, signature, &values);
            SmallVec::new()
        } else {
            self.emitter.pass(&signature.results, &target.assign_places(signature).results, &values)
        };
        let pattern = self.emitter.func.pool.make(Code::Return, Mode::VOID, &[]);
        self.emitter.emit(InsnKind::Return(registers[..].into()), pattern);
    }

    /// Does `sqrt` by its pattern, and calls the library only if that gave a NaN, to set `errno`.
    fn checked_square_root(&mut self, stmt: Stmt) -> Option<Rtx> {
        let (data, callee) = (&self.source[stmt], &self.module.symbols[self.source.callee(stmt)?]);
        let (&[_, argument], Some(result)) = (&data.args[..], data.results().next()) else { return None };
        let (mode, is_wanted) = (self.mode(result), self.options.optimize() && !self.options.optimize_size());
        let is_root = matches!((&*callee.name, mode), ("sqrt", Mode::DF) | ("sqrtf", Mode::SF));
        if !(is_root && is_wanted && callee.has(FunctionFlags::STANDARD) && self.mode(argument) == mode) {
            return None;
        }
        let (code, argument) = (self.emitter.find("sqrt", &[mode], "2")?, self.value(argument));
        let (root, done) = (self.emitter.try_pattern(code, mode, &[(mode, argument)])?, self.emitter.new_label());
        self.emitter.branch(Condition { comparison: Comparison::Eq, mode, left: root, right: root }, done, 0.999);
        self.emitter.library_call(&callee.name, Effects::Any, None, &[(Type::of(mode), argument)]);
        self.emitter.place_label(done);
        Some(root)
    }

    /// Does a call of `strlen`, `strcmp` or `strncmp` by its standard pattern, if the description has one.
    fn string_pattern(&mut self, stmt: Stmt) -> Option<Rtx> {
        let (data, callee) = (&self.source[stmt], &self.module.symbols[self.source.callee(stmt)?]);
        let (name, strings) = match (&*callee.name, data.args.len() - 1) {
            _ if !callee.has(FunctionFlags::STANDARD) || !self.options.optimize() || self.options.optimize_size() => {
                return None;
            }
            ("strlen", 1) => ("strlen", 1),
            ("strcmp", 2) => ("cmpstr", 2),
            ("strncmp", 3) => ("cmpstrn", 2),
            _ => return None,
        };
        let mode = self.mode(data.results().next()?);
        let code = self.emitter.find(name, &[mode], "")?;
        let mut inputs = self.inputs(&data.args[1..]);
        for input in &mut inputs[..strings] {
            let address = self.emitter.force_reg(input.0, input.1);
            *input = (Mode::BLK, self.emitter.func.pool.mem(Mode::BLK, address, MemAttrs::aligned(Align::BYTE)));
        }
        if strings == 1 {
            inputs.push((Mode::QI, self.emitter.func.pool.int(0)));
        }
        inputs.push((Mode::SI, self.emitter.func.pool.int(1)));
        self.emitter.try_pattern(code, mode, &inputs)
    }

    /// Does a call of libgcc's `__clear_cache`, which is empty on many targets, by the pattern `clear_cache`.
    fn clear_cache(&mut self, stmt: Stmt) -> Option<()> {
        let (data, callee) = (&self.source[stmt], &self.module.symbols[self.source.callee(stmt)?]);
        let is_wanted = &*callee.name == "__clear_cache" && !callee.is_defined;
        (is_wanted && data.args.len() >= 3 && data.results().len() == 0).then_some(())?;
        self.try_named("clear_cache", &data.args[1..3])
    }

    pub(super) fn call(&mut self, stmt: Stmt, call: Call) {
        if self.clear_cache(stmt).is_some() {
            return;
        }
        let (data, call) = (&self.source[stmt], &self.source.calls[call]);
        if let Some(result) =
            self.math_pattern(stmt).or_else(|| self.checked_square_root(stmt)).or_else(|| self.string_pattern(stmt))
        {
            return self.define(data.result(), result);
        }
        let own_results = &self.source.signature.results;
        let is_tail = call.is_tail
            && self.options.flags.optimize_sibling_calls
            && self.module.symbols[self.source.symbol]
                .function()
                .is_some_and(|it| self.emitter.target.allows_sibling_calls(it))
            && !(self.usage.has_alloca || self.usage.calls_returns_twice || self.usage.has_va_start)
            && (own_results.is_empty() || *own_results == call.signature.results);
        let values = self.arguments(&data.args);
        let effects = self.source.effects(self.module, stmt);
        let request =
            CallRequest { callee: values[0], signature: &call.signature, arguments: &values[1..], effects, is_tail };
        // What follows a sibling call is emitted and then dropped, as nothing leads to it.
        for (result, x) in data.results().zip(self.emitter.call(&request).unwrap_or_default()) {
            self.define(result, x);
        }
    }
}
