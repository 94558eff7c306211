//! What stands for each GIMPLE value in RTL: a register, a constant, an address, or a test that is still to be made.

use super::Expander;
use crate::gimple::analysis::alias::{Base, split_address};
use crate::gimple::{Access, AliasTag, Def, Linkage, Op, Symbol, TlsModel, Value, Visibility};
use crate::rtl::emit::{Condition, Input, label_name};
use crate::rtl::{Code, InsnKind, MemAttrs, MemBase, Rtx, SymbolFlags, SymbolInfo};
use crate::support::arith::Comparison;
use crate::support::memory::Align;
use crate::support::mode::Mode;
use smallvec::SmallVec;

#[derive(Clone, Copy)]
pub enum Lowered {
    Value(Rtx),
    Test(Condition),
}

/// How many pointer additions are followed back in search of the object that an address lies in.
const LONGEST_BASE_SEARCH: usize = 4;

impl Expander<'_> {
    pub(super) fn define(&mut self, value: Value, x: Rtx) {
        let ty = self.source.ty(value);
        if ty.mode == Mode::BI {
            self.emitter.note_extension(x, Mode::BI, false);
        } else if let Some(pseudo) = self.emitter.pseudo_data(x) {
            pseudo.is_pointer |= ty.is_pointer;
        }
        self.values[value] = Some(Lowered::Value(x));
    }

    /// Leaves a test to its users if that does no work twice, and else computes its flag.
    pub(super) fn define_test(&mut self, value: Value, test: Condition) {
        let uses = self.usage.values[value];
        let is_cheap = test.mode.is_int() && !self.emitter.is_multiword(test.mode);
        if !uses.as_value && (is_cheap || (uses.count <= 1 && !uses.in_other_block)) {
            self.values[value] = Some(Lowered::Test(test));
        } else {
            let flag = self.emitter.flag(test);
            self.define(value, flag);
        }
    }

    /// A value as an operand.
    pub(super) fn value(&mut self, value: Value) -> Rtx {
        let x = self.address(value);
        match self.source.def(value) {
            // The virtual frame register is best kept to addresses and this one form of addition.
            Def::Slot { .. } if self.emitter.is_register(x) => self.emitter.copy_to_reg(self.mode(value), x),
            Def::Slot { .. } => self.emitter.force_reg(self.mode(value), x),
            Def::Symbol { symbol, .. } if self.shared_anchor(symbol).is_some() => {
                self.emitter.force_reg(self.mode(value), x)
            }
            _ => x,
        }
    }

    /// A variable's section anchor and its distance from that, if the function needs the anchor for another one too.
    fn shared_anchor(&self, symbol: Symbol) -> Option<(Symbol, u64)> {
        let anchor = self.module.symbols[symbol].variable()?.anchor.filter(|_| !self.usage.needs_symbols);
        anchor.filter(|(anchor, _)| self.usage.anchored.get(anchor) == Some(&None))
    }

    /// A value as an address, which may be a sum that has not been computed.
    pub(super) fn address(&mut self, value: Value) -> Rtx {
        let mode = self.mode(value);
        match (self.values[value], self.source.def(value)) {
            (Some(Lowered::Value(x)), _) => x,
            (Some(Lowered::Test(test)), _) => self.emitter.flag(test),
            (None, Def::Symbol { symbol, offset }) if let Some((anchor, distance)) = self.shared_anchor(symbol) => {
                let anchor = self.symbol(anchor);
                let anchor = self.emitter.force_reg(mode, anchor);
                self.emitter.plus_constant(anchor, offset.wrapping_add_unsigned(distance))
            }
            (None, Def::Symbol { symbol, offset }) => {
                let symbol = self.symbol(symbol);
                let address = self.emitter.plus_constant(symbol, offset);
                self.values[value] = Some(Lowered::Value(address));
                address
            }
            (None, Def::Slot { slot, offset }) => {
                let start = self.frame.address(slot);
                self.emitter.plus_constant(start, offset)
            }
            (None, Def::Label(label)) => {
                self.emitter.local_symbol(label_name(self.source.symbol, label), Align::BYTE, None)
            }
            (None, _) if mode.is_vector() && !self.source.ty(value).mode.is_scalable() => self.vector_constant(value),
            (None, Def::Undefined) if mode.is_scalable() => {
                let register = self.emitter.pseudo(mode);
                let clobber = self.emitter.func.pool.make(Code::Clobber, Mode::VOID, &[register]);
                self.emitter.emit(InsnKind::Plain, clobber);
                register
            }
            // Any value will do for one that is undefined, or whose statement is never reached.
            (None, _) => self.emitter.constant(mode, self.source.constant(value).unwrap_or(0)),
        }
    }

    pub(super) fn arguments(&mut self, values: &[Value]) -> SmallVec<[Rtx; 8]> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    /// Values as the inputs of a pattern.
    pub(super) fn inputs(&mut self, values: &[Value]) -> Vec<Input> {
        values.iter().map(|&value| (self.mode(value), self.value(value))).collect()
    }

    /// The test that a `BOOL` is true.
    pub(super) fn condition(&mut self, value: Value) -> Condition {
        if let Some(Lowered::Test(test)) = self.values[value] {
            return test;
        }
        let flag = self.value(value);
        self.emitter.versus_zero(Comparison::Ne, self.mode(value), flag)
    }

    /// The words of a group, or else the value itself.
    pub(super) fn registers(&self, x: Rtx) -> SmallVec<[Rtx; 4]> {
        self.emitter.func.pool.elements(x).collect()
    }

    fn symbol(&mut self, symbol: Symbol) -> Rtx {
        let data = &self.module.symbols[symbol];
        let is_library = self.emitter.target.position_independence().is_library();
        let is_defined = data.is_defined && data.linkage != Linkage::InlineOnly;
        let is_weak = data.linkage == Linkage::Weak;
        let binds_locally = data.is_local()
            || (is_defined && !is_library && data.linkage != Linkage::Common)
            || (data.visibility != Visibility::Default && (is_defined || !is_weak));
        let mut flags = SymbolFlags::empty();
        flags.set(SymbolFlags::FUNCTION, data.function().is_some());
        flags.set(SymbolFlags::BINDS_LOCALLY, binds_locally);
        flags.set(SymbolFlags::WEAK, is_weak);
        flags.set(SymbolFlags::DEFINED, is_defined);
        flags.set(SymbolFlags::INTERNAL, data.is_local() && is_defined);
        let (thread_local, size) = data.variable().map_or((None, None), |it| (it.thread_local, it.size));
        let allowed_model = match (is_library, binds_locally) {
            (true, false) => TlsModel::GlobalDynamic,
            (true, true) => TlsModel::LocalDynamic,
            (false, false) => TlsModel::InitialExec,
            (false, true) => TlsModel::LocalExec,
        };
        let thread_local = thread_local.map(|model| model.max(allowed_model));
        let info = SymbolInfo { name: data.name.clone(), flags, thread_local, align: data.align, size };
        let mode = self.emitter.pointer_mode();
        self.emitter.func.pool.symbol(mode, info)
    }

    /// The memory at `pointer`, with all that is known about it.
    pub(super) fn memory(&mut self, mode: Mode, pointer: Value, access: Access) -> Rtx {
        let Access { mut align, is_volatile, space, tag } = access;
        // Objects of different types may share frame space, so their accesses have to stay in order.
        let tag = if self.frame.has_shared_space { AliasTag::ANY } else { tag };
        let object = self.object_of(pointer);
        let (base, is_read_only, placement) = match self.source.def(object) {
            Def::Slot { slot, offset } => {
                (MemBase::Slot(self.frame.owner(slot)), false, self.frame.align(slot).at_offset(offset))
            }
            Def::Symbol { symbol, offset } => {
                let data = &self.module.symbols[symbol];
                let is_read_only = !is_volatile && data.variable().is_some_and(|it| it.is_read_only);
                let base = if data.alias_of.is_some() { MemBase::Unknown } else { MemBase::Symbol(symbol) };
                (base, is_read_only, data.align.at_offset(offset))
            }
            _ => (MemBase::Unknown, false, Align::BYTE),
        };
        if object == pointer {
            align = align.max(placement);
        }
        let address = self.after_step(mode, pointer).unwrap_or_else(|| self.address(pointer));
        self.emitter.func.pool.mem(mode, address, MemAttrs { align, is_volatile, is_read_only, space, tag, base })
    }

    /// An address such as that of `*p++`, in terms of the pointer's new value, so that the old one needs no register of its own.
    fn after_step(&mut self, mode: Mode, pointer: Value) -> Option<Rtx> {
        let source = self.source;
        let (Base::Pointer(base), offset) = split_address(source, pointer) else { return None };
        let step = &source[self.steps[base].expand()?];
        if step.block != self.current && !source.cfg.dominators().dominates(step.block, self.current) {
            return None;
        }
        let (next, stride) = (self.value(step.result()), source.signed_constant(step.args[1])?);
        let address = self.emitter.plus_constant(next, offset.wrapping_sub(stride as i64));
        let mode = if mode == Mode::BLK || self.emitter.is_multiword(mode) { self.emitter.word_mode() } else { mode };
        self.emitter.is_legitimate(mode, address).then_some(address)
    }

    fn object_of(&self, pointer: Value) -> Value {
        let source = self.source;
        let base_of = |&it: &Value| {
            source.defining_stmt(it).filter(|&stmt| source[stmt].op == Op::PointerAdd).map(|stmt| source[stmt].args[0])
        };
        std::iter::successors(Some(pointer), base_of).take(LONGEST_BASE_SEARCH).last().unwrap_or(pointer)
    }
}
