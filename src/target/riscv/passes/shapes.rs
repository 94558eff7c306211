//! `shapes`: rearranges vector instructions, before allocation, so that they need fewer `vsetvli`.
//!
//! A length that comes from `vsetvlmax` becomes the constant for VLMAX. And an instruction that is alone in its element width
//! moves up to the last one that has the same width and length, if its operands are ready there.

use super::vector_insns::{LENGTH, VectorInsn, is_opaque};
use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::passes::remove_dead_code;
use crate::rtl::ssa::Ssa;
use crate::rtl::{Code, Function, Insn, Role, Rtx};
use crate::support::cfg::Block;
use crate::target::riscv::vector::group_size;

/// Moving makes a result live for longer, so it goes past no more insns than this, and takes no more registers.
const FARTHEST_MOVE: usize = 24;
const LARGEST_MOVED_GROUP: u32 = 2;

pub struct GatherShapes;

#[derive(Clone, Copy, PartialEq)]
struct Shape {
    /// `None` if any will do.
    width: Option<u32>,
    lanes: u32,
    length: Rtx,
}

impl FunctionPass<Function> for GatherShapes {
    fn info(&self) -> PassInfo {
        PassInfo::new("shapes").requires(Properties::PSEUDOS)
    }

    fn gate(&self, options: &Options) -> bool {
        options.optimize()
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        if func.pool.has_scalable() {
            let ssa = Ssa::new(func, cx.target);
            for block in func.cfg.blocks().collect::<Vec<_>>() {
                for insn in func[block].insns.clone() {
                    name_whole_length(cx, func, &ssa, insn);
                }
                gather(cx, func, &ssa, block);
            }
            let ssa = Ssa::new(func, cx.target);
            remove_dead_code(func, &ssa);
        }
        Todo::NONE
    }
}

fn shape(cx: &PassContext, func: &mut Function, insn: Insn) -> Option<Shape> {
    let insn = VectorInsn::of(cx, func, insn)?;
    let vtype = insn.which(func, "vtype", &["ratio", "both", "narrow"])?;
    insn.which(func, "vl", &["operand", "shortened"])?;
    let model = insn.operands[insn.number(func, "vtype_operand") as usize];
    let mode = func.pool.mode(model);
    let width = (vtype != "ratio").then(|| mode.element().bits() >> u32::from(vtype == "narrow"));
    Some(Shape { width, lanes: mode.lanes(), length: insn.operands[LENGTH] })
}

fn name_whole_length(cx: &PassContext, func: &mut Function, ssa: &Ssa, insn: Insn) -> Option<()> {
    let (machine, Shape { lanes, length, .. }) = (cx.target.machine(), shape(cx, func, insn)?);
    let (_, source) = ssa.source(func, func.pool.as_reg(length).filter(|reg| reg.is_pseudo())?)?;
    let [asked, model] = func.pool.unpack(source, Code::Unspec)?;
    let is_vsetvl = machine.integer("UNSPEC_VSETVL") == Some(func.pool.number(source).into());
    if !is_vsetvl || func.pool.as_int(asked) != Some(-1) || func.pool.mode(model).lanes() != lanes {
        return None;
    }
    let (code, pattern) = (func[insn].code?, func[insn].pattern);
    let mut operands = machine.operands(&func.pool, code, pattern);
    operands[LENGTH] = asked;
    let pattern = machine.with_operands(&mut func.pool, code, pattern, &operands);
    let found = machine.recognize(func, pattern)?;
    (func[insn].pattern, func[insn].code) = (found.pattern, Some(found.code));
    Some(())
}

fn gather(cx: &PassContext, func: &mut Function, ssa: &Ssa, block: Block) {
    let insns = func[block].insns.clone().into_iter();
    let mut shapes: Vec<_> = insns.map(|insn| shape(cx, func, insn).filter(|it| it.width.is_some())).collect();
    for position in 0..shapes.len() {
        if let Some(place) = place_for(func, ssa, &func[block].insns, &shapes, position).filter(|_| cx.allows("shapes"))
        {
            func[block].insns[place..=position].rotate_right(1);
            shapes[place..=position].rotate_right(1);
        }
    }
}

/// Where the insn at `position` would save a switch.
fn place_for(func: &Function, ssa: &Ssa, insns: &[Insn], shapes: &[Option<Shape>], position: usize) -> Option<usize> {
    let (own, pool, start) = (shapes[position]?, &func.pool, position.saturating_sub(FARTHEST_MOVE));
    let (_, source) = ssa.assignment(func, insns[position])?;
    let place = start + shapes[start..position].iter().rposition(|&it| it == Some(own))? + 1;
    let is_alone = shapes[place..position].iter().any(Option::is_some)
        && shapes[position + 1..].iter().take(FARTHEST_MOVE).flatten().next() != Some(&own);
    if !is_alone
        || !ssa.is_pure(func, source)
        || pool.mentions_mem(source)
        || group_size(pool.mode(source)) > LARGEST_MOVED_GROUP
    {
        return None;
    }
    let (mut inputs, mut is_ready) = (Vec::new(), true);
    pool.visit_regs(source, &mut |reg, _, _| inputs.push(reg));
    for &passed in &insns[place..position] {
        // A volatile insn may change the rounding mode.
        is_ready &= !is_opaque(func, passed)
            && (pool.mentions_scalable(func[passed].pattern)
                || ssa.assignment(func, passed).is_some_and(|it| ssa.is_pure(func, it.1)));
        func[passed].visit_regs(pool, &mut |reg, _, role| is_ready &= role == Role::Use || !inputs.contains(&reg));
    }
    is_ready.then_some(place)
}
