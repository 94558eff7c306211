//! Finds the intrinsic that a call means, and lays out its arguments as the operands of a pattern.
//! For example, `__riscv_vadd_tu (vd, a, b, vl)` on `vint32m1_t` is `vadd_vvvnx2si` with `vd`, no mask, `vl`, 1, `a` and `b`.
//!
//! An explicit name spells its types. For an overloaded one every type is tried, and exactly one has to fit.

use super::table::{Binding, Names, Role, Row, TypeTerm, Variants};
use super::types::{self, Derivation};
use super::{KEEPS_INACTIVE, KEEPS_TAIL, REGISTER_BITS, REGISTERS, ROUNDING_SHIFT};
use crate::diagnostics::{Message, msg};
use crate::gimple::Effects;
use crate::rtl::emit::standard_pattern;
use crate::support::mode::Mode;
use crate::target::intrinsics::*;
use crate::target::riscv::RiscV;
use smallvec::SmallVec;

const PREFIX: &str = "__riscv_";
const SIZE: IntrinsicType = IntrinsicType::Value(ValueType::Size { is_signed: false });
const ROUNDING_MODE: IntrinsicType = IntrinsicType::Value(ValueType::Integer { bits: 32, is_signed: false });
/// The operands that say that there is no merge, that there is no mask, and that the length is the greatest.
const NO_MERGE: Source = Source::Constant(0);
const NO_MASK: Source = Source::Constant(-1);
const WHOLE_LENGTH: Source = Source::Constant(-1);

const POLICIES: [(&str, Variants); 5] = [
    ("_m", Variants::M),
    ("_tu", Variants::TU),
    ("_tum", Variants::TU.union(Variants::M)),
    ("_mu", Variants::MU.union(Variants::M)),
    ("_tumu", Variants::TU.union(Variants::MU).union(Variants::M)),
];

/// One intrinsic.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    row: &'a Row,
    names: &'a Names,
    binding: Binding,
    /// Those that this one has, of the row's.
    variants: Variants,
}

type Parameters = SmallVec<[IntrinsicType; 8]>;

impl Intrinsics for RiscV {
    fn pragma(&self) -> &'static [&'static str] {
        &["riscv", "intrinsic", "\"vector\""]
    }

    fn types(&self) -> Vec<SizelessType> {
        types::ALL.clone()
    }

    fn type_name(&self, ty: SizelessType) -> String {
        format!("v{}", types::name(ty))
    }

    fn builtin_type_name(&self, ty: SizelessType) -> String {
        format!("__rvv_{}", types::name(ty))
    }

    fn check_type(&self, ty: SizelessType) -> Result<(), Message> {
        let (mode, arch) = (ty.mode, &self.settings.arch);
        if self.machine.register_starts(mode).intersects(REGISTERS) {
            return Ok(());
        } else if arch.has("xtheadvector") && mode.field().bits() < REGISTER_BITS {
            return Err(msg!("'{0}' needs a fractional LMUL, which XTheadVector lacks", self.type_name(ty)));
        }
        let extension = match mode.element() {
            Mode::HF if !arch.has("zvfhmin") => "zvfhmin",
            Mode::SF if !arch.has("zve32f") => "zve32f",
            Mode::DF => "zve64d",
            element if element == Mode::DI || mode.lanes() == 1 => "zve64x",
            _ => "zve32x",
        };
        Err(msg!("'{0}' needs the '{1}' extension", self.type_name(ty), extension))
    }

    fn claims(&self, name: &str) -> bool {
        name.strip_prefix(PREFIX).is_some_and(|rest| rest.starts_with('v') || rest.starts_with("th_v"))
    }

    fn resolve(&self, name: &str, arguments: &[IntrinsicType]) -> Result<Intrinsic, Message> {
        let candidate = self.find(name, arguments)?;
        let (result, parameters) = candidate.signature().expect("a candidate has all of its types");
        for ty in parameters.iter().chain([&IntrinsicType::Value(result)]) {
            if let IntrinsicType::Value(ValueType::Sizeless(ty)) = *ty {
                self.check_type(ty)?;
            }
        }
        if candidate.variants.contains(Variants::TU) && self.settings.arch.has("xtheadvector") {
            return Err(msg!("'{0}' keeps the tail, which XTheadVector always clears", name));
        }
        let value = self.lay_out(candidate, result, parameters.len());
        let value = value.ok_or_else(|| msg!("'{0}' needs an extension that is not enabled", name))?;
        Ok(Intrinsic { parameters: parameters.to_vec(), value })
    }
}

impl RiscV {
    fn find<'a>(&'a self, full_name: &'a str, arguments: &[IntrinsicType]) -> Result<Candidate<'a>, Message> {
        let name = &full_name[PREFIX.len()..];
        let policy = POLICIES.iter().find_map(|&(suffix, variants)| Some((name.strip_suffix(suffix)?, variants)));
        let (name, policy) = policy.unwrap_or((name, Variants::empty()));
        if let Some(candidate) = self.explicit(name, policy) {
            return Ok(candidate);
        } else if !self.machine.has_scalable_patterns() {
            return Err(msg!("'{0}' needs the '{1}' extension", full_name, "zve32x"));
        }
        let (mut fitting, is_known) = self.overloads(name, policy, arguments);
        if fitting.len() > 1 {
            fitting.retain(|it| it.fits(arguments, true));
        }
        match fitting[..] {
            [only] => Ok(only),
            _ if is_known => Err(msg!("the arguments select no one variant of '{0}'", full_name)),
            _ => Err(msg!("the enabled extensions have no intrinsic '{0}'", full_name)),
        }
    }

