//! The functions and constants that every fragment has, with GCC's names. `docs/fragments.md` lists them.

use super::interpreter::Interpreter;
use super::names::Symbol;
use super::native::{Insns, NativeKind, Natives, OperandArray, Outcome, Vector, Word};
use super::tree::Type;
use crate::diagnostics::msg;
use crate::md::attributes::SIMPLE_COST;
use crate::md::emit_pattern;
use crate::rtl::emit::{Emitted, Emitter};
use crate::rtl::{Code, MemAttrs, Pool, Reg, Rtx, Stage};
use crate::support::arith::Comparison;
use crate::support::memory::Align;
use crate::support::mode::Mode;

/// Adds the functions, and returns the constants.
pub fn add_library(natives: &mut Natives) -> Vec<(&'static str, Symbol)> {
    add_integers(natives);
    add_modes_and_codes(natives);
    add_accessors(natives);
    add_tests(natives);
    add_constructors(natives);
    add_simplifiers(natives);
    add_emitters(natives);
    add_context(natives);
    fn constant<T: Word>(name: &'static str, value: T) -> (&'static str, Symbol) {
        (name, Symbol::Constant(value.word(), T::TYPE))
    }
    vec![
        constant("true", true),
        constant("false", false),
        constant("NULL", 0),
        constant("nullptr", 0),
        constant("OPTAB_DIRECT", 0),
        constant("BITS_PER_UNIT", 8),
        constant("HOST_BITS_PER_WIDE_INT", 64),
        constant("FIRST_PSEUDO_REGISTER", Reg::FIRST_PSEUDO),
        constant("HOST_WIDE_INT_1", 1_i64),
        constant("HOST_WIDE_INT_1U", 1_u64),
        constant("HOST_WIDE_INT_M1", -1_i64),
        constant("HOST_WIDE_INT_M1U", u64::MAX),
        ("NULL_RTX", Symbol::Constant(0, Type::Rtx)),
        ("UNKNOWN", Symbol::Constant(0, Type::Code)),
    ]
}

fn truncate(value: i64, mode: Mode) -> i64 {
    if mode == Mode::BI { value & 1 } else { mode.signed(value as u128) as i64 }
}

fn add_integers(natives: &mut Natives) {
    let log2 = |value: u64| value.checked_ilog2().map_or(-1, |log| log as i32);
    let unused = |bits: u32| 64 - bits.clamp(1, 64);
    natives.constant("abs", |(value,): (i64,)| value.wrapping_abs());
    natives.constant("floor_log2", move |(value,): (u64,)| log2(value));
    natives.constant("ceil_log2", move |(value,): (u64,)| log2(value.saturating_sub(1)) + 1);
    natives.constant("exact_log2", move |(value,): (u64,)| if value.is_power_of_two() { log2(value) } else { -1 });
    natives.constant("pow2p_hwi", |(value,): (u64,)| value.is_power_of_two());
    natives.constant("popcount_hwi", |(value,): (u64,)| value.count_ones() as i32);
    natives.constant("ctz_hwi", |(value,): (u64,)| value.trailing_zeros() as i32);
    natives.constant("clz_hwi", |(value,): (u64,)| value.leading_zeros() as i32);
    natives.constant("sext_hwi", move |(value, bits): (i64, u32)| value << unused(bits) >> unused(bits));
    natives.constant(
        "zext_hwi",
        move |(value, bits): (u64, u32)| if bits == 0 { 0 } else { value << unused(bits) >> unused(bits) },
    );
    natives.constant("trunc_int_for_mode", |(value, mode): (i64, Mode)| truncate(value, mode));
    natives.constant("COSTS_N_INSNS", |(count,): (i32,)| count.wrapping_mul(SIMPLE_COST as i32));
    natives.constant("gcc_assert", |(holds,): (bool,)| if holds { Ok(()) } else { Err(msg!("the assertion failed")) });
    natives.constant("gcc_unreachable", |()| Outcome::<()>::Err(msg!("this was reached")));
    natives.pure("error", |_, (text,): (String,)| Outcome::<()>::Err(msg!("{0}", text)));
}

