//! Fuses a floating-point product into the sums that use it, where all of its uses are sums in its own block.

use super::target_has;
use crate::gimple::analysis::uses::UseLists;
use crate::gimple::{Builder, Function, Op, Stmt, Value};
use crate::pipeline::{PassContext, Todo};
use crate::support::arith::{BinaryOp, UnaryOp};
use cranelift_entity::SecondaryMap;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    let is_product =
        |&stmt: &Stmt| matches!(func[stmt].op, Op::Binary(BinaryOp::Mul, _)) && func.ty(func[stmt].result()).is_float();
    let products: Vec<Stmt> = func.all_stmts().filter(is_product).collect();
    if products.is_empty() {
        return Todo::NONE;
    }
    let uses = UseLists::new(func);
    // For each sum, the product that it takes in.
    let mut fused = SecondaryMap::<Stmt, Option<Stmt>>::new();
    for product in products {
        let result = func[product].result();
        let can_fuse = |&user: &Stmt| {
            let data = &func[user];
            matches!(data.op, Op::Binary(BinaryOp::Add | BinaryOp::Sub, _))
                && data.block == func[product].block
                && data.args[0] != data.args[1]
                && fused[user].is_none()
        };
        if uses.of(result).iter().all(can_fuse) && target_has(cx, "fma", func.ty(result).mode, "4") && cx.allows("fma")
        {
            cx.detail(format_args!("fused {result} into {} sum(s)", uses.of(result).len()));
            uses.of(result).iter().for_each(|&user| fused[user] = Some(product));
        }
    }
    for &block in func.cfg.reverse_postorder().iter() {
        for stmt in std::mem::take(&mut func[block].stmts) {
            if let Some(product) = fused[stmt] {
                let value = fuse(&mut Builder::at_end(cx.folding(), func, block, func[stmt].origin), stmt, product);
                func.replace_stmt(stmt, value);
            }
            func[block].stmts.push(stmt);
        }
    }
    Todo::NONE
}

fn fuse(b: &mut Builder, sum: Stmt, product: Stmt) -> Value {
    let (result, mut args) = (b.func[product].result(), b.func[product].args.clone());
    let is_first = b.func[sum].args[0] == result;
    args.push(b.func[sum].args[usize::from(is_first)]);
    if let Op::Binary(BinaryOp::Sub, _) = b.func[sum].op {
        let negated = if is_first { 2 } else { 0 };
        args[negated] = b.unary(UnaryOp::Neg, args[negated]);
    }
    b.value(Op::Fma, &args, b.func.ty(result))
}