    fn explicit<'a>(&'a self, name: &'a str, policy: Variants) -> Option<Candidate<'a>> {
        let (name, variants) = name.strip_suffix("_rm").map_or((name, policy), |name| (name, policy | Variants::FRM));
        let spelled = name.split('_').filter_map(types::from_suffix);
        let spelled: SmallVec<[_; 4]> =
            spelled.flat_map(|ty| [ty, SizelessType { mode: ty.mode.field(), ..ty }]).collect();
        // The name of a dot product spells the type of its sum, and not that of its bytes.
        let spelled = if name.starts_with("th_") { &types::ALL[..] } else { &spelled[..] };
        let mut rows = self.intrinsic_table.rows(&self.machine, name).filter(|row| row.variants.contains(variants));
        rows.find_map(|row| {
            let mut names = row.names.iter().filter(|names| names.may_be(name, false));
            names.find_map(|names| {
                let candidates = bindings(row, spelled).map(|binding| Candidate { row, names, binding, variants });
                candidates
                    .filter(|it| it.signature().is_some())
                    .find(|it| row.is_called(names, it.binding, name, false))
            })
        })
    }

    /// Those that take the arguments, and whether any has a name like this one.
    fn overloads<'a>(
        &'a self,
        name: &'a str,
        policy: Variants,
        arguments: &[IntrinsicType],
    ) -> (Vec<Candidate<'a>>, bool) {
        let maskings = if policy.is_empty() { &[Variants::empty(), Variants::M][..] } else { &[policy] };
        let choices: SmallVec<[_; 4]> = maskings.iter().flat_map(|&it| [it, it | Variants::FRM]).collect();
        let (mut fitting, mut is_known) = (Vec::new(), false);
        for row in self.intrinsic_table.rows(&self.machine, name) {
            for names in row.names.iter().filter(|names| names.may_be(name, true)) {
                for binding in bindings(row, &types::ALL).filter(|&it| row.is_called(names, it, name, true)) {
                    let offered = choices.iter().filter(|&&variants| row.variants.contains(variants));
                    let candidates = offered.map(|&variants| Candidate { row, names, binding, variants });
                    fitting.extend(candidates.filter(|it| it.fits(arguments, false)));
                    is_known = true;
                }
            }
        }
        (fitting, is_known)
    }

    /// `None` if the pattern does not exist. `count` is the number of parameters.
    fn lay_out(&self, candidate: Candidate, result: ValueType, count: usize) -> Option<Source> {
        let Candidate { row, names, binding, variants } = candidate;
        let modes = &binding.map(|ty| ty.mode)[..1 + usize::from(row.relation.is_some())];
        if row.variants.contains(Variants::BARE) {
            return self.lay_out_bare(candidate, result, modes);
        }
        let has_merge = candidate.has_merge();
        let first = usize::from(variants.contains(Variants::M)) + usize::from(has_merge);
        let is_direct = standard_pattern(&self.machine, &names.pattern, modes, "").is_some();
        let (mut own, mut output, mut effects) = (Vec::new(), None, Effects::None);
        for (index, term) in (first..).zip(&row.parameters) {
            match (term.evaluate(binding)?, term.role()) {
                (IntrinsicType::Pointer { to: ValueType::Size { .. }, .. }, _) => output = Some(index),
                (IntrinsicType::Pointer { is_const, .. }, _) => {
                    effects = if is_const { Effects::Reads } else { Effects::Any };
                    own.push(Source::Argument(index));
                }
                (_, Some(Role::Element)) if !is_direct => own.push(self.broadcast(term.vector(binding)?, index)?),
                _ => own.push(Source::Argument(index)),
            }
        }
        let mut operands = match result {
            ValueType::Void => vec![own.pop()?, own.drain(..own.len().min(1)).next()?],
            _ => vec![if has_merge { Source::Argument(first - 1) } else { NO_MERGE }],
        };
        operands.push(if variants.contains(Variants::M) { Source::Argument(0) } else { NO_MASK });
        operands.extend([Source::Argument(count - 1), candidate.control(count)]);
        operands.append(&mut own);
        // An operation that cannot take its scalar in a register takes a vector of copies.
        let stem = if is_direct { names.pattern.clone() } else { names.pattern.replace("_vx", "_vv") };
        Some(Source::Call(PatternCall { effects, output, ..self.pattern_call(&stem, modes, result, operands)? }))
    }

    fn lay_out_bare(&self, candidate: Candidate, result: ValueType, modes: &[Mode]) -> Option<Source> {
        let (row, stem, parts) = (candidate.row, candidate.names.pattern.as_str(), candidate.part_count());
        let call = |operands| self.pattern_call(stem, modes, result, operands).map(Source::Call);
        if stem.is_empty() {
            return Some(Source::Undefined(result));
        } else if row.parameters.iter().any(|term| term.role() == Some(Role::Parts)) {
            let set = |whole, index: usize| call(vec![whole, Source::Constant(index as i64), Source::Argument(index)]);
            return (0..parts).try_fold(Source::Undefined(result), set);
        }
        let source = |(argument, term): (usize, &TypeTerm)| match term {
            TypeTerm::Index => Source::Choice { argument, values: (0..parts as i64).collect() },
            _ => Source::Argument(argument),
        };
        call(row.parameters.iter().enumerate().map(source).collect())
    }

    fn broadcast(&self, ty: SizelessType, argument: usize) -> Option<Source> {
        let operands = vec![NO_MERGE, NO_MASK, WHOLE_LENGTH, Source::Constant(0), Source::Argument(argument)];
        self.pattern_call("vmv_v_x", &[ty.mode], ValueType::Sizeless(ty), operands).map(Source::Call)
    }

    fn pattern_call(
        &self,
        stem: &str,
        modes: &[Mode],
        result: ValueType,
        operands: Vec<Source>,
    ) -> Option<PatternCall> {
        let builtin = self.machine.builtin_for_pattern(standard_pattern(&self.machine, stem, modes, "")?)?;
        Some(PatternCall { builtin, result, effects: Effects::None, operands, output: None })
    }
}

