//! Remembers what the description made of some operands, so that a function's many like insns run no fragment.
//!
//! Fragments are pure functions of their operands, and to them one pseudo is as good as another of its kind. So operands
//! are keyed with their pseudos renumbered in order of appearance. Only an expansion into one plain insn is kept.

use super::{Emitted, Emitter};
use crate::rtl::{Function, InsnCode, InsnData, InsnKind, Reg, Rtx, Stage};
use crate::support::mode::Mode;
use hashbrown::HashMap;
use smallvec::SmallVec;

/// Stand-ins for pseudos are numbered from here. The low bits hold the position, and the rest what is known of the pseudo.
const FIRST_STAND_IN: u32 = 1 << 31;
const POSITION_BITS: u32 = 16;

type Pseudos = SmallVec<[Rtx; 4]>;

/// A named pattern, if there is one, and its operands with their modes.
type Request = (Option<InsnCode>, SmallVec<[(Mode, Rtx); 4]>);

#[derive(Default)]
pub struct Memo {
    insns: HashMap<Request, (Rtx, InsnCode)>,
    /// The part of an offset from a register that an address can hold.
    pub(super) low_parts: HashMap<(Mode, i64), i64>,
}

/// `x` with stand-ins for its pseudos, which are added to `pseudos` as they appear.
fn anonymous(func: &mut Function, x: Rtx, pseudos: &mut Pseudos) -> Rtx {
    if !func.pool.mentions_reg(x) {
        return x;
    }
    let mut stand_ins = SmallVec::<[(Rtx, u32); 4]>::new();
    func.pool.visit_regs(x, &mut |reg, x, _| {
        if reg.is_pseudo() {
            let position = pseudos.iter().position(|&it| it == x).unwrap_or_else(|| {
                pseudos.push(x);
                pseudos.len() - 1
            });
            let pseudo = func.pseudo(reg);
            let extension = pseudo.extension.map_or(0, |it| it.from.bits() << 1 | u32::from(it.signed));
            stand_ins.push((
                x,
                FIRST_STAND_IN | (extension << 1 | u32::from(pseudo.is_pointer)) << POSITION_BITS | position as u32,
            ));
        }
    });
    if stand_ins.is_empty() {
        return x;
    }
    func.pool.rewrite(x, &mut |pool, x| {
        stand_ins.iter().find(|it| it.0 == x).map(|it| pool.reg(pool.mode(x), Reg::numbered(it.1)))
    })
}

impl Emitter<'_> {
    /// Does what `expand` does, which depends only on `pattern` and `operands`. A move has no pattern here.
    pub(super) fn remembering(
        &mut self,
        pattern: Option<InsnCode>,
        operands: impl Iterator<Item = (Mode, Rtx)>,
        expand: impl FnOnce(&mut Self) -> Option<()>,
    ) -> Option<()> {
        if self.func.stage != Stage::Pseudos {
            return expand(self);
        }
        let mut pseudos = Pseudos::new();
        let key =
            (pattern, operands.map(|(mode, x)| (mode, anonymous(self.func, x, &mut pseudos))).collect::<SmallVec<_>>());
        if let Some(&(template, code)) = self.memo.insns.get(&key) {
            let pattern = self.func.pool.rewrite(template, &mut |pool, x| match pool.as_reg(x) {
                Some(reg) if reg.as_u32() >= FIRST_STAND_IN => {
                    Some(pseudos[(reg.as_u32() & ((1 << POSITION_BITS) - 1)) as usize])
                }
                _ => (!pool.mentions_reg(x)).then_some(x),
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
                self.memo.insns.insert(key, (template, recognized.code));
            }
        }
        Some(())
    }
}
