//! What the settings mean outside the code: type sizes, macros, assembler directives and tools.

use super::flags::Settings;
use crate::md::Machine;
use crate::options::Options;
use crate::support::memory::Align;
use crate::support::mode::Mode;
use crate::target::assembler::Assembler;
use crate::target::macros::{Macros, for_elf};
use crate::target::{IntRank, RecordRules, Toolchain, TypeLayout};

pub fn type_layout(settings: &Settings) -> TypeLayout {
    TypeLayout {
        big_endian: settings.big_endian,
        char_is_signed: true,
        word: Mode::SI,
        pointer: Mode::SI,
        long: Mode::SI,
        long_double: Mode::DF,
        largest_align: 8,
        size_rank: IntRank::Int,
        int32_rank: IntRank::Int,
        fast_ranks: [IntRank::Char, IntRank::Int, IntRank::Int],
        wchar_is_signed: true,
        has_float16: false,
        widest_atomic: 4,
        record_rules: RecordRules::SystemV,
    }
}

/// Those that depend on a name. The description has the rest.
pub fn macros(settings: &Settings, machine: &Machine) -> Macros {
    let mut macros = machine.macros();
    for (kind, name) in [("ARCH", &settings.arch), ("TUNE", &settings.tune)] {
        let word = name.to_uppercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        macros.push((format!("_MIPS_{kind}"), format!("\"{name}\"")));
        macros.push((format!("_MIPS_{kind}_{word}"), "1".into()));
    }
    if settings.is_linux {
        macros.extend(for_elf(true, settings.position_independence));
    }
    macros
}

fn float_registers(settings: &Settings) -> &'static str {
    if settings.has_register_pairs { "32" } else { "xx" }
}

pub fn assembler(settings: &Settings, options: &Options) -> Assembler {
    let module = format!("\t.module\tfp={}\n\t.module\tarch={}", float_registers(settings), settings.release());
    // Code at fixed addresses still calls position-independent libraries.
    let calls = if settings.is_position_independent() { "" } else { "\t.option\tpic0\n" };
    Assembler {
        file_start: format!(
            "\t.section\t.mdebug.abi32\n\t.previous\n\t.nan\tlegacy\n{module}\n\t.module\tnooddspreg\n\t.abicalls\n{calls}"
        ),
        comment: "#",
        omitted_prefix: None,
        verbatim_code: Some(["\t.set\tnoreorder\n\t.set\tnomacro\n", "\t.set\tmacro\n\t.set\treorder\n"]),
        // The assembler would align `.half` and `.word`, in a packed struct too.
        integers: [".byte", ".2byte", ".4byte", ".8byte"],
        function_align: Align::of(4),
        small_data_limit: 0,
        array_align: if options.optimize_size() { Align::BYTE } else { Align::of(4) },
        // A macro for a division, with its checks.
        longest_statement: 48,
        is_hosted: settings.is_linux,
    }
}

pub fn toolchain(settings: &Settings) -> Toolchain {
    let (order, name, emulation) =
        if settings.big_endian { ("-EB", "mips", "-melf32btsmip") } else { ("-EL", "mipsel", "-melf32ltsmip") };
    let calls = if settings.is_position_independent() { "-KPIC" } else { "-call_nonpic" };
    let (arch, floats) = (format!("-march={}", settings.release()), format!("-mfp{}", float_registers(settings)));
    Toolchain {
        triples: vec![settings.triple.into()],
        usual_triple: settings.triple.into(),
        dynamic_linker: Some("/lib/ld.so.1".into()),
        default_pie: true,
        assembler_flags: vec![order.into(), "-mabi=32".into(), arch.clone(), floats, calls.into()],
        linker_flags: vec![order.into(), emulation.into()],
        library_flags: arch,
        binutils_package: format!("binutils-{}", settings.triple),
        library_packages: format!("libc6-dev-{name}-cross gcc-{}", settings.triple),
    }
}
