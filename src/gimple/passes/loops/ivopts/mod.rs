//! Induction-variable selection: finds the cheapest set of variables from which a loop's addresses, tests and other
//! linear values can be computed.
//!
//! In `for (int i = 0; i < n; i++) s += a[i];` the address costs an extension, a shift and an addition in every iteration.
//! A pointer that steps by four costs one addition, and once the test compares that pointer with `a + 4 * n`, `i` is dead.
//! Where the target has indexed addresses, keeping `i` is just as cheap, and one counter serves any number of arrays.
//!
//! `uses` finds what is needed and the candidates that might supply it, `costs` prices each pair and searches for the best set,
//! and `rewrite` makes it so. Inner loops come first, because the starts of their variables are uses in the loop around them.

mod costs;
mod hardware;
mod rewrite;
mod uses;

use super::pressure::spare_registers;
use super::shape::{Shape, normalize, outside_uses};
use crate::gimple::Function;
use crate::gimple::analysis::uses::count_uses;
use crate::gimple::passes::dce;
use crate::pipeline::{PassContext, Todo};
use crate::support::loops::Loop;
use crate::target::costs::TargetCosts;
use cranelift_entity::SecondaryMap;

/// Loops with this many levels of loops inside them gain too little.
const HIGHEST_LOOP: u32 = 3;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    if !normalize(func) {
        return Todo::NONE;
    }
    let (shapes, frequencies) = (Shape::all(func), func.cfg.frequencies());
    let mut heights = SecondaryMap::<Loop, u32>::new();
    for shape in &shapes {
        if let Some(parent) = shape.loops.parent(shape.id) {
            heights[parent] = heights[parent].max(heights[shape.id] + 1);
        }
    }
    let mut target = TargetCosts::new(cx.target);
    for height in 0..HIGHEST_LOOP {
        let mut level = shapes.iter().filter(|shape| heights[shape.id] == height && shape.back.is_some()).peekable();
        if level.peek().is_none() {
            continue;
        }
        dce::run(cx, func);
        func.sweep();
        let (outside, counts) = (outside_uses(func), count_uses(func));
        for shape in level {
            let Some(mut problem) = uses::Problem::of(cx, func, shape, &outside[shape.id], &counts, &frequencies)
            else {
                continue;
            };
            let counted = hardware::take_exit_test(cx, func, shape, &mut problem);
            let choices =
                costs::choose(cx, func, &problem, spare_registers(cx, func, shape, &frequencies), &mut target);
            if cx.allows("ivopts") {
                rewrite::apply(cx, func, shape, &problem, &choices);
                counted.iter().for_each(|trips| hardware::count_down(cx, func, shape, trips));
            }
        }
    }
    Todo::CLEANUP_CFG
}