fn add_modes_and_codes(natives: &mut Natives) {
    natives.constant("GET_MODE_SIZE", |(mode,): (Mode,)| mode.bytes() as i32);
    natives.constant("GET_MODE_BITSIZE", |(mode,): (Mode,)| mode.bytes() as i32 * 8);
    natives.constant("GET_MODE_PRECISION", |(mode,): (Mode,)| mode.bits() as i32);
    natives.constant("GET_MODE_MASK", |(mode,): (Mode,)| mode.mask() as u64);
    natives.constant("GET_MODE_INNER", |(mode,): (Mode,)| mode.element());
    natives.constant("GET_MODE_NUNITS", |(mode,): (Mode,)| mode.lanes() as i32);
    natives.constant("GET_MODE_NAME", |(mode,): (Mode,)| mode.to_string());
    natives.constant("SCALAR_INT_MODE_P", |(mode,): (Mode,)| mode.is_int());
    natives.constant("SCALAR_FLOAT_MODE_P", |(mode,): (Mode,)| mode.is_float());
    natives.constant("FLOAT_MODE_P", |(mode,): (Mode,)| mode.element().is_float());
    natives.constant("VECTOR_MODE_P", |(mode,): (Mode,)| mode.is_vector());
    natives.constant("SCALABLE_MODE_P", |(mode,): (Mode,)| mode.is_scalable());
    natives.constant("GET_MODE_FIELDS", |(mode,): (Mode,)| mode.fields() as i32);
    natives.constant("scalable_mode", |(element, lanes, fields): (Mode, u32, u32)| {
        element.scalable(lanes, fields).unwrap_or(Mode::VOID)
    });
    natives.constant("int_mode_for_size", |(bits,): (u32,)| Mode::int(bits).unwrap_or(Mode::VOID));
    natives.constant("GET_RTX_NAME", |(code,): (Code,)| code.to_string());
    natives.constant("swap_condition", |(code,): (Code,)| code.comparison().map(Comparison::swapped).map(Code::from));
    let exchange = |pairs: &[(Code, Code)], code: Code| pairs.iter().find(|pair| pair.0 == code).map(|pair| pair.1);
    use Code::{Eq, Ge, Geu, Gt, Gtu, Le, Leu, Lt, Ltu, Ne, Ordered, Unordered};
    natives.constant("reverse_condition", move |(code,): (Code,)| {
        let pairs = [(Eq, Ne), (Lt, Ge), (Gt, Le), (Ltu, Geu), (Gtu, Leu), (Ordered, Unordered)];
        exchange(&pairs, code).or(exchange(&pairs.map(|(a, b)| (b, a)), code))
    });
    const SIGNED_AND_UNSIGNED: [(Code, Code); 4] = [(Lt, Ltu), (Le, Leu), (Gt, Gtu), (Ge, Geu)];
    natives
        .constant("unsigned_condition", move |(code,): (Code,)| exchange(&SIGNED_AND_UNSIGNED, code).unwrap_or(code));
    natives.constant("signed_condition", move |(code,): (Code,)| {
        exchange(&SIGNED_AND_UNSIGNED.map(|(a, b)| (b, a)), code).unwrap_or(code)
    });
}

/// What `get` finds in `x`, which has to be a `wanted`.
fn part<T>(pool: &Pool, x: Rtx, wanted: Code, get: impl FnOnce(&Pool, Rtx) -> Option<T>) -> Outcome<T> {
    get(pool, x).ok_or_else(|| msg!("expected a '{0}', but this is a '{1}'", wanted, pool.code(x)))
}

fn operand(pool: &Pool, x: Rtx, index: i32) -> Outcome<Rtx> {
    pool.operands(x)
        .get(index as usize)
        .copied()
        .ok_or_else(|| msg!("this '{0}' has no operand {1}", pool.code(x), index))
}

fn memory(pool: &Pool, x: Rtx) -> Outcome<(Rtx, MemAttrs)> {
    part(pool, x, Code::Mem, Pool::as_mem)
}