/// Each way in which `T` can be one of `firsts`.
fn bindings<'a>(row: &'a Row, firsts: &'a [SizelessType]) -> impl Iterator<Item = Binding> + 'a {
    firsts.iter().filter(move |&&first| row.admits(first)).flat_map(move |first| {
        let seconds = if row.relation.is_some() { &types::ALL[..] } else { std::slice::from_ref(first) };
        let related = seconds.iter().filter(move |&&second| row.relation.is_none_or(|it| it.holds(*first, second)));
        related.map(move |&second| [*first, second])
    })
}

impl Candidate<'_> {
    fn has_merge(self) -> bool {
        self.variants.intersects(Variants::TU | Variants::MU) && !self.row.variants.contains(Variants::ACCUMULATES)
    }

    fn has_rounding_mode(self) -> bool {
        self.variants.contains(Variants::FRM) || self.row.variants.contains(Variants::VXRM)
    }

    fn part_count(self) -> usize {
        (self.binding[1].mode.bits() / self.binding[0].mode.bits()) as usize
    }

    /// `None` if one of its types does not exist.
    fn signature(self) -> Option<(ValueType, Parameters)> {
        let (row, binding) = (self.row, self.binding);
        let IntrinsicType::Value(result) = row.result.evaluate(binding)? else { return None };
        let mut parameters = Parameters::new();
        if self.variants.contains(Variants::M) {
            parameters.push(IntrinsicType::Value(ValueType::Sizeless(Derivation::Mask.apply(binding[0])?)));
        }
        parameters.extend(self.has_merge().then_some(IntrinsicType::Value(result)));
        for term in &row.parameters {
            let count = if term.role() == Some(Role::Parts) { self.part_count() } else { 1 };
            parameters.extend(std::iter::repeat_n(term.evaluate(binding)?, count));
        }
        parameters.extend(self.has_rounding_mode().then_some(ROUNDING_MODE));
        parameters.extend((!row.variants.contains(Variants::BARE)).then_some(SIZE));
        Some((result, parameters))
    }

    /// Whether the arguments can be passed. If `is_strict`, pointers also have to point to the right elements.
    fn fits(self, arguments: &[IntrinsicType], is_strict: bool) -> bool {
        use IntrinsicType::{Pointer, Value};
        let passes = |(parameter, argument): (&IntrinsicType, &IntrinsicType)| match (*parameter, *argument) {
            (Value(ValueType::Sizeless(_)), _) | (_, Value(ValueType::Sizeless(_))) => parameter == argument,
            (Pointer { to: ValueType::Size { .. }, .. }, _) | (Value(_), Value(_)) => true,
            (Pointer { to, .. }, Pointer { to: given, .. }) => !is_strict || to == given,
            (Pointer { .. }, Value(_)) | (Value(_), Pointer { .. }) => false,
        };
        let takes = |parameters: &Parameters| {
            parameters.len() == arguments.len() && parameters.iter().zip(arguments).all(passes)
        };
        self.signature().is_some_and(|(_, parameters)| takes(&parameters))
    }

    fn control(self, parameter_count: usize) -> Source {
        let bit = |variant, bit: i64| if self.variants.contains(variant) { bit } else { 0 };
        let policy = bit(Variants::TU, KEEPS_TAIL) | bit(Variants::MU, KEEPS_INACTIVE);
        if !self.has_rounding_mode() {
            return Source::Constant(policy);
        }
        let count = if self.variants.contains(Variants::FRM) { 5 } else { 4 };
        Source::Choice {
            argument: parameter_count - 2,
            values: (1..=count).map(|it| policy | it << ROUNDING_SHIFT).collect(),
        }
    }
}
