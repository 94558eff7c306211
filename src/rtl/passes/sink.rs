//! Moves a computation down to the colder block or edge that has all its uses.
//!
//! Combine leaves these behind: once the loads have folded `p + 3` into their addresses, only a loop's exit may still want it.
//! Only insns with at most one register operand move, so no more values are live than before.

use crate::options::Options;
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::ssa::Ssa;
use crate::rtl::{Function, Insn, Reg, Role};
use crate::support::cfg::{Block, Cfg, Edge};
use crate::support::frequency::Frequencies;
use crate::support::side_table;

/// The new place has to run at most this often for each time that the old one does.
const WORTH_MOVING: f32 = 0.8;

pub struct Sink;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Block(Block),
    Edge(Edge),
}

impl Place {
    /// The nearest block that dominates the place.
    fn block(self, cfg: &Cfg) -> Block {
        match self {
            Self::Block(block) => block,
            Self::Edge(edge) => cfg.source(edge),
        }
    }
}

impl FunctionPass<Function> for Sink {
    fn info(&self) -> PassInfo {
        PassInfo::new("sink").requires(Properties::PSEUDOS)
    }

    fn gate(&self, options: &Options) -> bool {
        options.flags.tree_sink && !options.optimize_size()
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let (order, dominators) = (func.cfg.reverse_postorder(), func.cfg.dominators());
        if order.len() == 1 {
            return Todo::NONE;
        }
        let (ssa, frequencies) = (Ssa::new(func, cx.target), func.cfg.frequencies());
        // The lowest place that dominates the uses seen so far. Going backward, all come before the definition.
        let mut wanted = side_table::<Reg, Option<Place>>(func.reg_count());
        let want = |wanted: &mut Option<Place>, cfg: &Cfg, place: Place| {
            let other = wanted.filter(|&other| other != place);
            *wanted =
                Some(other.map_or(place, |other| {
                    Place::Block(dominators.common_ancestor(other.block(cfg), place.block(cfg)))
                }));
        };
        let mut moves = Vec::new();
        for &block in order.iter().rev() {
            for &edge in func.cfg.out_edges(block) {
                func.edge_args(edge).into_iter().for_each(|arg| want(&mut wanted[arg], &func.cfg, Place::Edge(edge)));
            }
            for position in (0..func[block].insns.len()).rev() {
                let insn = func[block].insns[position];
                let target =
                    movable(func, &ssa, insn).and_then(|reg| colder_place(func, &frequencies, block, wanted[reg]?));
                let target = target.filter(|_| cx.allows("rtl_sink"));
                if let Some(place) = target {
                    moves.push((place, func[insn].clone()));
                }
                func[insn].visit_regs(&func.pool, &mut |reg, _, role| {
                    if role == Role::Use && reg.is_pseudo() {
                        want(&mut wanted[reg], &func.cfg, target.unwrap_or(Place::Block(block)));
                    }
                });
                if target.is_some() {
                    func.remove(insn);
                }
            }
        }
        for (place, data) in moves {
            let block = match place {
                Place::Block(block) => block,
                // Once split, the edge leads to its own block, which is not critical.
                Place::Edge(edge)
                    if func.cfg.in_edges(func.cfg.target(edge)).len() > 1
                        || !func[func.cfg.target(edge)].phis.is_empty() =>
                {
                    func.split_edge(edge)
                }
                Place::Edge(edge) => func.cfg.target(edge),
            };
            let insn = func.new_insn(data);
            func[block].insns.insert(0, insn);
        }
        Todo::NONE
    }
}

fn movable(func: &Function, ssa: &Ssa, insn: Insn) -> Option<Reg> {
    let (reg, source) = ssa.assignment(func, insn)?;
    let mut operands = 0;
    func.pool.visit_regs(source, &mut |reg, _, _| operands += u32::from(reg.is_pseudo()));
    // Float arithmetic may raise an exception or depend on the rounding mode.
    let is_integer = func.pool.mode(func.pseudo(reg).rtx).is_int()
        && func.pool.operands(source).iter().all(|&x| !func.pool.mode(x).is_float());
    (operands <= 1 && is_integer && ssa.is_pure(func, source)).then_some(reg)
}

/// `place`, or the nearest block above it that is in no loop that `from` is outside of, if that is much colder than `from`.
fn colder_place(func: &Function, frequencies: &Frequencies, from: Block, mut place: Place) -> Option<Place> {
    let (cfg, loops) = (&func.cfg, func.cfg.loops());
    while let Some(entered) = loops.innermost(place.block(cfg)).filter(|&it| !loops.contains(it, from)) {
        place = Place::Block(cfg.dominators().parent(loops.header(entered))?);
    }
    let frequency = match place {
        Place::Block(block) => frequencies.block(block),
        Place::Edge(edge) if cfg.out_edges(cfg.source(edge)).len() == 1 => {
            return colder_place(func, frequencies, from, Place::Block(cfg.source(edge)));
        }
        Place::Edge(edge) if loops.is_back_edge(cfg, edge) || func[cfg.target(edge)].label.is_some() => return None,
        // The edge's new block may cost a jump.
        Place::Edge(edge) => 2.0 * frequencies.edge(edge),
    };
    (place != Place::Block(from) && frequency < WORTH_MOVING * frequencies.block(from)).then_some(place)
}
