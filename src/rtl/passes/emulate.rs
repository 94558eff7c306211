//! `-fmd-emulate`: replaces each insn that needs an overlay by built-in instructions that compute its RTL.
//!
//! Selection is over by now, so the program shows what the new instructions would do and how often. An `unspec` becomes
//! a call of the C function that the overlay gives as its meaning.
//!
//! With or without that flag, the description's stand-ins are lowered in the same way.
//!
//! Invariant: no later pass brings back an instruction of a kind that this one replaced.

use crate::diagnostics::{Message, msg};
use crate::gimple::{Effects, Type};
use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::emit::{Condition, Emitter};
use crate::rtl::{Code, Function, Insn, InsnCode, InsnKind, MemAttrs, Rtx, SymbolFlags, SymbolInfo};
use crate::support::arith::{BinaryOp, Comparison, Conversion};
use crate::support::memory::Align;
use crate::support::mode::Mode;

pub struct Emulate;

impl FunctionPass<Function> for Emulate {
    fn info(&self) -> PassInfo {
        PassInfo::new("emulate").requires(Properties::PSEUDOS)
    }

    fn gate(&self, options: &Options) -> bool {
        !options.overlays.is_empty() || options.explores_expressions
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let machine = cx.target.machine();
        // From the back, so that new insns and blocks move nothing that is still to be replaced.
        let places = func
            .cfg
            .blocks()
            .flat_map(|block| func[block].insns.iter().enumerate().rev().map(move |(at, &insn)| (block, at, insn)));
        let places: Vec<_> = places.collect();
        let codes: Vec<Option<InsnCode>> = places.iter().map(|place| machine.recognize_insn(func, place.2)).collect();
        func.ignores_stand_ins = true;
        func.ignores_overlays |= cx.options.emulates_overlays();
        for ((block, position, insn), code) in places.into_iter().zip(codes) {
            let Some(code) = code.filter(|&code| is_unavailable(cx, func, insn, code)) else { continue };
            let (pattern, origin, is_call) =
                (func[insn].pattern, func[insn].origin, matches!(func[insn].kind, InsnKind::Call(_)));
            let mut emulator = Emulator { emitter: Emitter::new(cx.target, func, origin), updates: Vec::new() };
            if cx.options.flags.md_count
                && machine.pattern(code).is_from_overlay()
                && !machine.pattern(code).is_stand_in
            {
                emulator.count(code);
            }
            let emulated = if is_call { Err(msg!("it is a call")) } else { emulator.pattern(pattern) };
            if let Err(reason) = emulated {
                machine.blame(code, msg!("cannot emulate '{0}': {1}", machine.title(code), reason));
            }
            emulator.emitter.replace(block, position);
        }
        Todo::NONE
    }
}

/// A built-in instruction may need an overlay too, for its address or its predicate.
fn is_unavailable(cx: &PassContext, func: &mut Function, insn: Insn, code: InsnCode) -> bool {
    let (machine, pattern) = (cx.target.machine(), cx.target.machine().pattern(code));
    if pattern.is_stand_in || !func.ignores_overlays {
        return pattern.is_stand_in;
    }
    func[insn].code = None;
    pattern.is_from_overlay() || machine.recognize_insn(func, insn).is_none()
}

struct Emulator<'a> {
    emitter: Emitter<'a>,
    /// The destinations and values to store once everything has been read.
    updates: Vec<(Rtx, Rtx)>,
}

type Emulated<T> = Result<T, Message>;

