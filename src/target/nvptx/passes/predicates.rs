//! `predicates`: does logic on truth values in predicate registers.
//!
//! Expand holds a truth value as an integer that is 0 or 1, and compares that with zero wherever it is tested. This pass
//! follows each such *flag* back to the predicates that it came from, and leaves it to be deleted if nothing else reads it.

use crate::pipeline::{PassContext, Todo};
use crate::rtl::ssa::Ssa;
use crate::rtl::{Code, Function, InsnData, InsnKind, Reg, Rtx};
use crate::support::mode::Mode;
use cranelift_entity::SecondaryMap;

/// The predicate that each flag equals.
type Predicates = SecondaryMap<Reg, Option<Rtx>>;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let (ssa, machine) = (Ssa::new(func, cx.target), cx.target.machine());
    let mut predicates = Predicates::new();
    for &block in func.cfg.reverse_postorder().iter() {
        for insn in std::mem::take(&mut func[block].insns) {
            func[block].insns.push(insn);
            let Some((reg, source)) = ssa.assignment(func, insn) else { continue };
            let Some(logic) = as_logic(func, &predicates, source) else { continue };
            let mode = func.pool.mode(func.pseudo(reg).rtx);
            if mode != Mode::BI && func.pool.code(logic) == Code::Reg {
                predicates[reg] = Some(logic).filter(|_| mode.is_int() && ssa.reads_only_values(func, source));
                continue;
            }
            let predicate = if mode == Mode::BI { func.pseudo(reg).rtx } else { func.new_pseudo(Mode::BI) };
            let pattern = func.pool.set(predicate, logic);
            let Some(found) = machine.recognize(func, pattern).filter(|_| cx.allows("predicates")) else { continue };
            let data =
                InsnData { code: Some(found.code), ..InsnData::new(InsnKind::Plain, found.pattern, func[insn].origin) };
            if mode == Mode::BI {
                func[insn] = data;
            } else {
                let twin = func.new_insn(data);
                func[block].insns.push(twin);
                predicates[reg] = Some(predicate);
            }
        }
    }
    Todo::NONE
}

/// A flag, or a test of one, in terms of predicates.
fn as_logic(func: &mut Function, predicates: &Predicates, source: Rtx) -> Option<Rtx> {
    let pool = &func.pool;
    let predicate_of = |x: Rtx| {
        let is_narrowed = |&whole: &Rtx| pool.mode(x).is_int() && pool.mode(x).bits() <= pool.mode(whole).bits();
        predicates[pool.as_reg(pool.as_lowpart(x).filter(is_narrowed).unwrap_or(x))?]
    };
    let (code, operands) = match (pool.code(source), pool.operands(source)) {
        (Code::Reg | Code::Subreg, _) => return predicate_of(source),
        (Code::ZeroExtend, &[x]) if pool.mode(x) == Mode::BI => return Some(x),
        (Code::ZeroExtend | Code::SignExtend, &[x]) => return predicate_of(x),
        (code, &[left, right]) => match (code, pool.as_int(right)) {
            (Code::Ne, Some(0)) | (Code::Eq | Code::And, Some(1)) => return predicate_of(left),
            (Code::Eq, Some(0)) | (Code::Ne | Code::Xor, Some(1)) => (Code::Not, vec![predicate_of(left)?]),
            (Code::And | Code::Ior | Code::Xor, None) => (code, vec![predicate_of(left)?, predicate_of(right)?]),
            (Code::Ne, None) => (Code::Xor, vec![predicate_of(left)?, predicate_of(right)?]),
            _ => return None,
        },
        _ => return None,
    };
    Some(func.pool.make(code, Mode::BI, &operands))
}