fn label(pool: &Pool, x: Rtx) -> Outcome<Rtx> {
    part(pool, x, Code::CodeLabel, |pool, x| (pool.code(x) == Code::CodeLabel).then_some(x))
}

fn add_accessors(natives: &mut Natives) {
    natives.pure("GET_CODE", |q, (x,): (Rtx,)| q.func.pool.code(x));
    natives.pure("GET_MODE", |q, (x,): (Rtx,)| q.func.pool.mode(x));
    natives.pure("XEXP", |q, (x, index): (Rtx, i32)| operand(&q.func.pool, x, index));
    natives.pure("XVECEXP", |q, (x, _, index): (Rtx, i32, i32)| operand(&q.func.pool, x, index));
    natives.pure("XVECLEN", |q, (x, _): (Rtx, i32)| q.func.pool.operands(x).len() as i32);
    natives.pure("XINT", |q, (x, _): (Rtx, i32)| q.func.pool.number(x) as i32);
    for (name, code, index) in [("SET_DEST", Code::Set, 0), ("SET_SRC", Code::Set, 1), ("SUBREG_REG", Code::Subreg, 0)]
    {
        natives.pure(name, move |q, (x,): (Rtx,)| {
            part(&q.func.pool, x, code, |pool, x| (pool.code(x) == code).then(|| pool.operand(x, index)))
        });
    }
    natives.pure("INTVAL", |q, (x,): (Rtx,)| part(&q.func.pool, x, Code::ConstInt, Pool::as_int));
    natives
        .pure("UINTVAL", |q, (x,): (Rtx,)| part(&q.func.pool, x, Code::ConstInt, Pool::as_int).map(i64::cast_unsigned));
    natives.pure("REGNO", |q, (x,): (Rtx,)| part(&q.func.pool, x, Code::Reg, Pool::as_reg).map(Reg::as_u32));
    natives.pure("SUBREG_BYTE", |q, (x,): (Rtx,)| part(&q.func.pool, x, Code::Subreg, Pool::as_subreg).map(|it| it.1));
    natives.pure("MEM_VOLATILE_P", |q, (x,): (Rtx,)| memory(&q.func.pool, x).map(|it| it.1.is_volatile));
    natives.pure("MEM_ALIGN", |q, (x,): (Rtx,)| memory(&q.func.pool, x).map(|it| it.1.align.bytes() * 8));
    natives.pure("MEM_ADDR_SPACE", |q, (x,): (Rtx,)| memory(&q.func.pool, x).map(|it| i32::from(it.1.space.0)));
}

fn add_tests(natives: &mut Natives) {
    use Code::{ConstDouble, ConstInt, LabelRef, Mem, Subreg, SymbolRef};
    let kinds = [("REG_P", Code::Reg), ("MEM_P", Mem), ("SUBREG_P", Subreg), ("CONST_INT_P", ConstInt)];
    for (name, code) in kinds.into_iter().chain([
        ("CONST_DOUBLE_P", ConstDouble),
        ("SYMBOL_REF_P", SymbolRef),
        ("LABEL_REF_P", LabelRef),
    ]) {
        natives.pure(name, move |q, (x,): (Rtx,)| q.func.pool.code(x) == code);
    }
    natives.pure("code_in_set", |q, (x, low, high): (Rtx, u64, u64)| {
        (u128::from(high) << 64 | u128::from(low)) >> q.func.pool.code(x) as u32 & 1 != 0
    });
    natives.pure("CONSTANT_P", |q, (x,): (Rtx,)| q.func.pool.code(x).is_constant());
    natives.pure("COMPARISON_P", |q, (x,): (Rtx,)| q.func.pool.code(x).comparison().is_some());
    natives.pure("HARD_REGISTER_P", |q, (x,): (Rtx,)| q.func.pool.as_reg(x).is_some_and(Reg::is_hard));
    natives.pure("rtx_equal_p", |q, (a, b): (Option<Rtx>, Option<Rtx>)| {
        a.zip(b).map_or(a == b, |(a, b)| q.func.pool.same_value(a, b))
    });
    natives.pure("side_effects_p", |q, (x,): (Rtx,)| q.func.pool.has_side_effects(x));
    natives.pure("paradoxical_subreg_p", |q, (x,): (Rtx,)| {
        q.func.pool.as_subreg(x).is_some_and(|(inner, _)| q.func.pool.mode(x).bits() > q.func.pool.mode(inner).bits())
    });
    for name in ["reg_mentioned_p", "reg_overlap_mentioned_p"] {
        natives.pure(name, |q, (x, within): (Rtx, Rtx)| {
            let pool = &q.func.pool;
            let x = pool.as_subreg(x).map_or(x, |(inner, _)| inner);
            let mut found = pool.code(x) == Mem && pool.mentions_mem(within);
            pool.visit_regs(within, &mut |reg, _, _| found |= Some(reg) == pool.as_reg(x));
            found
                || (pool.code(x) == Code::Reg
                    && q.machine.hard_registers_in(pool, x).intersects(q.machine.hard_registers_in(pool, within)))
        });
    }
    natives.pure("register_in_class_p", |q, (number, class): (u32, i32)| {
        q.machine.registers().class_numbered(class.into()).is_some_and(|set| set.contains(Reg::numbered(number)))
    });
    natives.add("memory_address_p", NativeKind::Pure, |it, (mode, x): (Mode, Rtx)| it.is_legitimate_address(mode, x));
    natives.add("address_form_p", NativeKind::Pure, |it, (x, mode, name): (Rtx, Mode, String)| {
        it.match_address(mode, x, |pattern| *pattern.name == name).is_some()
    });
}

