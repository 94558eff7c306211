//! `vsetvl`: gives each vector instruction the `vtype` and `vl` that it needs, with as few `vsetvli` as it can.
//!
//! Until here an instruction is a pure function of its operands, its length and policy among them, so no other pass has
//! to know of this state. This one runs last, and follows which registers hold a length that gives the present `vl`.
//! It also switches `vxrm`.

use super::vector_insns::{LENGTH, VectorInsn, is_opaque, switch_modes};
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::emit::Emitter;
use crate::rtl::live::RegEffects;
use crate::rtl::mode_switching::{Setting, Step, Switch};
use crate::rtl::{Code, Function, Insn, Pool, Reg, RegSet, Rtx};
use crate::support::mode::Mode;
use crate::target::riscv::vector::{KEEPS_INACTIVE, KEEPS_TAIL, REGISTER_BITS, group_size};

/// The length that stands for VLMAX.
const WHOLE: i64 = -1;
const LONGEST_GROUP_BITS: u32 = 8 * REGISTER_BITS;
const ZERO: Reg = Reg::numbered(0);

pub struct PlaceVsetvl;

impl FunctionPass<Function> for PlaceVsetvl {
    fn info(&self) -> PassInfo {
        PassInfo::new("vsetvl").requires(Properties::FRAMED)
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        if func.pool.has_scalable() {
            let is_draft = cx.target.machine().is_set("TARGET_XTHEADVECTOR");
            let unknown = Configuration { is_draft, ..Configuration::default() };
            switch_modes(cx, func, unknown, |func, insn, position| describe(cx, func, insn, position, is_draft), emit);
            super::rounding::switch_fixed_point(cx, func);
        }
        Todo::NONE
    }
}

/// What is known, or needed, of `vtype` and `vl`.
#[derive(Clone, Copy, Default, PartialEq)]
struct Configuration {
    /// `vill` is clear.
    is_valid: bool,
    /// SEW
    width: Option<u32>,
    /// VLMAX at factor one, which fixes the ratio of SEW to LMUL.
    lanes: Option<u32>,
    /// The width to choose if nothing needs one.
    natural_width: Option<u32>,
    /// An instruction that is agnostic runs as well with these set.
    keeps_tail: bool,
    keeps_inactive: bool,
    /// Each of these registers, and the constant, would give the present `vl` if it were asked for.
    registers: RegSet,
    constant: Option<i64>,
    is_nonzero: bool,
    /// The machine follows version 0.7.1, which has no fractional LMUL, and can neither keep `vl` nor ask for a constant.
    is_draft: bool,
}

#[derive(Clone, Copy)]
enum Effect {
    Unknown,
    Writes(RegSet),
    Copies {
        to: Reg,
        from: Reg,
    },
    /// `vl` goes to a register, after a fault-only-first load may have shortened it.
    Reads {
        to: Reg,
        is_shortened: bool,
    },
}

fn agreed<T: PartialEq>(one: Option<T>, other: Option<T>) -> Option<Option<T>> {
    if one.is_some() && other.is_some() && one != other { None } else { Some(one.or(other)) }
}

impl Configuration {
    fn names_length(self) -> bool {
        !self.registers.is_empty() || self.constant.is_some()
    }

    fn has_length_of(self, need: Self) -> bool {
        (need.registers - self.registers).is_empty()
            && need.constant.is_none_or(|it| self.constant == Some(it))
            && self.is_nonzero >= need.is_nonzero
    }

    fn without_length(self) -> Self {
        Self { registers: RegSet::EMPTY, constant: None, is_nonzero: false, ..self }
    }

    fn with_length(self, pool: &Pool, length: Rtx) -> Self {
        let constant = pool.as_int(length);
        Self {
            registers: pool.as_reg(length).into_iter().collect(),
            constant,
            is_nonzero: constant.is_some_and(|it| it != 0),
            ..self
        }
    }

    /// Whether a switch to `next` can leave `vl` alone.
    fn keeps_length_for(self, next: Self) -> bool {
        !self.is_draft && self.lanes.is_some() && self.lanes == next.lanes && self.has_length_of(next)
    }

    /// As the instruction encodes it.
    fn vtype(self) -> i64 {
        let width = self.width.unwrap_or(8);
        let multiplier = (width * self.lanes.unwrap_or(1)).ilog2().wrapping_sub(REGISTER_BITS.ilog2()) & 7;
        i64::from(
            multiplier
                | (width / 8).ilog2() << 3
                | u32::from(!self.keeps_tail) << 6
                | u32::from(!self.keeps_inactive) << 7,
        )
    }
}

