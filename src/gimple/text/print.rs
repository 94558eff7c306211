//! Prints modules, functions and statements. Values and blocks keep their numbers, so dumps can be compared.

use super::{PLAIN_OPS, PROMISES};
use crate::gimple::*;
use crate::support::cfg::Block;
use crate::support::escape::quoted;
use crate::support::float;
use crate::support::memory::{AddressSpace, Align};
use crate::target::abi::{Extension, Param, Signature};
use std::fmt::{self, Display, Formatter, from_fn};

/// Everything but the functions' bodies.
pub fn declarations(module: &Module) -> impl Display {
    from_fn(move |f| {
        writeln!(f, "source {};", quoted(module.file_name.as_bytes()))?;
        for (ty, members) in module.alias_types.members.iter().skip(1) {
            let members = list(members, |f, (offset, member)| write!(f, "{offset}: {member}"));
            writeln!(f, "type {ty} {{{members}}};")?;
        }
        for (tag, path) in module.alias_types.paths.iter().skip(1) {
            writeln!(f, "tag {tag} = {} at {} in {};", path.leaf, path.offset, path.base)?;
        }
        if module.needs_executable_stack {
            writeln!(f, "executable_stack;")?;
        }
        for text in &module.top_level_asm {
            writeln!(f, "asm {};", quoted(text))?;
        }
        module.symbols.keys().try_for_each(|symbol| writeln!(f, "{};", heading(module, symbol)))
    })
}

pub fn function(module: &Module, func: &Function) -> impl Display {
    from_fn(move |f| {
        writeln!(f, "{} {} {{", heading(module, func.symbol), signature(&func.signature, &func.params))?;
        let used = func.used_slots();
        for (slot, data) in func.slots.iter().filter(|&(slot, _)| used.contains(slot)) {
            write!(f, "  slot {slot} size {} align {}", data.size, data.align.bytes())?;
            f.write_str(if data.is_scalable { " scalable" } else { "" })?;
            data.name.iter().try_for_each(|name| write!(f, " {}", quoted(name.as_bytes())))?;
            writeln!(f, ";")?;
        }
        for block in func.cfg.blocks() {
            write!(f, "<{block}>")?;
            func[block].label.iter().try_for_each(|label| write!(f, " {label}"))?;
            writeln!(f, ":")?;
            func.stmts_in(block).try_for_each(|stmt| writeln!(f, "  {};", statement(module, func, stmt)))?;
        }
        writeln!(f, "}}")
    })
}

pub fn statement(module: &Module, func: &Function, stmt: Stmt) -> impl Display {
    from_fn(move |f| {
        let data = &func[stmt];
        // A constant of this type goes without it.
        let implied = data.results().next().map(|result| func.ty(result));
        if implied.is_some() {
            let results: Vec<_> = data.results().collect();
            write!(f, "{} = ", list(&results, |f, &result| write!(f, "{result}: {}", func.ty(result))))?;
        }
        write_op(f, func, data.op)?;
        if data.op == Op::Phi {
            return write_phi_args(f, module, func, stmt);
        }
        if !data.args.is_empty() {
            write!(f, " {}", list(&data.args, |f, &arg| write_operand(f, module, func, arg, implied)))?;
        }
        write_details(f, func, data.op)?;
        if func.is_terminator(data.op) { write_successors(f, func, data.block) } else { Ok(()) }
    })
}

fn list<'a, T>(items: &'a [T], write: impl Fn(&mut Formatter, &'a T) -> fmt::Result) -> impl Display {
    from_fn(move |f| {
        items.iter().enumerate().try_for_each(|(index, item)| {
            f.write_str(if index > 0 { ", " } else { "" })?;
            write(f, item)
        })
    })
}

fn name(module: &Module, symbol: Symbol) -> impl Display {
    let name = &module.symbols[symbol].name;
    let is_plain = !name.is_empty() && name.chars().all(super::reader::is_word_character);
    from_fn(move |f| if is_plain { write!(f, "@{name}") } else { write!(f, "@{}", quoted(name.as_bytes())) })
}

fn displacement(offset: i64) -> impl Display {
    from_fn(move |f| if offset == 0 { Ok(()) } else { write!(f, "{offset:+}") })
}

fn word_if(f: &mut Formatter, holds: bool, word: impl Display) -> fmt::Result {
    if holds { write!(f, " {word}") } else { Ok(()) }
}

fn setting(f: &mut Formatter, word: &str, value: Option<impl Display>) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, " {word} {value}"))
}

fn heading(module: &Module, symbol: Symbol) -> impl Display {
    from_fn(move |f| {
        let data = &module.symbols[symbol];
        write!(f, "{} {}", if data.function().is_some() { "function" } else { "variable" }, name(module, symbol))?;
        word_if(f, data.linkage != Linkage::External, data.linkage)?;
        setting(f, "visibility", Some(data.visibility).filter(|&it| it != Visibility::Default))?;
        word_if(f, data.is_defined, "defined")?;
        word_if(f, data.is_kept, "kept")?;
        word_if(f, data.is_retained, "retained")?;
        setting(f, "alias", data.alias_of.map(|other| name(module, other)))?;
        setting(f, "section", data.section.as_ref().map(|section| quoted(section.as_bytes())))?;
        setting(f, "align", (data.align != Align::BYTE).then(|| data.align.bytes()))?;
        match &data.kind {
            SymbolKind::Function(attributes) => write_function_attributes(f, attributes),
            SymbolKind::Variable(variable) => write_variable(f, module, variable),
        }
    })
}

