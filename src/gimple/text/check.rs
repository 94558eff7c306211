//! Refuses what text can say and the function's target cannot do, such as a pointer of another width.
//!
//! The verifier knows no target. The C front end asks the target before it builds anything, so only text needs this.

use crate::gimple::verify::Fault;
use crate::gimple::{Function, Op, Stmt, Type};
use crate::support::require;
use crate::target::Target;
use crate::target::abi::{AbiType, Class, Param, Passing, Place, Shape, Signature};

type Checked = Result<(), &'static str>;

/// The function has been verified.
pub fn find_fault(func: &Function, target: &dyn Target) -> Result<(), Fault> {
    check_signature(&func.signature, target).map_err(|message| (None, message.into()))?;
    func.all_stmts()
        .try_for_each(|stmt| check_statement(func, target, stmt).map_err(|message| (Some(stmt), message.into())))
}

fn check_statement(func: &Function, target: &dyn Target, stmt: Stmt) -> Checked {
    let (data, machine) = (&func[stmt], target.machine());
    data.results().chain(data.args.iter().copied()).try_for_each(|value| check_type(func.ty(value), target))?;
    match data.op {
        Op::Call(call) => check_signature(&func.calls[call].signature, target),
        Op::TargetBuiltin { builtin, .. } if !machine.is_pattern_builtin(builtin) => {
            require((builtin as usize) < machine.builtin_count(), "the target has no builtin of this number")?;
            let (builtin, results) = (machine.builtin(builtin), data.results().len());
            let has_all = results + data.args.len() == machine.pattern(builtin.pattern).argument_count();
            require(
                has_all && results == usize::from(builtin.has_result),
                "the arguments or results do not suit the builtin",
            )
        }
        _ => Ok(()),
    }
}

fn check_type(ty: Type, target: &dyn Target) -> Checked {
    require(!ty.is_pointer || ty.mode == target.layout().pointer, "the target's pointers have another width")?;
    let is_held = !ty.mode.is_scalable() || !target.machine().register_starts(ty.mode).is_empty();
    require(is_held, "the target has no register for a vector of this type")
}

fn check_signature(signature: &Signature, target: &dyn Target) -> Checked {
    let Signature { params, results, named } = signature;
    params.iter().chain(results).try_for_each(|param| check_type(param.ty, target))?;
    require(named.is_none_or(|count| count as usize <= params.len()), "more parameters are named than there are")?;
    let is_hidden = |param: &Param| param.is_static_chain || param.copied_bytes.is_some();
    let are_pointers = params.iter().all(|param| !is_hidden(param) || param.ty.is_pointer);
    require(
        are_pointers && !results.iter().any(is_hidden),
        "only a pointer parameter can be copied or a static chain",
    )?;
    let can_pass = has_vector_registers(params, named.map(|count| count as usize), target)
        && has_vector_registers(results, None, target)
        && can_copy(signature, target);
    require(can_pass, "the target's calling convention cannot pass these values")
}

fn has_vector_registers(params: &[Param], named: Option<usize>, target: &dyn Target) -> bool {
    let describe = |&Param { ty, align, .. }: &Param| AbiType {
        size: if ty.mode.is_scalable() { AbiType::VARIABLE_SIZE } else { ty.bytes().into() },
        align,
        shape: Shape::Scalar { ty, signed: false },
        class: Class::Other,
    };
    let is_scalable = |param: &Param| param.ty.mode.is_scalable();
    !params.iter().any(is_scalable) || {
        let plan = target.classify_call(&Vec::from_iter(params.iter().map(describe)), named, None);
        params.iter().zip(&plan.params).all(|(param, passing)| !is_scalable(param) || *passing == Passing::Direct)
    }
}

/// The end of each copied object has to be on the stack.
fn can_copy(signature: &Signature, target: &dyn Target) -> bool {
    let (assignment, word) = (target.assign_places(signature), target.layout().word.bytes());
    signature.params.iter().enumerate().all(|(index, param)| {
        param.copied_bytes.is_none_or(|bytes| match assignment.params.get(index).map(|places| &places[..]) {
            Some(&[ref registers @ .., Place::Stack { offset, .. }]) => {
                let rest = bytes.checked_sub(registers.len() as u32 * word);
                rest.is_some_and(|rest| offset + u64::from(rest) <= assignment.stack_bytes)
            }
            _ => false,
        })
    })
}
