//! `lower_varargs`: stores a call's unnamed arguments in a buffer in the frame, and passes its address instead.

use super::super::parameters::{offset_of, scalar, variables};
use crate::gimple::{Access, Builder, CallData, Function, Op, Slot, SlotData, Stmt};
use crate::pipeline::{PassContext, Todo};
use crate::support::memory::Align;
use crate::target::abi::Signature;

pub fn run(cx: &mut PassContext, func: &mut Function) -> Todo {
    // A callee reads the buffer only while it runs, so all calls share one.
    let mut buffer = None;
    for &block in func.cfg.reverse_postorder().iter() {
        for stmt in std::mem::take(&mut func[block].stmts) {
            if let Op::Call(call) = func[stmt].op
                && let Some(named) = func.calls[call].signature.named
            {
                let (signature, origin) = (func.calls[call].signature.clone(), func[stmt].origin);
                let empty = SlotData { size: 0, align: Align::BYTE, is_scalable: false, name: None };
                let buffer = *buffer.get_or_insert_with(|| func.slots.push(empty));
                lower(
                    &mut Builder::at_end(cx.folding(), func, block, origin),
                    stmt,
                    &signature,
                    named as usize,
                    buffer,
                );
            }
            func[block].stmts.push(stmt);
        }
    }
    Todo::NONE
}

fn lower(builder: &mut Builder, call: Stmt, signature: &Signature, named: usize, buffer: Slot) {
    // A nested function's chain comes last, and stays a parameter.
    let (params, rest) = signature.params.split_at(named);
    let (unnamed, chain) = rest.split_at(rest.iter().take_while(|param| !param.is_static_chain).count());
    let values: Vec<_> = builder.func[call].args.drain(1 + named..1 + named + unnamed.len()).collect();
    let (base, mut end) = (builder.slot_address(buffer), 0u64);
    for (layout, range) in variables(unnamed) {
        let (size, align) = layout.in_buffer();
        let start = end.next_multiple_of(align.bytes());
        for (param, &value) in unnamed[range.clone()].iter().zip(&values[range]) {
            let offset = offset_of(param) as i64;
            let address = builder.pointer_offset(base, start as i64 + offset);
            builder.store(Access::aligned(align.at_offset(offset)), address, value);
        }
        end = start + size;
        let slot = &mut builder.func.slots[buffer];
        (slot.size, slot.align) = (slot.size.max(end), slot.align.max(align));
    }
    let pointer = builder.cx.pointer_type();
    let address = if values.is_empty() { builder.constant(pointer, 0) } else { base };
    let params = params.iter().chain(chain).copied().chain([scalar(pointer, false)]).collect();
    let signature = Signature { params, results: signature.results.clone(), named: None };
    let lowered = builder.func.calls.push(CallData { signature: signature.into(), is_tail: false });
    builder.func[call].op = Op::Call(lowered);
    builder.func[call].args.push(address);
}