fn zero(pool: &mut Pool, mode: Mode) -> Rtx {
    let element = if mode.element().is_float() { pool.float(mode.element(), 0) } else { pool.int(0) };
    if mode.is_vector() { pool.make(Code::ConstVector, mode, &vec![element; mode.lanes() as usize]) } else { element }
}

fn add_constructors(natives: &mut Natives) {
    for (name, value) in [("const0_rtx", 0), ("const1_rtx", 1), ("const2_rtx", 2), ("constm1_rtx", -1)] {
        natives.add(name, NativeKind::Variable, move |it, ()| it.pool().int(value));
    }
    for (name, code) in [("pc_rtx", Code::Pc), ("ret_rtx", Code::Return), ("simple_return_rtx", Code::SimpleReturn)] {
        natives.add(name, NativeKind::Variable, move |it, ()| it.pool().make(code, Mode::VOID, &[]));
    }
    for (name, constant) in
        [("stack_pointer_rtx", "STACK_POINTER_REGNUM"), ("hard_frame_pointer_rtx", "HARD_FRAME_POINTER_REGNUM")]
    {
        natives.add(name, NativeKind::Variable, move |it, ()| {
            let (number, mode) = (it.machine.integer(constant), it.machine.pointer_mode());
            let number = number.ok_or_else(|| msg!("the description does not define '{0}'", constant))?;
            Ok(it.pool().reg(mode, Reg::numbered(number as u32)))
        });
    }
    natives.pure("GEN_INT", |q, (value,): (i64,)| q.func.pool.int(value));
    natives.pure("gen_int_mode", |q, (value, mode): (i64, Mode)| q.func.pool.int(truncate(value, mode)));
    natives.pure("CONST0_RTX", |q, (mode,): (Mode,)| zero(&mut q.func.pool, mode));
    natives.pure("copy_rtx", |_, (x,): (Rtx,)| x);
    natives.pure("plus_constant", |q, (mode, x, offset): (Mode, Rtx, i64)| q.func.pool.plus_constant(mode, x, offset));
    natives.pure("gen_rtx_REG", |q, (mode, number): (Mode, u32)| {
        let exists = (number as usize) < q.func.reg_count();
        exists
            .then(|| q.func.pool.reg(mode, Reg::numbered(number)))
            .ok_or_else(|| msg!("there is no register {0}", number))
    });
    natives.pure("gen_rtx_SUBREG", |q, (mode, x, byte): (Mode, Rtx, u32)| q.func.pool.subreg(mode, x, byte));
    natives.pure("gen_rtx_SET", |q, (destination, source): (Rtx, Rtx)| q.func.pool.set(destination, source));
    natives.pure("gen_rtx_MEM", |q, (mode, address): (Mode, Rtx)| {
        q.func.pool.mem(mode, address, MemAttrs::aligned(Align::of(mode.element().bytes().max(1).into())))
    });
    let vector = |pool: &mut Pool, code, mode, elements: Vector, number| {
        let elements = elements.0.map_or_else(Vec::new, |it| pool.operands(it).to_vec());
        pool.numbered(code, mode, &elements, number)
    };
    for (name, code) in [("gen_rtx_PARALLEL", Code::Parallel), ("gen_rtx_CONST_VECTOR", Code::ConstVector)] {
        natives
            .pure(name, move |q, (mode, elements): (Mode, Vector)| vector(&mut q.func.pool, code, mode, elements, 0));
    }
    for (name, code) in [("gen_rtx_UNSPEC", Code::Unspec), ("gen_rtx_UNSPEC_VOLATILE", Code::UnspecVolatile)] {
        natives.pure(name, move |q, (mode, elements, number): (Mode, Vector, u32)| {
            vector(&mut q.func.pool, code, mode, elements, number)
        });
    }
    natives
        .pure("gen_rtx_fmt_e", |q, (code, mode, x): (Code, Mode, Rtx)| operation(&mut q.func.pool, code, mode, &[x]));
    natives.pure("gen_rtx_fmt_ee", |q, (code, mode, a, b): (Code, Mode, Rtx, Rtx)| {
        operation(&mut q.func.pool, code, mode, &[a, b])
    });
    natives.pure("adjust_address", |q, (x, mode, offset): (Rtx, Mode, i64)| {
        let pool = &mut q.func.pool;
        memory(pool, x).map(|_| pool.offset_mem(x, if mode == Mode::VOID { pool.mode(x) } else { mode }, offset))
    });
    natives.pure("replace_equiv_address", |q, (x, address): (Rtx, Rtx)| {
        memory(&q.func.pool, x).map(|_| q.func.pool.with_operands(x, &[address]))
    });
}