fn write_function_attributes(f: &mut Formatter, attributes: &FunctionAttributes) -> fmt::Result {
    attributes.flags.iter_names().try_for_each(|(flag, _)| write!(f, " {}", flag.to_lowercase()))?;
    word_if(f, attributes.effects != Effects::Any, attributes.effects)?;
    setting(f, "constructor", attributes.constructor)?;
    setting(f, "destructor", attributes.destructor)?;
    setting(f, "error", attributes.call_error.as_ref().map(|text| quoted(text.as_bytes())))?;
    setting(f, "warning", attributes.call_warning.as_ref().map(|text| quoted(text.as_bytes())))?;
    attributes.target.iter().try_for_each(|(name, argument)| {
        write!(f, " target {}", quoted(name.as_bytes()))?;
        setting(f, "=", argument.as_ref().map(|argument| quoted(argument.as_bytes())))
    })
}

fn write_variable(f: &mut Formatter, module: &Module, variable: &Variable) -> fmt::Result {
    setting(f, "size", variable.size)?;
    word_if(f, variable.is_read_only, "read_only")?;
    word_if(f, variable.is_mergeable, "mergeable")?;
    word_if(f, variable.is_unaddressed, "unaddressed")?;
    setting(f, "thread_local", variable.thread_local.map(|model| format!("\"{model}\"")))?;
    setting(f, "space", (variable.space != AddressSpace::GENERIC).then_some(variable.space.0))?;
    let pieces = list(&variable.initializer, |f, (at, datum)| match *datum {
        Datum::Bytes(ref bytes) => write!(f, "{at}: {}", quoted(bytes)),
        Datum::Address { symbol, offset } => write!(f, "{at}: {}{}", name(module, symbol), displacement(offset)),
        Datum::Label { function, label, base, offset, bytes } => {
            write!(f, "{at}: &&{label}{} in {} size {bytes}", displacement(offset), name(module, function))?;
            setting(f, "from", base)
        }
    });
    if variable.initializer.is_empty() { Ok(()) } else { write!(f, " = {{{pieces}}}") }
}

/// `names` is empty for the signature of a call.
fn signature(signature: &Signature, names: &[Value]) -> impl Display {
    from_fn(move |f| {
        let params: Vec<_> = signature.params.iter().enumerate().collect();
        let params = list(&params, |f, &(index, param)| {
            names.get(index).iter().try_for_each(|name| write!(f, "{name}: "))?;
            write_param(f, param)
        });
        write!(f, "({params}) -> ({})", list(&signature.results, write_param))?;
        setting(f, "named", signature.named)
    })
}

fn write_param(f: &mut Formatter, param: &Param) -> fmt::Result {
    write!(f, "{}", param.ty)?;
    word_if(f, param.extension == Extension::Sign, "signed")?;
    word_if(f, param.extension == Extension::Zero, "unsigned")?;
    setting(f, "align", (param.align != Param::new(param.ty, param.extension).align).then(|| param.align.bytes()))?;
    setting(f, "copied", param.copied_bytes)?;
    setting(f, "at", param.part.map(|part| part.offset))?;
    setting(f, "of", param.part.map(|part| part.whole))?;
    word_if(f, param.is_restrict, "restrict")?;
    word_if(f, param.is_static_chain, "static_chain")
}

fn write_op(f: &mut Formatter, func: &Function, op: Op) -> fmt::Result {
    match op {
        Op::Unary(unary) => write!(f, "{unary}"),
        Op::Binary(binary, promises) => {
            write!(f, "{binary}")?;
            PROMISES.iter().filter(|it| promises.contains(it.0)).try_for_each(|it| write!(f, ".{}", it.1))
        }
        Op::Compare(comparison) => write!(f, "{comparison}"),
        Op::Convert(conversion) => write!(f, "{conversion}"),
        Op::Intrinsic(intrinsic) => write!(f, "{intrinsic}"),
        Op::Checked { op, signed } => write!(f, "{}_checked.{op}", if signed { "signed" } else { "unsigned" }),
        Op::Load(_) => write!(f, "load"),
        Op::Store(_) => write!(f, "store"),
        Op::CopyMemory { may_overlap, .. } => write!(f, "{}_memory", if may_overlap { "move" } else { "copy" }),
        Op::FillMemory(_) => write!(f, "fill_memory"),
        Op::Atomic(op, order) => write!(f, "atomic.{op}.{order}"),
        Op::Call(call) => write!(f, "{}call", if func.calls[call].is_tail { "tail_" } else { "" }),
        Op::Asm(_) => write!(f, "asm"),
        Op::TargetBuiltin { builtin, effects } => write!(f, "builtin.{builtin}.{effects}"),
        Op::Pattern { name, effects } => write!(f, "pattern.{}.{effects}", func.patterns[name]),
        Op::Switch(_) => write!(f, "switch"),
        _ => f.write_str(PLAIN_OPS.iter().find(|plain| plain.0 == op).expect("every operation has a name").1),
    }
}

