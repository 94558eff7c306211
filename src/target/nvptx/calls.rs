//! Emits entries, calls and returns. `machine-descriptions/nvptx/calls.md` shows the RTL.
//!
//! A call is one insn with all its arguments and results, because PTX wants nothing between the stores of the
//! arguments, the `call` and the loads of the result.

use super::Ptx;
use super::parameters::{Layout, Prototype, offset_of, variables};
use crate::diagnostics::msg;
use crate::rtl::emit::{CallRequest, Emitter};
use crate::rtl::{CallInfo, Code, Function, InsnKind, MemAttrs, RegSet, Rtx};
use crate::support::cfg::Cfg;
use crate::support::memory::Align;
use crate::support::mode::Mode;
use crate::target::abi::{Extension, OperandCalls, Param, Signature};
use smallvec::SmallVec;

impl OperandCalls for Ptx {
    fn receive(&self, emitter: &mut Emitter, signature: &Signature) -> Vec<Rtx> {
        let mut layouts = vec![result_layout(signature)];
        layouts.extend(variables(&signature.params).map(|(layout, _)| layout));
        layouts.extend(signature.named.map(|_| Layout::POINTER));
        let unspecs: Vec<_> = layouts.iter().map(|&layout| variable(emitter, layout, &[])).collect();
        let prototype = unspec(emitter, "UNSPEC_PROTOTYPE", Mode::VOID, &unspecs);
        let marker = emitter.func.pool.make(Code::Use, Mode::VOID, &[prototype]);
        emitter.emit(InsnKind::Plain, marker);

        let mut values = Vec::new();
        for (index, (_, range)) in variables(&signature.params).enumerate() {
            for param in &signature.params[range] {
                values.push(load_parameter(emitter, param.ty.mode, index, offset_of(param)));
            }
        }
        if signature.named.is_some() {
            values.push(load_parameter(emitter, Mode::DI, layouts.len() - 2, 0));
        }
        values
    }

    fn call(&self, emitter: &mut Emitter, request: &CallRequest) -> SmallVec<[Rtx; 2]> {
        let signature = request.signature;
        if signature.named.is_some() {
            emitter.machine().lacks(msg!("for unnamed arguments, which the pass 'lower_varargs' removes"));
        }
        let callee = match emitter.func.pool.code(request.callee) {
            Code::SymbolRef => request.callee,
            _ => emitter.force_reg(Mode::DI, request.callee),
        };
        let operands = [emitter.func.pool.mem(Mode::DI, callee, MemAttrs::aligned(Align::BYTE)), emitter.int(0)];
        let mut elements = vec![emitter.func.pool.make(Code::Call, Mode::VOID, &operands)];
        let mut unspecs = vec![variable(emitter, result_layout(signature), &[])];
        for (layout, range) in variables(&signature.params) {
            let contents = outgoing(emitter, &signature.params[range.clone()], &request.arguments[range]);
            unspecs.push(variable(emitter, layout, contents.as_flattened()));
        }
        elements.extend(unspecs.into_iter().map(|x| emitter.func.pool.make(Code::Use, Mode::VOID, &[x])));

        let mut results = SmallVec::new();
        for result in &signature.results {
            let value = emitter.variable(result.ty.mode);
            for [register, offset] in registers(emitter, result.ty.mode, value, offset_of(result)) {
                let mode = emitter.func.pool.mode(register);
                let source = unspec(emitter, "UNSPEC_RESULT", mode, &[offset]);
                elements.push(emitter.func.pool.set(register, source));
            }
            results.push(value);
        }
        let info = CallInfo {
            uses: SmallVec::new(),
            results: SmallVec::new(),
            clobbered: RegSet::EMPTY,
            effects: request.effects,
            is_sibling: false,
        };
        let pattern = emitter.func.pool.make(Code::Parallel, Mode::VOID, &elements);
        emitter.emit(InsnKind::Call(Box::new(info)), pattern);
        results
    }

    fn hand_back(&self, emitter: &mut Emitter, signature: &Signature, values: &[Rtx]) {
        for operands in outgoing(emitter, &signature.results, values) {
            emitter.emit_named("store_result", &operands);
        }
    }
}

/// What `receive` recorded at the function's entry.
pub fn own_prototype(func: &Function) -> Prototype {
    let marker = func[Cfg::ENTRY].insns.iter().find_map(|&insn| func.pool.unpack(func[insn].pattern, Code::Use));
    Prototype::read(&func.pool, marker.into_iter().flat_map(|[x]| func.pool.operands(x).iter().copied()))
}

fn result_layout(signature: &Signature) -> Layout {
    variables(&signature.results).next().map_or(Layout::NOTHING, |(layout, _)| layout)
}

fn unspec(emitter: &mut Emitter, name: &str, mode: Mode, operands: &[Rtx]) -> Rtx {
    let machine = emitter.machine();
    let number = machine.integer(name).unwrap_or_else(|| machine.lacks(format_args!("'{name}'")));
    emitter.func.pool.numbered(Code::Unspec, mode, operands, number as u32)
}

/// `contents` alternates registers and their offsets.
fn variable(emitter: &mut Emitter, layout: Layout, contents: &[Rtx]) -> Rtx {
    let operands = [&layout.operands(&mut emitter.func.pool)[..], contents].concat();
    unspec(emitter, "UNSPEC_PARAMETER", Mode::VOID, &operands)
}

fn load_parameter(emitter: &mut Emitter, mode: Mode, index: usize, offset: u64) -> Rtx {
    let (value, index) = (emitter.variable(mode), emitter.int(index as i64));
    for [register, offset] in registers(emitter, mode, value, offset) {
        emitter.emit_named("load_parameter", &[register, index, offset]);
    }
    value
}

/// The registers that make up some arguments or results, each with its offset.
fn outgoing(emitter: &mut Emitter, params: &[Param], values: &[Rtx]) -> Vec<[Rtx; 2]> {
    let mut contents = Vec::new();
    for (param, &value) in params.iter().zip(values) {
        let (mode, value) = match param.extension {
            Extension::None => (param.ty.mode, value),
            extension => (Mode::SI, emitter.convert(Mode::SI, param.ty.mode, value, extension == Extension::Sign)),
        };
        contents.extend(registers(emitter, mode, value, offset_of(param)));
    }
    contents
}

fn registers(emitter: &mut Emitter, mode: Mode, value: Rtx, start: u64) -> Vec<[Rtx; 2]> {
    let (mode, words) = match emitter.is_multiword(mode) {
        true => (Mode::DI, emitter.words(mode, value).to_vec()),
        false => (mode, vec![value]),
    };
    let placed = words.into_iter().zip((start as i64..).step_by(8));
    placed.map(|(word, offset)| [emitter.force_reg(mode, word), emitter.int(offset)]).collect()
}