fn add_simplifiers(natives: &mut Natives) {
    natives.pure("simplify_gen_unary", |q, (code, mode, x, from): (Code, Mode, Rtx, Mode)| {
        let pool = &mut q.func.pool;
        operation(pool, code, mode, &[x])?;
        Ok(if code.conversion().is_some() {
            pool.fold_conversion(code, mode, from, x)
        } else {
            pool.fold(code, mode, &[x])
        })
    });
    natives.pure("simplify_gen_binary", |q, (code, mode, a, b): (Code, Mode, Rtx, Rtx)| {
        operation(&mut q.func.pool, code, mode, &[a, b]).map(|_| q.func.pool.fold(code, mode, &[a, b]))
    });
    natives.pure("simplify_gen_subreg", |q, (mode, x, from, byte): (Mode, Rtx, Mode, u32)| {
        q.func.pool.simplify_subreg(mode, x, from, byte)
    });
    natives.pure("gen_highpart", |q, (mode, x): (Mode, Rtx)| {
        let (pool, none) = (&mut q.func.pool, || msg!("this has no high part of mode {0}", mode));
        let from = Some(pool.mode(x)).filter(|from| *from != Mode::VOID).or(mode.double()).ok_or_else(none)?;
        let byte = pool.subreg_byte(mode, from, from.bits().checked_sub(mode.bits()).ok_or_else(none)?);
        pool.simplify_subreg(mode, x, from, byte).ok_or_else(none)
    });
}

fn operation(pool: &mut Pool, code: Code, mode: Mode, operands: &[Rtx]) -> Outcome<Rtx> {
    if code.arity() != Some(operands.len()) || matches!(code, Code::Mem | Code::Subreg) {
        return Err(msg!("'{0}' does not have {1} operands", code, operands.len()));
    }
    Ok(pool.make(code, mode, operands))
}

