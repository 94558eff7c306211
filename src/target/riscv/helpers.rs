//! The variables and the `riscv_*` functions that the description gets from Rust.

use super::flags::{CodeModel, Settings};
use super::integers::Toolbox;
use crate::gimple::{Effects, TlsModel, Type};
use crate::md::Configuration;
use crate::options::Options;
use crate::rtl::emit::Emitter;
use crate::rtl::{Code, Pool, Rtx, SymbolFlags};
use crate::target::flags::Flags;

/// A larger offset might take a symbol out of the code model's reach, so it is added at run time.
const LARGEST_SYMBOL_OFFSET: u64 = 1 << 24;

/// In the order of the description's `symbol_kind`.
#[derive(Clone, Copy)]
enum SymbolKind {
    /// No relocation can express it.
    None,
    Absolute,
    PcRelative,
    Got,
    LocalExec,
    InitialExec,
    GlobalDynamic,
}

pub fn configuration(settings: &Settings, options: &Options) -> Configuration {
    let mut configuration = Configuration::new(options);
    let is_on = |name| Flags(&options.machine_flags).switch(name) == Some(true);
    configuration.extensions = settings.arch.extensions.iter().map(|extension| extension.name.clone()).collect();
    configuration.core = Some(settings.tune.clone());
    for (name, value) in [
        ("XLEN", settings.arch.xlen as i32),
        ("UNITS_PER_FP_ARG", settings.abi.float_bytes as i32),
        ("STACK_BOUNDARY", 8 * settings.abi.stack_align().bytes() as i32),
        ("OPTION_BRANCH_COST", settings.branch_cost.map_or(-1, i32::from)),
        ("OPTION_STRICT_ALIGN", settings.strict_align.map_or(-1, i32::from)),
    ] {
        configuration.variable(name, value);
    }
    for (name, value) in [
        ("TARGET_ILP32E", settings.abi.is_embedded),
        ("TARGET_MEDANY", settings.code_model == CodeModel::Any),
        ("TARGET_LINUX", settings.is_linux),
        ("TARGET_PLT", settings.plt),
        ("TARGET_DIV", settings.divide),
        ("TARGET_INLINE_STRLEN", is_on("inline-strlen")),
        ("TARGET_INLINE_STRCMP", is_on("inline-strcmp")),
        ("TARGET_INLINE_STRNCMP", is_on("inline-strncmp")),
        ("TARGET_FDIV", settings.float_divide),
        ("flag_pic", settings.is_position_independent()),
    ] {
        configuration.variable(name, value);
    }
    add_constant_helpers(&mut configuration, toolbox(settings));
    add_symbol_helpers(&mut configuration, settings);
    configuration.pure("riscv_pattern_cost", |query, (pattern,): (Rtx,)| {
        query.machine.pattern_cost(query.func, pattern, false).map_or(i32::MAX, u32::cast_signed)
    });
    configuration.emitting("riscv_flush_icache", |emitter, (start, end): (Rtx, Rtx)| {
        let (pointer, on_every_hart) = (Type::pointer(emitter.pointer_mode()), emitter.int(0));
        let arguments = [(pointer, start), (pointer, end), (Type::of(pointer.mode), on_every_hart)];
        emitter.library_call("__riscv_flush_icache", Effects::Any, None, &arguments);
    });
    configuration.emitting("riscv_keep_frame_pointer", |emitter, ()| emitter.func.frame.needs_frame_pointer = true);
    configuration
}

pub fn toolbox(settings: &Settings) -> Toolbox {
    let has = |name| settings.arch.has(name);
    let has_rotate = has("zbb") || has("zbkb") || has("xtheadbb");
    Toolbox { word: settings.abi.word, has_zba: has("zba"), has_rotate, has_zbs: has("zbs") }
}

fn add_constant_helpers(configuration: &mut Configuration, toolbox: Toolbox) {
    configuration.constant("riscv_integer_cost", move |(value,): (i64,)| toolbox.steps(value).len() as i32);
    configuration.emitting("riscv_emit_integer", move |emitter, (register, value): (Rtx, i64)| {
        emit_integer(emitter, toolbox, register, value);
    });
    configuration.pure("riscv_float_bits", |query, (x,): (Rtx,)| {
        let pool = &query.func.pool;
        pool.as_float(x).map_or(0, |bits| pool.mode(x).signed(bits) as i64)
    });
}

/// Builds `value` in a hard register, and uses no other.
pub fn emit_integer(emitter: &mut Emitter, toolbox: Toolbox, register: Rtx, value: i64) {
    for step in toolbox.steps(value) {
        let source = step.source(&mut emitter.func.pool, register);
        emitter.emit_set(register, source);
    }
}

fn add_symbol_helpers(configuration: &mut Configuration, settings: &Settings) {
    let (code_model, is_pic) = (settings.code_model, settings.is_position_independent());
    configuration.pure("riscv_symbol_kind", move |query, (x,): (Rtx,)| {
        symbol_kind(&query.func.pool, x, code_model, is_pic) as i32
    });
    configuration.pure("riscv_symbol_is_preemptible", move |query, (x,): (Rtx,)| {
        is_pic && query.func.pool.as_symbol(x).is_some_and(|symbol| !symbol.flags.contains(SymbolFlags::BINDS_LOCALLY))
    });
    configuration.emitting("riscv_tls_get_addr", |emitter, (argument,): (Rtx,)| {
        let mode = emitter.pointer_mode();
        emitter.pure_call("__tls_get_addr", mode, &[(mode, argument)])
    });
}

fn symbol_kind(pool: &Pool, x: Rtx, code_model: CodeModel, is_pic: bool) -> SymbolKind {
    let (base, offset) = pool.split_offset(x);
    let direct = if code_model == CodeModel::Any { SymbolKind::PcRelative } else { SymbolKind::Absolute };
    let kind = match pool.as_symbol(base) {
        None if pool.code(base) == Code::LabelRef => direct,
        None => SymbolKind::None,
        Some(symbol) => match symbol.thread_local {
            Some(TlsModel::LocalExec) => SymbolKind::LocalExec,
            Some(TlsModel::InitialExec) => SymbolKind::InitialExec,
            Some(TlsModel::LocalDynamic | TlsModel::GlobalDynamic) => SymbolKind::GlobalDynamic,
            None if is_pic && !symbol.flags.contains(SymbolFlags::BINDS_LOCALLY) => SymbolKind::Got,
            None => direct,
        },
    };
    let takes_offset = matches!(kind, SymbolKind::Absolute | SymbolKind::PcRelative | SymbolKind::LocalExec);
    // A loop's bound may lie past its array. If that happens to be near the global pointer, GNU ld 2.40 relaxes the
    // reference, and then fails once the code has shrunk.
    let is_past_end = pool.as_symbol(base).and_then(|symbol| symbol.size).is_some_and(|size| offset > size as i64);
    if offset == 0 || (takes_offset && !is_past_end && offset.unsigned_abs() <= LARGEST_SYMBOL_OFFSET) {
        kind
    } else {
        SymbolKind::None
    }
}