impl Setting for Configuration {
    type Effect = Effect;

    fn meet(self, other: Self) -> Self {
        Self {
            is_valid: self.is_valid && other.is_valid,
            width: self.width.filter(|_| self.width == other.width),
            lanes: self.lanes.filter(|_| self.lanes == other.lanes),
            keeps_tail: self.keeps_tail && other.keeps_tail,
            keeps_inactive: self.keeps_inactive && other.keeps_inactive,
            registers: self.registers & other.registers,
            constant: self.constant.filter(|_| self.constant == other.constant),
            is_nonzero: self.is_nonzero && other.is_nonzero,
            ..self
        }
    }

    fn satisfies(self, need: Self) -> bool {
        self.is_valid
            && need.width.is_none_or(|it| self.width == Some(it))
            && need.lanes.is_none_or(|it| self.lanes == Some(it))
            && self.keeps_tail >= need.keeps_tail
            && self.keeps_inactive >= need.keeps_inactive
            && self.has_length_of(need)
    }

    fn combine(self, later: Self) -> Option<Self> {
        let (width, lanes) = (agreed(self.width, later.width)?, agreed(self.lanes, later.lanes)?);
        let length = if self.names_length() || !(later.names_length() || later.is_nonzero) { self } else { later };
        let shortest = if self.is_draft { REGISTER_BITS } else { 0 };
        let exists =
            width.zip(lanes).is_none_or(|(width, lanes)| (shortest..=LONGEST_GROUP_BITS).contains(&(width * lanes)));
        (exists && length.has_length_of(self) && length.has_length_of(later)).then_some(Self {
            width,
            lanes,
            natural_width: if self.lanes.is_some() { self.natural_width } else { later.natural_width },
            keeps_tail: self.keeps_tail || later.keeps_tail,
            keeps_inactive: self.keeps_inactive || later.keeps_inactive,
            ..length
        })
    }

    fn switched(self, wish: Self) -> Self {
        let filling = wish.lanes.filter(|_| self.is_draft).map_or(8, |lanes| REGISTER_BITS / lanes);
        let width = wish.width.unwrap_or(wish.natural_width.unwrap_or(8).max(filling).max(8));
        let present = self.lanes.filter(|lanes| lanes * width <= LONGEST_GROUP_BITS && !self.is_draft);
        let lanes = wish.lanes.or(present).unwrap_or(REGISTER_BITS / width);
        let next = Self {
            is_valid: true,
            width: Some(width),
            lanes: Some(lanes),
            natural_width: None,
            is_draft: self.is_draft,
            ..wish
        };
        if self.keeps_length_for(next) {
            Self { registers: self.registers, constant: self.constant, is_nonzero: self.is_nonzero, ..next }
        } else if next.names_length() {
            next
        } else {
            Self { constant: Some(if self.is_draft { WHOLE } else { 1 }), is_nonzero: true, ..next }
        }
    }

    fn after(self, effect: Effect) -> Self {
        let one = |reg| RegSet::span(reg, 1);
        match effect {
            Effect::Unknown => Self { is_draft: self.is_draft, ..Self::default() },
            Effect::Writes(written) => Self { registers: self.registers - written, ..self },
            Effect::Copies { to, from } if !self.registers.contains(from) => self.after(Effect::Writes(one(to))),
            Effect::Reads { to, is_shortened: true } => Self { registers: one(to), ..self.without_length() },
            Effect::Copies { to, .. } | Effect::Reads { to, .. } => {
                Self { registers: self.registers | one(to), ..self }
            }
        }
    }

    fn before(self, effect: Effect) -> Option<Self> {
        match effect {
            Effect::Unknown => None,
            Effect::Writes(written) => (!self.registers.intersects(written)).then_some(self),
            Effect::Copies { to, from } if self.registers.contains(to) => {
                Some(Self { registers: RegSet::span(from, 1), ..self })
            }
            Effect::Reads { to, .. } if self.registers.contains(to) => Some(self.without_length()),
            Effect::Reads { is_shortened: true, .. } => (self == self.without_length()).then_some(self),
            Effect::Copies { .. } | Effect::Reads { .. } => Some(self),
        }
    }
}