fn write_operand(
    f: &mut Formatter,
    module: &Module,
    func: &Function,
    arg: Value,
    implied: Option<Type>,
) -> fmt::Result {
    let arg = func.resolve(arg);
    let ty = func.ty(arg);
    match func.def(arg) {
        Def::Stmt(_) | Def::Param(_) | Def::Replaced(_) => return write!(f, "{arg}"),
        Def::Symbol { symbol, offset } => return write!(f, "{}{}", name(module, symbol), displacement(offset)),
        Def::Slot { slot, offset } => return write!(f, "&{slot}{}", displacement(offset)),
        Def::Label(label) => return write!(f, "&&{label}"),
        Def::Undefined => write!(f, "undefined")?,
        Def::Constant(..) => match func.constant(arg).unwrap_or_default() {
            bits if ty == Type::BOOL => write!(f, "{bits}")?,
            bits if ty.mode.is_int() => write!(f, "{}", ty.mode.signed(bits))?,
            bits if ty.is_float() && bits & !float::sign_bit(ty.mode) < float::infinity(ty.mode) => {
                write!(f, "{}", float::to_decimal(ty.mode, bits))?;
            }
            bits => write!(f, "{bits:#x}")?,
        },
    }
    if implied == Some(ty) { Ok(()) } else { write!(f, ":{ty}") }
}

/// The arguments come in the order in which the text lists their edges.
fn write_phi_args(f: &mut Formatter, module: &Module, func: &Function, phi: Stmt) -> fmt::Result {
    let (cfg, data) = (&func.cfg, &func[phi]);
    let mut args: Vec<_> = cfg.in_edges(data.block).iter().copied().zip(data.args.iter().copied()).collect();
    let position = |edge| cfg.out_edges(cfg.source(edge)).iter().position(|&other| other == edge);
    args.sort_by(|a, b| cfg.source(a.0).cmp(&cfg.source(b.0)).then_with(|| position(a.0).cmp(&position(b.0))));
    let args = list(&args, |f, &(edge, arg)| {
        write_operand(f, module, func, arg, Some(func.ty(data.result())))?;
        write!(f, " <{}>", cfg.source(edge))
    });
    write!(f, " {args}")
}

fn write_details(f: &mut Formatter, func: &Function, op: Op) -> fmt::Result {
    match op {
        Op::Load(access) | Op::Store(access) | Op::FillMemory(access) | Op::CopyMemory { access, .. } => {
            write!(f, " [align {}", access.align.bytes())?;
            word_if(f, access.is_volatile, "volatile")?;
            setting(f, "space", (access.space != AddressSpace::GENERIC).then_some(access.space.0))?;
            word_if(f, access.tag != AliasTag::ANY, access.tag)?;
        }
        Op::Call(call) => write!(f, " [{}", signature(&func.calls[call].signature, &[]))?,
        Op::Switch(switch) => {
            let cases = list(&func.switches[switch], |f, case| {
                write!(f, "{}", case.low)?;
                setting(f, "to", (case.high != case.low).then_some(case.high))?;
                write!(f, ": {}", case.successor)
            });
            write!(f, " [{cases}")?;
        }
        Op::Asm(asm) => write_asm(f, &func.asms[asm])?,
        _ => return Ok(()),
    }
    write!(f, "]")
}

fn write_asm(f: &mut Formatter, asm: &AsmData) -> fmt::Result {
    write!(f, " [{}", quoted(&asm.template))?;
    word_if(f, asm.is_basic, "basic")?;
    word_if(f, asm.is_volatile, "volatile")?;
    word_if(f, asm.is_inline, "inline")?;
    for (word, operands) in [("output", &asm.outputs), ("input", &asm.inputs)] {
        for operand in operands {
            write!(f, " {word} {}", quoted(operand.constraint.as_bytes()))?;
            setting(f, "memory", operand.memory)?;
            setting(f, "register", operand.register.as_ref().map(|register| quoted(register.as_bytes())))?;
        }
    }
    asm.clobbers.iter().try_for_each(|clobber| write!(f, " clobber {}", quoted(clobber.as_bytes())))?;
    setting(f, "labels", (asm.labels > 0).then_some(asm.labels))
}

fn write_successors(f: &mut Formatter, func: &Function, block: Block) -> fmt::Result {
    let edges = func.cfg.out_edges(block);
    edges.iter().try_for_each(|&edge| {
        write!(f, " <{}>", func.cfg.target(edge))?;
        word_if(f, edges.len() > 1, format_args!("{:.2}%", func.cfg.probability(edge) * 100.0))
    })
}
