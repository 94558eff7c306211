//! Replaces calls of the `printf` family that format nothing by `puts`, `putchar`, `fputs`, `fputc` or `fwrite`.
//!
//! Those give other results, so only a call whose result is unused can change. This is a pass over the whole unit
//! because it has to name new functions and strings.

use super::call_graph::call_signature;
use crate::gimple::analysis::uses::count_uses;
use crate::gimple::{
    CallData, Datum, Def, FoldContext, Function, FunctionAttributes, FunctionFlags, Linkage, Module, Op, Stmt, Symbol,
    SymbolData, SymbolKind, Type, Value, Variable,
};
use crate::options::Options;
use crate::pipeline::{IpaContext, PassInfo, SimpleIpaPass};
use crate::target::abi::Signature;
use hashbrown::HashMap;

pub struct Printing;

/// Where a function of the family has its arguments.
#[derive(Clone, Copy)]
struct Printer {
    has_stream: bool,
    format: usize,
    /// What is printed comes in a `va_list`.
    takes_list: bool,
}

enum Argument {
    Value(Value),
    Text(Vec<u8>),
    Character(u8),
    Size(usize),
}

/// The function to call instead, if anything is printed at all.
type Replacement = Option<(&'static str, Vec<Argument>)>;

fn printer(data: &SymbolData) -> Option<Printer> {
    let name = Some(&*data.name).filter(|_| data.has(FunctionFlags::STANDARD))?;
    let checked = name.strip_prefix("__").and_then(|it| it.strip_suffix("_chk"));
    let (takes_list, has_stream) = match checked.unwrap_or(name) {
        "printf" => (false, false),
        "fprintf" => (false, true),
        "vprintf" => (true, false),
        "vfprintf" => (true, true),
        _ => return None,
    };
    Some(Printer { has_stream, format: usize::from(has_stream) + usize::from(checked.is_some()), takes_list })
}

impl SimpleIpaPass for Printing {
    fn info(&self) -> PassInfo {
        PassInfo::new("printf")
    }

    fn gate(&self, options: &Options) -> bool {
        options.optimize()
    }

    fn execute(&self, cx: &mut IpaContext) {
        if !cx.target.has_standard_streams() || !cx.module.symbols.values().any(|data| printer(data).is_some()) {
            return;
        }
        let mut known = HashMap::new();
        for symbol in cx.module.symbols.keys() {
            // A library's `puts` may well be written with `printf`.
            let is_library = cx.module.symbols[symbol].has(FunctionFlags::STANDARD);
            if !is_library && let Some(mut func) = cx.module.bodies[symbol].take() {
                simplify_calls(cx, &mut func, &mut known);
                cx.module.bodies[symbol] = Some(func);
            }
        }
    }
}

fn simplify_calls(cx: &mut IpaContext, func: &mut Function, known: &mut HashMap<&'static str, Option<Symbol>>) {
    let options = cx.module.options_of(func.symbol, cx.options);
    let folding = FoldContext::new(cx.module, options, cx.target.layout());
    let plan =
        |call| Some((call, plan_call(folding, func, call, printer(&folding.module.symbols[func.callee(call)?])?)?));
    let plans: Vec<_> = func.all_stmts().filter_map(plan).collect();
    if plans.is_empty() || !options.optimize() {
        return;
    }
    let uses = count_uses(func);
    for (call, replacement) in plans {
        if func[call].results().any(|result| uses[result] > 0) || !cx.allows("printf") {
            continue;
        }
        let Some((name, arguments)) = replacement else {
            func.remove(call);
            continue;
        };
        if let Some(callee) = *known.entry(name).or_insert_with(|| declare(cx.module, cx.options, name)) {
            replace(cx, func, call, callee, arguments);
        }
    }
    func.sweep();
}

fn plan_call(cx: FoldContext, func: &Function, call: Stmt, printer: Printer) -> Option<Replacement> {
    let args = &func[call].args[1..];
    let stream = Some(*args.first()?).filter(|_| printer.has_stream);
    let format = cx.constant_string(func, *args.get(printer.format)?)?;
    let printed = match args[printer.format + 1..] {
        [only] if !printer.takes_list => Some((only, func.ty(only))),
        _ => None,
    };
    let call = |on_stdout, on_stream, value| match stream {
        Some(stream) => Some((on_stream, vec![Argument::Value(value), Argument::Value(stream)])),
        None => Some((on_stdout, vec![Argument::Value(value)])),
    };
    match (&format[..], printed) {
        _ if !format.contains(&b'%') => plan_text(cx, format, args[printer.format], stream),
        (b"%s", Some((text, _))) if let Some(bytes) = cx.constant_string(func, text) => {
            plan_text(cx, bytes, text, stream)
        }
        (b"%s", Some((text, ty))) if ty.is_pointer && stream.is_some() => Some(call("puts", "fputs", text)),
        (b"%s\n", Some((text, ty))) if ty.is_pointer && stream.is_none() => Some(call("puts", "fputs", text)),
        (b"%c", Some((character, Type::I32))) => Some(call("putchar", "fputc", character)),
        _ => None,
    }
}

/// Prints `bytes`, which are at `address`.
fn plan_text(cx: FoldContext, bytes: Vec<u8>, address: Value, stream: Option<Value>) -> Option<Replacement> {
    let address = Argument::Value(address);
    Some(match (&bytes[..], stream.map(Argument::Value)) {
        ([], _) => None,
        (&[only], None) => Some(("putchar", vec![Argument::Character(only)])),
        (&[only], Some(stream)) => Some(("fputc", vec![Argument::Character(only), stream])),
        ([line @ .., b'\n'], None) => Some(("puts", vec![Argument::Text(line.to_vec())])),
        (_, None) => return None,
        (_, Some(stream)) if cx.options.optimize_size() => Some(("fputs", vec![address, stream])),
        (_, Some(stream)) => Some(("fwrite", vec![address, Argument::Size(1), Argument::Size(bytes.len()), stream])),
    })
}

/// The library's function of this name, unless the unit means something else by it or defines it.
fn declare(module: &mut Module, options: &Options, name: &str) -> Option<Symbol> {
    if let Some((symbol, data)) = module.symbols.iter().find(|(_, data)| &*data.name == name) {
        return (data.has(FunctionFlags::STANDARD) && !data.is_defined).then_some(symbol);
    }
    let attributes = FunctionAttributes { flags: FunctionFlags::STANDARD, ..Default::default() };
    let data = SymbolData::new(name.into(), SymbolKind::Function(attributes));
    options.is_builtin_enabled(name).then(|| module.symbols.push(data))
}

fn add_string(module: &mut Module, text: &[u8]) -> Symbol {
    let variable = Variable {
        size: Some(text.len() as u64 + 1),
        is_read_only: true,
        is_mergeable: true,
        initializer: vec![(0, Datum::Bytes([text, b"\0"].concat()))],
        ..Variable::default()
    };
    let external = SymbolData::new(format!(".LCP{}", module.symbols.len()).into(), SymbolKind::Variable(variable));
    module.symbols.push(SymbolData { linkage: Linkage::Private, is_defined: true, ..external })
}

/// The call keeps its result, which nothing uses.
fn replace(cx: &mut IpaContext, func: &mut Function, call: Stmt, callee: Symbol, arguments: Vec<Argument>) {
    let pointer = Type::pointer(cx.target.layout().pointer);
    let address = |func: &mut Function, symbol| func.invariant(Def::Symbol { symbol, offset: 0 }, pointer);
    let mut values = vec![address(func, callee)];
    values.extend(arguments.into_iter().map(|argument| match argument {
        Argument::Value(value) => value,
        Argument::Text(text) => address(func, add_string(cx.module, &text)),
        Argument::Character(byte) => func.new_constant(Type::I32, byte.into()),
        Argument::Size(bytes) => func.new_constant(Type::of(pointer.mode), bytes as u128),
    }));
    let params = values[1..].iter().map(|&value| func.ty(value)).map(|ty| cx.target.scalar_param(ty, ty == Type::I32));
    let signature =
        Signature { params: params.collect(), results: call_signature(func, call).results.clone(), named: None };
    func[call].op = Op::Call(func.calls.push(CallData { signature: signature.into(), is_tail: false }));
    func[call].args = values.into();
}