impl Emulator<'_> {
    fn count(&mut self, code: InsnCode) {
        let (emitter, align) = (&mut self.emitter, Align::of(8));
        let (name, pointer) = (emitter.machine().counter_symbol(code).into(), emitter.pointer_mode());
        let address = emitter.func.pool.symbol(
            pointer,
            SymbolInfo { name, flags: SymbolFlags::empty(), thread_local: None, align, size: Some(8) },
        );
        let address = emitter.force_reg(pointer, address);
        let counter = emitter.func.pool.mem(Mode::DI, address, MemAttrs::aligned(align));
        let count = emitter.load(counter, None);
        let count = emitter.binary_constant(BinaryOp::Add, Mode::DI, count, 1);
        emitter.store(counter, count);
    }

    fn pattern(&mut self, pattern: Rtx) -> Emulated<()> {
        let mut branch = None;
        for element in Vec::from_iter(self.emitter.func.pool.elements(pattern)) {
            let pool = &self.emitter.func.pool;
            match (pool.code(element), pool.operands(element)) {
                (Code::Use | Code::Clobber | Code::Prefetch, _) => {}
                (Code::Set, &[destination, source]) if pool.code(destination) == Code::Pc => {
                    branch = Some(self.jump(source)?)
                }
                (Code::Set, &[destination, source]) => self.set(destination, source)?,
                (Code::Unspec | Code::UnspecVolatile, _) => drop(self.meaning(element, None)?),
                (code, _) => return Err(msg!("'{0}' is not supported", code)),
            }
        }
        for (destination, value) in std::mem::take(&mut self.updates) {
            self.emitter.emit_move(destination, value);
        }
        if let Some((condition, label)) = branch {
            self.emitter.branch(condition, label, 0.5);
        }
        Ok(())
    }

    fn set(&mut self, destination: Rtx, source: Rtx) -> Emulated<()> {
        let pool = &self.emitter.func.pool;
        let mode = pool.mode(destination);
        let update = match (pool.code(destination), pool.operands(destination)) {
            (Code::Reg | Code::Subreg, _) => (destination, self.value(source, mode)?),
            (Code::Mem, _) => (self.memory(destination)?, self.value(source, mode)?),
            (Code::ZeroExtract, &[whole, width, position]) if let Some(width @ 1..64) = pool.as_int(width) => {
                let mode = pool.mode(whole);
                let (old, new, position) =
                    (self.value(whole, mode)?, self.in_mode(source, mode)?, self.in_mode(position, mode)?);
                let old_field = self.emitter.binary(BinaryOp::LShr, mode, old, position);
                let change = self.emitter.binary(BinaryOp::Xor, mode, old_field, new);
                let change = self.emitter.binary_constant(BinaryOp::And, mode, change, (1 << width) - 1);
                let change = self.emitter.binary(BinaryOp::Shl, mode, change, position);
                (whole, self.emitter.binary(BinaryOp::Xor, mode, old, change))
            }
            (code, _) => return Err(msg!("'{0}' is not supported", code)),
        };
        // Another set of the same pattern may overwrite the register that the value is in.
        let value = self.emitter.copy_to_variable(self.emitter.func.pool.mode(update.0), update.1);
        self.updates.push((update.0, value));
        Ok(())
    }

    fn jump(&mut self, source: Rtx) -> Emulated<(Condition, Rtx)> {
        let pool = &self.emitter.func.pool;
        let parts = pool.unpack(source, Code::IfThenElse).and_then(|[test, then, otherwise]| {
            let label = |x| pool.unpack(x, Code::LabelRef).map(|[label]| label);
            Some((test, label(then).or(label(otherwise))?, label(then).is_some()))
        });
        let (test, label, sense) = parts.ok_or_else(|| msg!("it is a jump without a condition"))?;
        let (condition, word) = (self.condition(test)?, self.emitter.word_mode());
        let flag = self.emitter.flag(condition);
        Ok((self.emitter.versus_zero(if sense { Comparison::Ne } else { Comparison::Eq }, word, flag), label))
    }

    fn condition(&mut self, test: Rtx) -> Emulated<Condition> {
        let (pool, word) = (&self.emitter.func.pool, self.emitter.word_mode());
        let mode_of =
            |parts: &[Rtx]| parts.iter().map(|&x| pool.mode(x)).find(|mode| *mode != Mode::VOID).unwrap_or(word);
        if let (Some(comparison), &[left, right]) = (pool.code(test).comparison(), pool.operands(test)) {
            let mode = mode_of(&[left, right]);
            return Ok(Condition { comparison, mode, left: self.value(left, mode)?, right: self.value(right, mode)? });
        }
        let mode = mode_of(&[test]);
        self.value(test, mode).map(|value| self.emitter.versus_zero(Comparison::Ne, mode, value))
    }

    /// `memory` with its address in a register of its own.
    fn memory(&mut self, memory: Rtx) -> Emulated<Rtx> {
        let (pool, pointer) = (&self.emitter.func.pool, self.emitter.pointer_mode());
        let (mut address, size) = (pool.operand(memory, 0), i128::from(pool.mode(memory).bytes()));
        let code = pool.code(address);
        if code.is_auto_increment() {
            let (base, sum) = (pool.operand(address, 0), pool.operands(address).get(1).copied());
            let step = if matches!(code, Code::PreInc | Code::PostInc) { size } else { -size };
            let new = match sum {
                Some(sum) => self.value(sum, pointer)?,
                None => self.emitter.binary_constant(BinaryOp::Add, pointer, base, step),
            };
            self.updates.push((base, new));
            address = if matches!(code, Code::PreInc | Code::PreDec | Code::PreModify) { new } else { base };
        }
        let address = self.value(address, pointer)?;
        let address = self.emitter.copy_to_reg(pointer, address);
        Ok(self.emitter.func.pool.with_operands(memory, &[address]))
    }

    /// `x`, zero-extended or truncated to `mode`.
    fn in_mode(&mut self, x: Rtx, mode: Mode) -> Emulated<Rtx> {
        let own = self.own_mode(x, mode);
        self.value(x, own).map(|value| if own == mode { value } else { self.emitter.convert(mode, own, value, false) })
    }

    fn own_mode(&self, x: Rtx, default: Mode) -> Mode {
        Some(self.emitter.func.pool.mode(x)).filter(|mode| *mode != Mode::VOID).unwrap_or(default)
    }

    /// `mode` is the one in which `x` is used.
    fn value(&mut self, x: Rtx, mode: Mode) -> Emulated<Rtx> {
        let (pool, word) = (&self.emitter.func.pool, self.emitter.word_mode());
        let (code, operands) = (pool.code(x), pool.operands(x).to_vec());
        let inner = operands.first().map_or(mode, |&first| self.own_mode(first, word));
        Ok(match (code, &operands[..]) {
            _ if self.emitter.is_register(x) || code.is_constant() => x,
            (Code::Mem, _) => self.memory(x).map(|memory| self.emitter.load(memory, None))?,
            (Code::Unspec | Code::UnspecVolatile, _) => {
                self.meaning(x, Some(mode))?.ok_or_else(|| msg!("it has no result"))?
            }
            _ if mode.is_vector() => return Err(msg!("vector arithmetic is not supported")),
            (Code::Subreg, &[whole]) if pool.as_lowpart(x).is_some() => {
                self.value(whole, inner).map(|it| self.emitter.lowpart(mode, inner, it))?
            }
            (Code::LoSum, &[_, symbol]) => symbol,
            (Code::IfThenElse, &[test, then, otherwise]) => {
                let (condition, then, otherwise) =
                    (self.condition(test)?, self.value(then, mode)?, self.value(otherwise, mode)?);
                self.emitter.select(condition, mode, then, otherwise)
            }
            (Code::Fma, &[a, b, c]) => {
                let operands = [self.value(a, mode)?, self.value(b, mode)?, self.value(c, mode)?];
                self.emitter.fused_multiply_add(mode, operands)
            }
            (Code::SignExtract | Code::ZeroExtract, &[whole, width, position]) => {
                self.field(mode, whole, width, position, code == Code::SignExtract)?
            }
            (Code::SsNeg, &[a]) => {
                let (zero, a) = (self.emitter.constant(mode, 0), self.value(a, mode)?);
                self.emitter.binary(BinaryOp::SubSat, mode, zero, a)
            }
            (Code::SsTruncate, &[a]) => {
                let (largest, a) = ((mode.mask() >> 1) as i128, self.value(a, inner)?);
                let below = self.emitter.binary_constant(BinaryOp::Min, inner, a, largest);
                let within = self.emitter.binary_constant(BinaryOp::Max, inner, below, !largest);
                self.emitter.lowpart(mode, inner, within)
            }
            _ if code.comparison().is_some() => {
                let flag = self.condition(x).map(|condition| self.emitter.flag(condition))?;
                self.emitter.convert(mode, word, flag, false)
            }
            (_, &[a]) if let Some(op) = code.unary_op() => {
                let result = self.value(a, inner).map(|a| self.emitter.unary(op, inner, a))?;
                if inner == mode { result } else { self.emitter.convert(mode, inner, result, false) }
            }
            (_, &[a]) if let Some(conversion) = code.conversion() => {
                let a = self.value(a, inner)?;
                match conversion {
                    Conversion::Truncate | Conversion::ZeroExtend => self.emitter.convert(mode, inner, a, false),
                    Conversion::SignExtend => self.emitter.convert(mode, inner, a, true),
                    _ => self.emitter.conversion(conversion, mode, inner, a),
                }
            }
            (_, &[a, b]) if let Some(op) = code.binary_op() => {
                let (a, b) = (self.value(a, mode)?, self.in_mode(b, mode)?);
                self.emitter.binary(op, mode, a, b)
            }
            _ => return Err(msg!("'{0}' is not supported", code)),
        })
    }

    fn field(&mut self, mode: Mode, whole: Rtx, width: Rtx, position: Rtx, signed: bool) -> Emulated<Rtx> {
        let inner = self.own_mode(whole, mode);
        let (whole, position, width) =
            (self.value(whole, inner)?, self.in_mode(position, inner)?, self.in_mode(width, inner)?);
        let (emitter, bits) = (&mut self.emitter, inner.bits().into());
        let bits = emitter.constant(inner, bits);
        let (spare, lowered) =
            (emitter.binary(BinaryOp::Sub, inner, bits, width), emitter.binary(BinaryOp::LShr, inner, whole, position));
        let raised = emitter.binary(BinaryOp::Shl, inner, lowered, spare);
        let field = emitter.binary(if signed { BinaryOp::AShr } else { BinaryOp::LShr }, inner, raised, spare);
        Ok(emitter.convert(mode, inner, field, signed))
    }

    fn meaning(&mut self, unspec: Rtx, result: Option<Mode>) -> Emulated<Option<Rtx>> {
        let (machine, pool) = (self.emitter.machine(), &self.emitter.func.pool);
        let (code, number) = (pool.code(unspec), pool.number(unspec));
        let name = machine.unspec_name(code, number).map_or_else(|| number.to_string(), String::from);
        let symbol =
            machine.meaning_symbol(code, number).ok_or_else(|| msg!("there is no 'define_meaning' for {0}", name))?;
        let mut inputs = Vec::new();
        for x in pool.operands(unspec).to_vec() {
            let mode = self.own_mode(x, self.emitter.word_mode());
            inputs.push((Type::of(mode), self.value(x, mode)?));
        }
        Ok(self.emitter.library_call(&symbol, Effects::Any, result, &inputs))
    }
}
