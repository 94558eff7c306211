//! Gives a counted loop a counter of its own, where the target has a `doloop_end` that steps and tests one for free.
//! The other variables then need not serve the exit test. RTL's `doloop` pass makes the instruction.

use super::uses::{Need, Problem, Purpose};
use crate::gimple::passes::loops::shape::Shape;
use crate::gimple::passes::loops::trips::Trips;
use crate::gimple::{Builder, Function, NoWrap, Op, Type};
use crate::pipeline::PassContext;
use crate::support::arith::{BinaryOp, Comparison};

/// Takes the test at the end of an innermost loop without calls out of the problem.
pub fn take_exit_test(cx: &PassContext, func: &Function, shape: &Shape, problem: &mut Problem) -> Option<Trips> {
    cx.target.machine().named("doloop_end").filter(|_| cx.options.flags.branch_count_reg && shape.is_innermost())?;
    if shape.stmts(func).any(|stmt| matches!(func[stmt].op, Op::Call(_))) {
        return None;
    }
    let (word, latch) = (cx.target.layout().word, func.cfg.source(shape.back?));
    let suits = |trips: &Trips| {
        func.cfg.source(trips.exit) == latch
            && trips.size(word.bits()).is_some()
            && trips.constant().is_none_or(|count| count <= word.mask())
    };
    let is_wanted = |need: &Need| matches!(&need.purpose, Purpose::ExitTest(trips) if suits(trips));
    let position = problem.needs.iter().position(is_wanted)?;
    if let Purpose::ExitTest(trips) = problem.needs.remove(position).purpose { Some(trips) } else { None }
}

/// Makes the loop go on while a new counter, which starts at the number of trips and steps down, is not zero.
pub fn count_down(cx: &mut PassContext, func: &mut Function, shape: &Shape, trips: &Trips) {
    let (word, latch) = (cx.target.layout().word, func.cfg.source(trips.exit));
    let (ty, branch) = (Type::of(word), func.terminator(latch));
    let mut builder = Builder::before_terminator(cx.folding(), func, shape.preheader);
    let count = trips.build(&mut builder, word).build(&mut builder, ty);
    let origin = func[branch].origin;
    let phi = func.append(shape.header, Op::Phi, &[count, count], &[ty], origin);
    let (counter, zero, minus_one) = (func[phi].result(), func.new_constant(ty, 0), func.new_constant(ty, word.mask()));
    let comparison = if func.cfg.out_edges(latch)[0] == trips.exit { Comparison::Eq } else { Comparison::Ne };
    let mut builder = Builder::before_terminator(cx.folding(), func, latch);
    let step = builder.statement(Op::Binary(BinaryOp::Add, NoWrap::empty()), &[counter, minus_one], &[ty]);
    let test = builder.statement(Op::Compare(comparison), &[counter, zero], &[Type::BOOL]);
    let position = func.cfg.predecessor_index(shape.back.expect("the loop has one latch"));
    func[phi].args[position] = func[step].result();
    func[branch].args[0] = func[test].result();
}