fn emit_insns(interpreter: &mut Interpreter, (insns,): (Insns,)) -> Outcome<()> {
    if insns.0 < 0 {
        let sequence = std::mem::take(&mut interpreter.sequences[!insns.0 as usize]);
        interpreter.emitter()?.sequence.extend(sequence);
    } else {
        let pattern =
            super::Value::decode(insns.0, &[]).map_err(|_| msg!("the expander failed, or the rtx is null"))?;
        emit_pattern(interpreter.emitter()?, pattern);
    }
    Ok(())
}

/// Emits the pattern whose name is `stem` and `mode`. Its operands after the first are made to suit their predicates.
fn emit_named(emitter: &mut Emitter, (stem, mode, operands): (String, Mode, Vector)) -> Outcome<()> {
    let (pool, word) = (&emitter.func.pool, emitter.word_mode());
    let operands = operands.0.map_or(&[][..], |it| pool.operands(it)).to_vec();
    let code =
        emitter.find(&stem, &[mode], "").filter(|&it| emitter.machine().pattern(it).argument_count() == operands.len());
    let emitted = code.zip(operands.split_first()).and_then(|(code, (&first, rest))| {
        let mut inputs = Vec::new();
        for (index, &x) in (1..).zip(rest) {
            let own_mode = Some(emitter.func.pool.mode(x)).filter(|&it| it != Mode::VOID);
            inputs.push((own_mode.unwrap_or_else(|| emitter.operand_mode(code, index, word)), x));
        }
        emitter.try_effect(code, &[first], &inputs)
    });
    emitted.ok_or_else(|| msg!("no pattern '{0}' of mode {1} takes these operands", stem, mode))
}

fn add_emitters(natives: &mut Natives) {
    for name in ["emit_insn", "emit_jump_insn", "emit_call_insn"] {
        natives.add(name, NativeKind::Emitting, emit_insns);
    }
    for (name, code) in [("emit_clobber", Code::Clobber), ("emit_use", Code::Use)] {
        natives.emitting(name, move |e, (x,): (Rtx,)| {
            let pattern = e.func.pool.make(code, Mode::VOID, &[x]);
            emit_pattern(e, pattern);
        });
    }
    natives.emitting("gen_reg_rtx", |e, (mode,): (Mode,)| {
        (e.func.stage == Stage::Pseudos)
            .then(|| e.func.new_pseudo(mode))
            .ok_or_else(|| msg!("registers have been allocated"))
    });
    natives.emitting("emit_named", emit_named);
    natives.emitting("gen_label_rtx", |e, ()| e.new_label());
    natives.emitting("emit_label", |e, (x,): (Rtx,)| label(&e.func.pool, x).map(|x| e.place_label(x)));
    natives.emitting("emit_jump", |e, (x,): (Rtx,)| label(&e.func.pool, x).map(|x| e.jump(x)));
    natives.emitting("emit_barrier", |e, ()| e.sequence.push(Emitted::Barrier));
    natives.emitting("emit_move_insn", |e, (destination, source): (Rtx, Rtx)| {
        let mode = e.func.pool.mode(destination);
        has_mode(&e.func.pool, source, mode).map(|()| e.emit_move(destination, source))
    });
    natives.emitting("force_reg", |e, (mode, x): (Mode, Rtx)| {
        if e.is_register(x) { Ok(x) } else { may_compute(e, x, mode).map(|()| e.force_reg(mode, x)) }
    });
    natives.emitting("copy_to_mode_reg", |e, (mode, x): (Mode, Rtx)| {
        may_compute(e, x, mode).map(|()| e.copy_to_reg(mode, x))
    });
    natives.emitting("force_const_mem", |e, (mode, x): (Mode, Rtx)| {
        part(&e.func.pool, x, Code::Const, |pool, x| pool.code(x).is_constant().then_some(()))?;
        has_mode(&e.func.pool, x, mode).map(|()| e.literal(mode, x))
    });
    natives.emitting("gen_lowpart", |e, (mode, x): (Mode, Rtx)| {
        let from = Some(e.func.pool.mode(x)).filter(|from| *from != Mode::VOID).unwrap_or(Mode::DI);
        match e.func.pool.lowpart(mode, x, from) {
            Some(part) => Ok(part),
            None => may_compute(e, x, from).map(|()| e.lowpart(mode, from, x)),
        }
    });
    natives.emitting("convert_to_mode", |e, (mode, x, is_unsigned): (Mode, Rtx, bool)| {
        let from = Some(e.func.pool.mode(x)).filter(|from| *from != Mode::VOID).unwrap_or(Mode::DI);
        may_compute(e, x, from).map(|()| e.convert(mode, from, x, !is_unsigned))
    });
    natives.emitting(
        "expand_simple_binop",
        |e, (mode, code, a, b, _, _, _): (Mode, Code, Rtx, Rtx, Option<Rtx>, bool, i32)| {
            code.binary_op().ok_or_else(|| msg!("'{0}' is not an arithmetic operation", code))?;
            let x = e.func.pool.make(code, mode, &[a, b]);
            may_compute(e, a, mode).map(|()| e.force_reg(mode, x))
        },
    );
}

