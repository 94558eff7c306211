//! Statements on vectors, and those that name a pattern.
//!
//! A fixed vector is held in its own mode if the description can move that, or else in the first lanes of a scalable
//! *container*, or else in words. Its *plain* form is the one without a container, in which a mask has a byte of all
//! ones or zero for each lane. What no pattern does is done on the plain form, a lane at a time.

use super::Expander;
use crate::diagnostics::msg;
use crate::gimple::{Access, Def, Intrinsic, Op, PatternName, Stmt, Value};
use crate::rtl::emit::{Condition, Input};
use crate::rtl::{Code, Rtx};
use crate::support::arith::{BinaryOp, Comparison, Conversion, UnaryOp};
use crate::support::mode::Mode;
use crate::target::queries::{compose_name, container, lanewise_shift, vector_pattern};

fn plain_mode(mode: Mode) -> Mode {
    if mode.element() == Mode::BI { mode.with_element(Mode::QI) } else { mode }
}

impl Expander<'_> {
    /// The mode in which a vector is held.
    pub(super) fn vector_mode(&self, mode: Mode) -> Mode {
        if mode.is_scalable() { mode } else { container(self.emitter.machine(), mode).unwrap_or(plain_mode(mode)) }
    }

    /// An undefined argument is a `scratch`, which the pattern need not put anywhere.
    pub(super) fn pattern_statement(&mut self, stmt: Stmt, name: PatternName) {
        let (data, name) = (&self.source[stmt], &self.source.patterns[name]);
        let input = |this: &mut Self, arg| match this.source.def(arg) {
            Def::Undefined if this.mode(arg).is_scalable() => this.scratch(this.mode(arg)),
            _ => (this.mode(arg), this.value(arg)),
        };
        let inputs: Vec<_> = data.args.iter().map(|&arg| input(self, arg)).collect();
        let modes: Vec<_> = data.results().map(|result| self.mode(result)).collect();
        let outputs = self.emitter.machine().named(name).and_then(|code| match modes[..] {
            [mode] => self.emitter.try_pattern(code, mode, &inputs).map(|x| vec![x]),
            _ => {
                let outputs: Vec<_> = modes.iter().map(|&mode| self.emitter.pseudo(mode)).collect();
                self.emitter.try_effect(code, &outputs, &inputs).map(|()| outputs)
            }
        });
        let has_modes = |xs: &Vec<Rtx>| xs.iter().map(|&x| self.emitter.func.pool.mode(x)).eq(modes.iter().copied());
        match outputs.filter(has_modes) {
            Some(outputs) => data.results().zip(outputs).for_each(|(result, x)| self.define(result, x)),
            None => self.error(msg!("the pattern '{0}' is missing or does not take these operands", name)),
        }
    }

    /// Returns false if the statement is none on vectors, or one that is done as for scalars.
    pub(super) fn vector_statement(&mut self, stmt: Stmt) -> bool {
        let (source, data) = (self.source, &self.source[stmt]);
        let is_vector = |value: Value| source.ty(value).mode.is_vector();
        let Some(subject) = data.results().chain(data.args.iter().copied().take(2)).find(|&it| is_vector(it)) else {
            return false;
        };
        let (args, is_scalable) = (&data.args[..], source.ty(subject).mode.is_scalable());
        let x = match data.op {
            Op::Select if !is_vector(args[0]) => return false,
            Op::Convert(Conversion::Bitcast) | Op::Load(_) | Op::Store(_) if is_scalable => return false,
            Op::Store(access) => {
                self.store_vector(access, args[0], args[1]);
                return true;
            }
            Op::Load(access) => self.load_vector(access, args[0], subject),
            Op::Convert(Conversion::Bitcast) => self.reinterpret(data.result(), args[0]),
            op if !op.is_arithmetic() && op != Op::Intrinsic(Intrinsic::Splat) => return false,
            _ if is_scalable => {
                self.error(msg!("an operation on scalable vectors has to name a pattern"));
                return true;
            }
            Op::Compare(_) if self.deferred_comparison(subject).is_some() => return true,
            _ => (self.in_container(stmt).or_else(|| self.by_pattern(stmt))).unwrap_or_else(|| self.by_lanes(stmt)),
        };
        self.define(data.result(), x);
        true
    }

    pub(super) fn vector_constant(&mut self, value: Value) -> Rtx {
        let (mode, held, bits) =
            (self.source.ty(value).mode, self.mode(value), self.source.constant(value).unwrap_or(0));
        let (lane, plain) = (mode.element(), plain_mode(mode));
        let bits_of = |index: u32| bits.checked_shr(index * lane.bits()).unwrap_or(0) & lane.mask();
        if mode == held {
            return self.emitter.constant(mode, bits);
        }
        let lane_of = |index| if lane == Mode::BI { bits_of(index).wrapping_neg() } else { bits_of(index) };
        let lanes: Vec<_> =
            (0..mode.lanes()).map(|index| self.emitter.constant(plain.element(), lane_of(index))).collect();
        let is_uniform = lane != Mode::BI && lanes.iter().all(|&it| it == lanes[0]);
        if let Some(x) = is_uniform.then(|| self.named("vec_duplicate", held, &[(lane, lanes[0])])).flatten() {
            return x;
        }
        let contents = self.emitter.func.pool.make(Code::ConstVector, plain, &lanes);
        let literal = self.emitter.literal(plain, contents);
        self.held_at(mode, literal)
    }

    fn scratch(&mut self, mode: Mode) -> Input {
        (mode, self.emitter.func.pool.make(Code::Scratch, mode, &[]))
    }

    fn emit_named(&mut self, name: &str, mode: Mode, inputs: &[Input]) -> Option<Rtx> {
        self.emitter.try_pattern(self.emitter.machine().named(name)?, mode, inputs)
    }

    fn named(&mut self, prefix: &str, mode: Mode, inputs: &[Input]) -> Option<Rtx> {
        self.emit_named(&compose_name(prefix, &[mode], ""), mode, inputs)
    }

    // Containers.

    /// The operands that select all the lanes of a fixed mode in its container.
    fn mask_and_length(&mut self, mode: Mode, held: Mode) -> [Input; 2] {
        [
            self.scratch(held.with_element(Mode::BI)),
            (self.emitter.pointer_mode(), self.emitter.int(mode.lanes().into())),
        ]
    }

    fn address_of(&mut self, mem: Rtx) -> Input {
        let (pointer, address) = (self.emitter.pointer_mode(), self.emitter.func.pool.operand(mem, 0));
        (pointer, self.emitter.force_reg(pointer, address))
    }

    /// A vector of `mode` as it is held, from its plain form in memory.
    fn held_at(&mut self, mode: Mode, mem: Rtx) -> Rtx {
        let held = self.vector_mode(mode);
        if !held.is_scalable() {
            return self.emitter.load(mem, None);
        }
        let (data, [mask, length], address) =
            (plain_mode(held), self.mask_and_length(mode, held), self.address_of(mem));
        let loaded = self.named("mask_len_load", data, &[address, mask, length]).and_then(|x| {
            if data == held {
                return Some(x);
            }
            let inputs = [mask, (data, x), self.repeated(data, 0)?, self.scratch(held), length];
            self.emit_named(&compose_name("cond_len_ne", &[data], ""), held, &inputs)
        });
        loaded.unwrap_or_else(|| self.emitter.machine().lacks(msg!("to load a vector of mode {0}", held)))
    }

    /// Puts the plain form of a vector in memory.
    fn put(&mut self, value: Value, mem: Rtx) {
        let (mode, held, x) = (self.source.ty(value).mode, self.mode(value), self.value(value));
        if !held.is_scalable() {
            return self.emitter.store(mem, x);
        }
        let (data, [mask, length], address) =
            (plain_mode(held), self.mask_and_length(mode, held), self.address_of(mem));
        let x = if data == held { Some(x) } else { self.widen_mask(data, -1, (held, x), length) };
        let code = self.emitter.find("mask_len_store", &[data], "");
        let stored =
            x.zip(code).and_then(|(x, code)| self.emitter.try_effect(code, &[], &[address, (data, x), mask, length]));
        stored.unwrap_or_else(|| self.emitter.machine().lacks(msg!("to store a vector of mode {0}", held)));
    }

    fn repeated(&mut self, mode: Mode, number: i64) -> Option<Input> {
        let lane = self.emitter.constant(mode.element(), number as u128);
        Some((mode, self.named("vec_duplicate", mode, &[(mode.element(), lane)])?))
    }

    /// `one` in the lanes where the mask holds, and zero in the others.
    fn widen_mask(&mut self, mode: Mode, one: i64, mask: Input, length: Input) -> Option<Rtx> {
        let inputs = [mask, self.repeated(mode, one)?, self.repeated(mode, 0)?, length];
        self.named("vcond_mask_len_", mode, &inputs)
    }

    fn in_container(&mut self, stmt: Stmt) -> Option<Rtx> {
        let data = &self.source[stmt];
        let (to, from) = (self.mode(data.result()), self.mode(data.args[0]));
        if !to.is_scalable() || data.args.iter().any(|&arg| self.mode(arg).is_vector() && !self.mode(arg).is_scalable())
        {
            return None;
        }
        let [mask, length] = self.mask_and_length(self.source.ty(data.result()).mode, to);
        let mut inputs = self.inputs(&data.args);
        match data.op {
            Op::Intrinsic(_) => self.named("vec_duplicate", to, &inputs),
            Op::Select => self.named("vcond_mask_len_", to, &[&inputs[..], &[length]].concat()),
            Op::Convert(conversion @ (Conversion::SignExtend | Conversion::ZeroExtend))
                if from.element() == Mode::BI =>
            {
                self.widen_mask(to, if conversion == Conversion::SignExtend { -1 } else { 1 }, inputs[0], length)
            }
            op => {
                let name = vector_pattern(self.emitter.machine(), op, from, to)?;
                inputs.insert(0, mask);
                inputs.extend([self.scratch(to), length]);
                self.emit_named(&name, to, &inputs)
            }
        }
    }

    fn spill(&mut self, value: Value) -> Rtx {
        let temporary = self.emitter.stack_temporary(plain_mode(self.source.ty(value).mode));
        self.put(value, temporary);
        temporary
    }

    fn reinterpret(&mut self, result: Value, operand: Value) -> Rtx {
        let (to, from, mode) = (self.mode(result), self.mode(operand), self.source.ty(result).mode);
        if to.is_scalable() == from.is_scalable() && to.bits() == from.bits() {
            let x = self.value(operand);
            return self.emitter.conversion(Conversion::Bitcast, to, from, x);
        }
        let spilled = self.spill(operand);
        let mem = self.emitter.offset_mem(spilled, plain_mode(mode), 0);
        if mode.is_vector() { self.held_at(mode, mem) } else { self.emitter.load(mem, None) }
    }

    // Memory.

    /// The integer mode in which a vector is accessed because it is less aligned than its own moves need.
    fn misaligned_as(&self, mode: Mode, access: Access) -> Option<Mode> {
        let is_misaligned = access.align.bytes() < mode.bytes().into() && !self.emitter.target.allows_misaligned();
        Mode::int(mode.bits()).filter(|integer| is_misaligned && *integer <= self.emitter.word_mode())
    }

    /// Whether a pattern that works by lanes may do the access.
    fn suits_lanes(mode: Mode, access: Access) -> bool {
        access.align.bytes() >= mode.element().bytes().into() && !access.is_volatile
    }

    fn load_vector(&mut self, access: Access, pointer: Value, result: Value) -> Rtx {
        let mode = self.source.ty(result).mode;
        let (plain, mem) = (plain_mode(mode), self.memory(plain_mode(mode), pointer, access));
        if let Some(integer) = self.misaligned_as(plain, access).filter(|_| plain == self.mode(result)) {
            let mem = self.emitter.legitimize_mem(mem);
            let loaded = Self::suits_lanes(plain, access).then(|| self.named("movmisalign", plain, &[(plain, mem)]));
            return loaded.flatten().unwrap_or_else(|| {
                let mem = self.emitter.offset_mem(mem, integer, 0);
                let bits = self.emitter.load(mem, None);
                self.emitter.bitcast(plain, integer, bits)
            });
        } else if !self.mode(result).is_scalable() || Self::suits_lanes(plain, access) {
            return self.held_at(mode, mem);
        }
        let (words, aligned) = (self.emitter.load(mem, None), self.emitter.stack_temporary(plain));
        self.emitter.store(aligned, words);
        self.held_at(mode, aligned)
    }

    fn store_vector(&mut self, access: Access, pointer: Value, value: Value) {
        let plain = plain_mode(self.source.ty(value).mode);
        let mem = self.memory(plain, pointer, access);
        if let Some(integer) = self.misaligned_as(plain, access).filter(|_| plain == self.mode(value)) {
            let (mem, x) = (self.emitter.legitimize_mem(mem), self.value(value));
            let code = self.emitter.find("movmisalign", &[plain], "").filter(|_| Self::suits_lanes(plain, access));
            if code.and_then(|code| self.emitter.try_effect(code, &[mem], &[(plain, x)])).is_none() {
                let (mem, bits) = (self.emitter.offset_mem(mem, integer, 0), self.emitter.bitcast(integer, plain, x));
                self.emitter.store(mem, bits);
            }
        } else if !self.mode(value).is_scalable() || Self::suits_lanes(plain, access) {
            self.put(value, mem);
        } else {
            let aligned = self.spill(value);
            let words = self.emitter.load(aligned, None);
            self.emitter.store(mem, words);
        }
    }

    // Patterns for the fixed modes themselves.

    /// A comparison that is left to its users, because all of them want its lanes as wide as its operands are.
    fn deferred_comparison(&self, mask: Value) -> Option<(Comparison, Value, Value)> {
        let compared = self.source.comparison(mask).filter(|_| !self.usage.values[mask].as_value)?;
        (!self.mode(compared.1).is_scalable()).then_some(compared)
    }

    fn by_pattern(&mut self, stmt: Stmt) -> Option<Rtx> {
        let (source, data, machine) = (self.source, &self.source[stmt], self.emitter.machine());
        let (args, to) = (&data.args[..], Some(self.mode(data.result())).filter(|it| !it.is_scalable())?);
        let input = |this: &mut Self, arg| (this.mode(arg), this.value(arg));
        if let Some((test, left, right)) = self.deferred_comparison(args[0]) {
            let ([left, right], is_extension) =
                ([left, right].map(|it| input(self, it)), data.op == Op::Convert(Conversion::SignExtend));
            let name = vector_pattern(machine, Op::Compare(test), left.0, to);
            let name = name.filter(|_| is_extension && to.bits() == left.0.bits())?;
            let [a, b] = [left, right].map(|(mode, x)| self.emitter.force_reg(mode, x));
            let operator = self.emitter.func.pool.make(test.into(), to, &[a, b]);
            return self.emit_named(&name, to, &[(Mode::VOID, operator), (left.0, a), (left.0, b)]);
        }
        let from = source.ty(args[0]).mode;
        let (name, inputs) = match data.op {
            Op::Intrinsic(_) => return self.splat(to, args[0]),
            Op::Binary(op, _)
                if op.is_shift()
                    && let Some(count) = self.uniform_lane(args[1]) =>
            {
                (vector_pattern(machine, data.op, to, to)?, vec![input(self, args[0]), count])
            }
            Op::Binary(op, _) if op.is_shift() => {
                (lanewise_shift(machine, data.op, to)?, vec![input(self, args[0]), input(self, args[1])])
            }
            Op::Compare(_) => return None,
            _ if from != self.mode(args[0]) || to != source.ty(data.result()).mode => return None,
            op => (vector_pattern(machine, op, from, to)?, args.iter().map(|&arg| input(self, arg)).collect()),
        };
        self.emit_named(&name, to, &inputs)
    }

    fn splat(&mut self, mode: Mode, scalar: Value) -> Option<Rtx> {
        let (lane, x) = (mode.element(), self.value(scalar));
        self.named("vec_duplicate", mode, &[(lane, x)]).or_else(|| {
            let integer = Mode::int(mode.bits()).filter(|&it| it <= self.emitter.word_mode() && lane.is_int())?;
            let widened = self.emitter.convert(integer, lane, x, false);
            let bits =
                self.emitter.binary_constant(BinaryOp::Mul, integer, widened, (mode.mask() / lane.mask()) as i128);
            Some(self.emitter.bitcast(mode, integer, bits))
        })
    }

    /// What all the lanes of a vector are, if they are known to agree.
    fn uniform_lane(&mut self, vector: Value) -> Option<Input> {
        let mode = self.source.ty(vector).mode;
        let lane = mode.element();
        if let Some(scalar) = self.source.operand_of(Op::Intrinsic(Intrinsic::Splat), vector) {
            return Some((lane, self.value(scalar)));
        }
        let bits =
            self.source.constant(vector).filter(|&bits| bits == (bits & lane.mask()) * (mode.mask() / lane.mask()))?;
        Some((lane, self.emitter.constant(lane, bits)))
    }

    // A lane at a time.

    fn lanes(&mut self, value: Value, count: u32) -> Vec<Rtx> {
        let mode = self.source.ty(value).mode;
        if !mode.is_vector() {
            return vec![self.value(value); count as usize];
        } else if let Some((test, left, right)) = self.deferred_comparison(value) {
            return self.map_lanes(Op::Compare(test), Mode::BI, &[left, right], count);
        }
        let (mem, lane) = (self.spill(value), plain_mode(mode).element());
        let lane_at = |index: u32| {
            let place = self.emitter.offset_mem(mem, lane, (index * lane.bytes()).into());
            self.emitter.load(place, None)
        };
        (0..count).map(lane_at).collect()
    }

    fn map_lanes(&mut self, op: Op, to: Mode, args: &[Value], count: u32) -> Vec<Rtx> {
        let (from, operands): (_, Vec<_>) =
            (self.source.ty(args[0]).mode.element(), args.iter().map(|&arg| self.lanes(arg, count)).collect());
        let compute =
            |index: usize| self.one_lane(op, to, from, &operands.iter().map(|it| it[index]).collect::<Vec<_>>());
        (0..count as usize).map(compute).collect()
    }

    fn by_lanes(&mut self, stmt: Stmt) -> Rtx {
        let data = &self.source[stmt];
        let mode = self.source.ty(data.result()).mode;
        let (mem, lane) = (self.emitter.stack_temporary(plain_mode(mode)), plain_mode(mode).element());
        for (index, x) in (0..).zip(self.map_lanes(data.op, mode.element(), &data.args, mode.lanes())) {
            let place = self.emitter.offset_mem(mem, lane, index * i64::from(lane.bytes()));
            self.emitter.store(place, x);
        }
        self.held_at(mode, mem)
    }

    fn one_lane(&mut self, op: Op, to: Mode, from: Mode, x: &[Rtx]) -> Rtx {
        let [lane, source] = [to, from].map(|mode| if mode == Mode::BI { Mode::QI } else { mode });
        let emitter = &mut self.emitter;
        let bit = match op {
            Op::Compare(comparison) => {
                let flag = emitter.flag(Condition { comparison, mode: source, left: x[0], right: x[1] });
                emitter.lowpart(lane, emitter.word_mode(), flag)
            }
            Op::Convert(_) if to == Mode::BI => emitter.lowpart(lane, source, x[0]),
            Op::Convert(conversion) => {
                let is_one =
                    from == Mode::BI && matches!(conversion, Conversion::ZeroExtend | Conversion::UnsignedToFloat);
                let operand = if is_one { emitter.unary(UnaryOp::Neg, source, x[0]) } else { x[0] };
                emitter.conversion(conversion, lane, source, operand)
            }
            Op::Select => {
                let condition = emitter.versus_zero(Comparison::Ne, source, x[0]);
                emitter.select(condition, lane, x[1], x[2])
            }
            Op::Unary(op) => emitter.unary(op, lane, x[0]),
            Op::Binary(op, _) => emitter.binary(op, lane, x[0], x[1]),
            Op::Fma => emitter.fused_multiply_add(lane, [x[0], x[1], x[2]]),
            Op::Intrinsic(Intrinsic::Splat) => x[0],
            _ => unreachable!("{op:?} is not done on lanes"),
        };
        if to != Mode::BI {
            return bit;
        }
        let bit = emitter.binary_constant(BinaryOp::And, lane, bit, 1);
        emitter.unary(UnaryOp::Neg, lane, bit)
    }
}
