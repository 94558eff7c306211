//! Remembers what the description made of some operands, so that a function's many like insns run no fragment.
//!
//! Fragments are pure functions of their operands, and to them one pseudo is as good as another of its kind. So operands
//! are keyed with their pseudos renumbered in order of appearance. Only an expansion into one plain insn is kept.

use super::{Emitted, Emitter, Input};
use crate::rtl::{Function, InsnCode, InsnData, InsnKind, Reg, Rtx, Stage};
use crate::support::mode::Mode;
use hashbrown::HashMap;
use smallvec::SmallVec;

/// Stand-ins for pseudos are numbered from here. The low bits hold the position, and the rest what is known of the pseudo.
const FIRST_STAND_IN: u32 = 1 << 31;
const POSITION_BITS: u32 = 16;

type Pseudos = SmallVec<[Rtx; 4]>;

/// A named pattern, if there is one, and its operands: for each the mode that it is given in, its own, and the number of
/// a stand-in or an expression.
type Request = (Option<InsnCode>, SmallVec<[[u32; 3]; 3]>);

#[derive(Default)]
pub struct Memo {
    insns: HashMap<Request, (Rtx, InsnCode)>,
    /// The part of an offset from a register that an address can hold.
    pub(super) low_parts: HashMap<(Mode, i64), i64>,
}

/// The stand-in for the pseudo `x`, which is added to `pseudos` if it is new.
fn stand_in(func: &Function, reg: Reg, x: Rtx, pseudos: &mut Pseudos) -> Reg {
    let position = pseudos.iter().position(|&it| it == x).unwrap_or_else(|| {
        pseudos.push(x);
        pseudos.len() - 1
    });
    let pseudo = func.pseudo(reg);
    let extension = pseudo.extension.map_or(0, |it| it.from.bits() << 1 | u32::from(it.signed));
    Reg::numbered(FIRST_STAND_IN | (extension << 1 | u32::from(pseudo.is_pointer)) << POSITION_BITS | position as u32)
}

/// `x` with stand-ins for its pseudos.
fn anonymous(func: &mut Function, x: Rtx, pseudos: &mut Pseudos) -> Rtx {
    if !func.pool.mentions_pseudo(x) {
        return x;
    }
    if let Some(reg) = func.pool.as_reg(x) {
        return func.pool.reg(func.pool.mode(x), stand_in(func, reg, x, pseudos));
    }
    let mut operands = SmallVec::<[Rtx; 4]>::from_slice(func.pool.operands(x));
    operands.iter_mut().for_each(|operand| *operand = anonymous(func, *operand, pseudos));
    func.pool.with_operands(x, &operands)
}

/// An operand's part of a request. Most are bare pseudos, whose stand-ins need not become expressions.
#[inline]
fn key(func: &mut Function, (mode, x): Input, pseudos: &mut Pseudos) -> [u32; 3] {
    let (own_mode, number) = match func.pool.as_reg(x).filter(|reg| reg.is_pseudo()) {
        Some(reg) => (func.pool.mode(x), stand_in(func, reg, x, pseudos).as_u32()),
        None => (Mode::VOID, anonymous(func, x, pseudos).as_u32()),
    };
    [mode.to_bits(), own_mode.to_bits(), number]
}

impl Emitter<'_> {
    /// Does what `expand` does, which depends only on `pattern` and `operands`. A move has no pattern here.
    pub(super) fn remembering(
        &mut self,
        pattern: Option<InsnCode>,
        operands: impl Iterator<Item = Input>,
        expand: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        if self.func.stage != Stage::Pseudos {
            return expand(self);
        }
        let mut pseudos = Pseudos::new();
        let mut request: Request = (pattern, SmallVec::new());
        operands.for_each(|operand| request.1.push(key(self.func, operand, &mut pseudos)));
        if let Some(&(template, code)) = self.memo.insns.get(&request) {
            let pattern = self.func.pool.rewrite(template, &mut |pool, x| match pool.as_reg(x) {
                Some(reg) if reg.as_u32() >= FIRST_STAND_IN => {
                    Some(pseudos[(reg.as_u32() & ((1 << POSITION_BITS) - 1)) as usize])
                }
                _ => (!pool.mentions_pseudo(x)).then_some(x),
            });
            self.sequence.push(Emitted::Insn(InsnData {
                code: Some(code),
                ..InsnData::new(InsnKind::Plain, pattern, self.origin)
            }));
            return Some(());
        }
        let (start, known, machine) = (self.sequence.len(), pseudos.len(), self.machine());
        expand(self)?;
        if let [Emitted::Insn(insn @ InsnData { kind: InsnKind::Plain, .. })] = &mut self.sequence[start..]
            && let Some(recognized) = machine.recognize(self.func, insn.pattern)
        {
            (insn.pattern, insn.code) = (recognized.pattern, Some(recognized.code));
            let template = anonymous(self.func, recognized.pattern, &mut pseudos);
            if pseudos.len() == known {
                self.memo.insns.insert(request, (template, recognized.code));
            }
        }
        Some(())
    }
}