fn has_mode(pool: &Pool, x: Rtx, mode: Mode) -> Outcome<()> {
    let is_modeless = pool.mode(x) == Mode::VOID && !(mode.is_float() && pool.code(x) == Code::ConstInt);
    let fits = !matches!(mode, Mode::VOID | Mode::BLK) && (is_modeless || pool.mode(x) == mode);
    if fits { Ok(()) } else { Err(msg!("a value of mode {0} cannot be used in mode {1}", pool.mode(x), mode)) }
}

fn may_compute(emitter: &Emitter, x: Rtx, mode: Mode) -> Outcome<()> {
    if emitter.func.stage != Stage::Pseudos {
        return Err(msg!("registers have been allocated"));
    }
    has_mode(&emitter.func.pool, x, mode)
}

/// What depends on the pass, the instruction or the peephole at hand.
fn add_context(natives: &mut Natives) {
    let insn = |it: &Interpreter| it.insn.ok_or_else(|| msg!("there is no instruction here"));
    natives.add("which_alternative", NativeKind::Variable, move |it, ()| insn(it).map(|insn| insn.alternative as i32));
    natives.add("insn", NativeKind::Variable, move |it, ()| insn(it).map(|insn| insn.pattern));
    natives.add("reload_completed", NativeKind::Variable, |it, ()| it.func().stage >= Stage::Allocated);
    natives.add("epilogue_completed", NativeKind::Variable, |it, ()| it.func().stage >= Stage::Framed);
    natives.pure("can_create_pseudo_p", |q, ()| q.func.stage == Stage::Pseudos);
    for (name, for_size) in [("optimize_insn_for_size_p", true), ("optimize_insn_for_speed_p", false)] {
        natives.pure(name, move |q, ()| q.machine.is_set("optimize_size") == for_size);
    }
    natives.add("peep2_reg_dead_p", NativeKind::Pure, |it, (index, x): (u32, Rtx)| {
        let (machine, live) = (it.machine, it.live.get(index as usize).copied());
        live.is_some_and(|live| !machine.hard_registers_in(it.pool(), x).intersects(live))
    });
    natives.add("label_distance", NativeKind::Pure, |it, (label,): (Rtx,)| {
        it.placement.map_or(0, |placement| placement.distance_to(it.pool(), label))
    });
    natives.pure("register_name", |q, (number,): (u32,)| {
        let (registers, reg) = (q.machine.registers(), Reg::numbered(number));
        registers
            .all
            .contains(reg)
            .then(|| registers.name(reg).to_owned())
            .ok_or_else(|| msg!("there is no register {0}", number))
    });
    natives.add("operand_text", NativeKind::Pure, |it, (x,): (Rtx,)| {
        let mut text = String::new();
        it.write_operand(x, &mut text).map(|()| text)
    });
    natives.add("address_text", NativeKind::Pure, |it, (x, mode): (Rtx, Mode)| {
        let mut text = String::new();
        it.write_address(x, mode, &mut text).map(|()| text)
    });
    natives.add("output_asm_insn", NativeKind::Pure, |it, (template, operands): (String, OperandArray)| {
        it.print_lines(&template, &it.read_array(operands.0)?)
    });
}
