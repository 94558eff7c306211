//! The variables and the `mips_*` functions that the description gets from Rust.

use super::flags::Settings;
use crate::gimple::{Effects, TlsModel, Type};
use crate::md::Configuration;
use crate::options::Options;
use crate::rtl::{Code, Pool, Rtx, SymbolFlags};
use crate::support::mode::Mode;

/// `BCACHE` of `<sys/cachectl.h>`.
const BOTH_CACHES: i64 = 3;

/// In the order of the description's `symbol_kind`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SymbolKind {
    /// No relocation can express it.
    None,
    Absolute,
    /// The global offset table has the address of its page.
    Page,
    Got,
    LocalExec,
    InitialExec,
    GlobalDynamic,
}

pub fn configuration(settings: &Settings, options: &Options) -> Configuration {
    let (mut configuration, is_pic) = (Configuration::new(options), settings.is_position_independent());
    configuration.extensions = settings.extensions.clone();
    configuration.core = Some(settings.tune.clone());
    configuration.variable("OPTION_BRANCH_COST", settings.branch_cost.map_or(-1, i32::from));
    for (name, value) in [
        ("TARGET_BIG_ENDIAN", settings.big_endian),
        ("TARGET_SPIM", !settings.is_linux),
        ("TARGET_FP32", settings.has_register_pairs),
        ("TARGET_CHECK_ZERO_DIV", settings.checks_division),
        ("TARGET_IMADD", settings.uses_madd),
        ("flag_pic", is_pic),
        ("flag_finite_math_only", options.flags.finite_math_only),
    ] {
        configuration.variable(name, value);
    }
    let has_threads = settings.is_linux;
    configuration.pure("mips_symbol_kind", move |query, (x,): (Rtx,)| {
        symbol_kind(&query.func.pool, x, is_pic, has_threads) as i32
    });
    configuration.pure("mips_float_bits", |query, (x,): (Rtx,)| query.func.pool.as_float(x).unwrap_or(0) as i64);
    configuration.pure("mips_float", |query, (mode, bits): (Mode, u64)| query.func.pool.float(mode, bits.into()));
    configuration.emitting("mips_tls_get_addr", |emitter, (argument,): (Rtx,)| {
        let mode = emitter.pointer_mode();
        emitter.pure_call("__tls_get_addr", mode, &[(mode, argument)])
    });
    configuration.emitting("mips_flush_cache", |emitter, (start, bytes): (Rtx, Rtx)| {
        let arguments = [(Type::pointer(Mode::SI), start), (Type::I32, bytes), (Type::I32, emitter.int(BOTH_CACHES))];
        emitter.library_call("_flush_cache", Effects::Any, None, &arguments);
    });
    configuration.emitting("mips_keep_frame_pointer", |emitter, ()| emitter.func.frame.needs_frame_pointer = true);
    configuration
}

fn symbol_kind(pool: &Pool, x: Rtx, is_pic: bool, has_threads: bool) -> SymbolKind {
    let (base, offset) = pool.split_offset(x);
    let direct = if is_pic { SymbolKind::Page } else { SymbolKind::Absolute };
    let kind = match pool.as_symbol(base) {
        None if pool.code(base) == Code::LabelRef => direct,
        None => SymbolKind::None,
        Some(symbol) => match symbol.thread_local.filter(|_| has_threads) {
            Some(TlsModel::LocalExec) => SymbolKind::LocalExec,
            Some(TlsModel::InitialExec) => SymbolKind::InitialExec,
            Some(TlsModel::LocalDynamic | TlsModel::GlobalDynamic) => SymbolKind::GlobalDynamic,
            None if is_pic && !symbol.flags.contains(SymbolFlags::INTERNAL) => SymbolKind::Got,
            None => direct,
        },
    };
    let takes_offset = match kind {
        SymbolKind::Absolute => true,
        // The linker makes room in the table for the pages near a symbol.
        SymbolKind::Page | SymbolKind::LocalExec => i16::try_from(offset).is_ok(),
        _ => offset == 0,
    };
    if takes_offset { kind } else { SymbolKind::None }
}