fn describe(cx: &PassContext, func: &mut Function, insn: Insn, position: usize, is_draft: bool) -> Step<Configuration> {
    let mut step = Step { position, need: None, is_switch: false, effect: scalar_effect(cx, func, insn) };
    let Some(insn) = VectorInsn::of(cx, func, insn) else { return step };
    let Some(vtype) = insn.which(func, "vtype", &["valid", "width", "ratio", "both", "narrow", "whole", "set"]) else {
        return step;
    };
    let length = insn.which(func, "vl", &["operand", "nonzero", "max", "shortened"]);
    let (model, control) = (insn.operands[insn.number(func, "vtype_operand") as usize], insn.control(func));
    let (pool, pattern) = (&func.pool, insn.pattern);
    // The program's own `vsetvl` has no operand of a vector mode, and names one after its length.
    let model = if vtype == "set" { pool.operand(pool.operand(pattern, 1), 1) } else { model };
    let mut need = Configuration { is_draft, ..shape_need(vtype, pool.mode(model)) };
    match length {
        _ if vtype == "set" => {
            need = need.with_length(pool, insn.operands[1]);
            step.is_switch = true;
            step.effect = pool.as_reg(insn.operands[0]).map(|to| Effect::Reads { to, is_shortened: false });
        }
        Some("max") => need = Configuration { constant: Some(WHOLE), is_nonzero: true, ..need },
        Some(kind) => {
            need = need.with_length(pool, insn.operands[LENGTH]);
            (need.keeps_tail, need.keeps_inactive) = (control & KEEPS_TAIL != 0, control & KEEPS_INACTIVE != 0);
            if kind == "nonzero" && need.is_nonzero {
                need.constant = None;
            } else if kind == "shortened" {
                let to = insn.operands.last().and_then(|&x| pool.as_reg(x));
                step.effect = to.map(|to| Effect::Reads { to, is_shortened: true });
            }
        }
        None => {}
    }
    Step { need: Some(need), ..step }
}

/// What a value of the attribute `vtype` asks for, when the operand that it goes by has this mode.
fn shape_need(vtype: &str, mode: Mode) -> Configuration {
    let (width, valid) = (mode.element().bits().max(8), Configuration { is_valid: true, ..Configuration::default() });
    match vtype {
        "valid" => valid,
        "width" => Configuration { width: Some(width), ..valid },
        "both" => Configuration { width: Some(width), lanes: Some(mode.lanes()), ..valid },
        "narrow" => Configuration { width: Some(width / 2), lanes: Some(mode.lanes()), ..valid },
        "whole" => Configuration { width: Some(8), lanes: Some(group_size(mode) * REGISTER_BITS / 8), ..valid },
        _ => Configuration { natural_width: Some(width), lanes: Some(mode.lanes()), ..valid },
    }
}

fn scalar_effect(cx: &PassContext, func: &Function, insn: Insn) -> Option<Effect> {
    let (machine, pool) = (cx.target.machine(), &func.pool);
    if is_opaque(func, insn) {
        return Some(Effect::Unknown);
    }
    let word = |x| {
        pool.as_reg(x).filter(|&reg| pool.mode(x) == machine.word_mode() && machine.registers().general.contains(reg))
    };
    if let Some([Some(to), Some(from)]) = pool.unpack(func[insn].pattern, Code::Set).map(|sides| sides.map(word)) {
        return Some(Effect::Copies { to, from });
    }
    let written = RegEffects::of(machine, func, insn).writes & machine.registers().general;
    (!written.is_empty()).then_some(Effect::Writes(written))
}

/// `replaced` is the program's own `vsetvl`, whose result and length stay.
fn emit(emitter: &mut Emitter, switch: &Switch<Configuration>, replaced: Option<Insn>) {
    let (machine, word, to) = (emitter.machine(), emitter.word_mode(), switch.to);
    let own = replaced.and_then(|insn| {
        let data = &emitter.func[insn];
        Some(machine.operands(&emitter.func.pool, data.code?, data.pattern))
    });
    let scratch = emitter.func.frame.scalable_scratch.filter(|_| !to.is_draft).unwrap_or(ZERO);
    let pool = &mut emitter.func.pool;
    let [result, length] = match (own, to.registers.iter().next()) {
        (Some(operands), _) => [operands[0], operands[1]],
        _ if switch.from.keeps_length_for(to) => [pool.reg(word, ZERO), pool.int(WHOLE)],
        (_, Some(reg)) => [pool.reg(word, ZERO), pool.reg(word, reg)],
        _ if to.constant == Some(WHOLE) => [pool.reg(word, scratch), pool.int(WHOLE)],
        _ => [pool.reg(word, ZERO), pool.int(to.constant.unwrap_or(1))],
    };
    let vtype = pool.int(to.vtype());
    emitter.emit_named("riscv_set_vtype", &[result, length, vtype]);
}
