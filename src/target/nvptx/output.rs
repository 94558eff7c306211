//! What surrounds the instructions: a function's head and registers, and the order of a unit.
//!
//! PTX wants every name declared before it is used. So the text of a function starts with the prototypes that it needs,
//! up to an empty line, and the unit gathers those in front of its variables.

use super::calls::own_prototype;
use super::parameters::Prototype;
use super::{FRAME_NAME, Ptx, attribute, data, is_kernel, register_bits};
use crate::gimple::{Linkage, Module, Symbol, SymbolData};
use crate::pipeline::PassContext;
use crate::rtl::{Function, SymbolFlags};
use crate::target::assembler::Dialect;
use indexmap::IndexMap;
use std::fmt::Write;

/// Each width of register, with its type and the start of its names, as the description prints them.
const REGISTER_KINDS: [(u32, &str, &str); 4] =
    [(1, "pred", "p"), (16, "b16", "rs"), (32, "b32", "r"), (64, "b64", "rd")];

impl Dialect for Ptx {
    fn label_prefix(&self) -> &'static str {
        "$L"
    }

    fn write_function(&self, cx: &PassContext, func: &Function, body: &[u8]) -> Vec<u8> {
        let symbol = &cx.module.symbols[func.symbol];
        let head = head(symbol, &own_prototype(func));
        let mut text = format!("{} {head};\n{}\n{head}\n", symbol.name, callee_prototypes(func));
        if let Some(Some(bounds)) = attribute(symbol, "launch_bounds").filter(|_| is_kernel(symbol)) {
            for (directive, number) in [".maxntid", ".minnctapersm"].into_iter().zip(bounds.split(',')) {
                let _ = writeln!(text, "{directive} {number}");
            }
        }
        text += "{\n";
        declare_storage(&mut text, func);
        [text.as_bytes(), body, b"}\n"].concat()
    }

    fn write_unit(&self, module: &Module, functions: &[(Symbol, Vec<u8>)]) -> Vec<u8> {
        let version = self.machine.integer("PTX_VERSION").unwrap_or(0);
        let mut text = format!("// rgcc {}\n", env!("CARGO_PKG_VERSION"));
        let _ = writeln!(text, ".version {}.{}\n.target {}", version / 10, version % 10, self.architecture);
        text += ".address_size 64\n\n";

        let parts = functions.iter().map(|(_, text)| text.split_at(memchr::memmem::find(text, b"\n\n").unwrap_or(0)));
        let (lists, definitions): (Vec<_>, Vec<_>) = parts.unzip();
        let lists = String::from_utf8_lossy(&lists.join(&b'\n')).into_owned();
        let mut prototypes = IndexMap::<&str, &str, hashbrown::DefaultHashBuilder>::default();
        prototypes.extend(lists.lines().filter_map(|line| line.split_once(' ')));
        prototypes.values().for_each(|prototype| _ = writeln!(text, "{prototype}"));
        let mentioned = data::mentioned_names(&definitions);
        let initializers = data::addressed_by_data(module);
        for (id, symbol) in module.symbols.iter().filter(|(_, it)| it.function().is_some() && !it.is_defined) {
            // Only its address is taken, so nothing tells what it takes.
            let is_used = mentioned.contains(symbol.name.as_bytes()) || initializers.contains(id);
            if is_used && !prototypes.contains_key(&*symbol.name) {
                let _ = writeln!(text, "{};", head(symbol, &Prototype { result: None, params: Vec::new() }));
            }
        }
        data::write_variables(&mut text, module, |id, name| {
            mentioned.contains(name.as_bytes()) || initializers.contains(id)
        });

        let mut out = text.into_bytes();
        module.top_level_asm.iter().for_each(|asm| out.extend([&asm[..], b"\n"].concat()));
        definitions.iter().for_each(|definition| out.extend_from_slice(definition.get(1..).unwrap_or_default()));
        out
    }
}

/// The directive that gives a symbol its linkage, with a space after it.
pub fn linking(symbol: &SymbolData) -> &'static str {
    match symbol.linkage {
        _ if !symbol.is_defined => ".extern ",
        Linkage::Private | Linkage::Internal | Linkage::InlineOnly => "",
        Linkage::External => ".visible ",
        Linkage::Weak | Linkage::Common => ".weak ",
    }
}

fn head(symbol: &SymbolData, prototype: &Prototype) -> String {
    let kind = if is_kernel(symbol) { ".entry" } else { ".func" };
    format!("{}{kind} {}", linking(symbol), prototype.named(&symbol.name, is_kernel(symbol)))
}

/// A line for each call of a function that the unit does not define: its name, and its prototype.
fn callee_prototypes(func: &Function) -> String {
    let pool = &func.pool;
    let calls = func.layout.iter().flat_map(|&block| &func[block].insns).filter(|&&insn| func[insn].call().is_some());
    let lines = calls.filter_map(|&insn| {
        let [memory, _] = pool.call_in(func[insn].pattern)?;
        let callee = pool.as_symbol(pool.operand(memory, 0)).filter(|it| !it.flags.contains(SymbolFlags::DEFINED))?;
        let prototype = Prototype::of_call(pool, func[insn].pattern).named(&callee.name, false);
        Some(format!("{} .extern .func {prototype};\n", callee.name))
    });
    lines.collect()
}

fn declare_storage(text: &mut String, func: &Function) {
    let (mut counts, mut has_frame) = ([0; REGISTER_KINDS.len()], false);
    for &insn in func.layout.iter().flat_map(|&block| &func[block].insns) {
        func[insn].visit_regs(&func.pool, &mut |reg, x, _| {
            let bits = register_bits(func.pool.mode(x));
            match REGISTER_KINDS.iter().position(|kind| kind.0 == bits) {
                Some(kind) if reg.is_pseudo() => counts[kind] = counts[kind].max(reg.as_u32() + 1),
                _ => has_frame |= reg.is_hard(),
            }
        });
    }
    if has_frame {
        let (align, size) = (func.frame.align.bytes(), func.frame.size.max(1));
        let _ = writeln!(text, "\t.local .align {align} .b8 {FRAME_NAME}[{size}];\n\t.reg .b64 %frame, %local;");
    }
    for ((_, ty, prefix), count) in REGISTER_KINDS.into_iter().zip(counts).filter(|it| it.1 > 0) {
        let _ = writeln!(text, "\t.reg .{ty} %{prefix}<{count}>;");
    }
}
