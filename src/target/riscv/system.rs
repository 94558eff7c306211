//! What the settings mean outside the code: type sizes, macros, assembler directives, tools and libraries.

use super::arch::Arch;
use super::calls::Abi;
use super::flags::{CodeModel, Settings};
use crate::md::{Description, Machine};
use crate::options::Options;
use crate::support::memory::Align;
use crate::support::mode::Mode;
use crate::target::assembler::Assembler;
use crate::target::macros::for_elf;
use crate::target::{IntRank, RecordRules, Toolchain, TypeLayout};
use std::fmt::Write;

pub fn type_layout(settings: &Settings) -> TypeLayout {
    let word = settings.abi.word;
    let word_rank = if word == Mode::DI { IntRank::Long } else { IntRank::Int };
    TypeLayout {
        big_endian: false,
        char_is_signed: false,
        word,
        pointer: word,
        long: word,
        long_double: Mode::TF,
        largest_align: 16,
        size_rank: word_rank,
        int32_rank: if settings.is_linux || word == Mode::DI { IntRank::Int } else { IntRank::Long },
        fast_ranks: if settings.is_linux { [IntRank::Char, word_rank, word_rank] } else { [IntRank::Int; 3] },
        wchar_is_signed: true,
        has_float16: true,
        record_rules: RecordRules::SystemV,
        widest_atomic: if settings.arch.has("a") { word.bytes().into() } else { 0 },
    }
}

pub fn allows_misaligned(machine: &Machine) -> bool {
    machine.integer("SLOW_UNALIGNED_ACCESS") == Some(0)
}

pub fn macros(settings: &Settings, machine: &Machine) -> Vec<(String, String)> {
    let mut macros = machine.macros();
    let mut define = |name: &str, value: u32| macros.push((name.into(), value.to_string()));
    let float_abi = ["soft", "single", "double"][settings.abi.float_bytes as usize / 4];
    let model = if settings.code_model == CodeModel::Low { "medlow" } else { "medany" };
    let misaligned = match settings.strict_align {
        Some(true) => "avoid",
        _ if machine.is_set("FAST_UNALIGNED_ACCESS") => "fast",
        _ => "slow",
    };
    ["__riscv", "__riscv_arch_test"].into_iter().for_each(|name| define(name, 1));
    for (stem, choice) in [("float_abi", float_abi), ("cmodel", model), ("misaligned", misaligned)] {
        define(&format!("__riscv_{stem}_{choice}"), 1);
    }
    define("__riscv_xlen", settings.arch.xlen);
    for extension in &settings.arch.extensions {
        let (major, minor) = extension.version;
        define(
            &format!("__riscv_{}", extension.name),
            major.saturating_mul(1000).saturating_add(minor).saturating_mul(1000),
        );
    }
    if settings.abi.is_embedded {
        define("__riscv_abi_rve", 1);
    }
    macros.extend(for_elf(settings.is_linux, settings.position_independence));
    macros
}

pub fn assembler(settings: &Settings, machine: &Machine, options: &Options) -> Assembler {
    let mut file_start = format!("\t.option {}\n", if settings.is_position_independent() { "pic" } else { "nopic" });
    if !settings.relax {
        file_start.push_str("\t.option norelax\n");
    }
    if settings.attributes {
        let _ = write!(
            file_start,
            "\t.attribute arch, \"{}\"\n\t.attribute unaligned_access, {}\n\t.attribute stack_align, {}\n",
            settings.arch.for_assembler(machine.description()),
            u8::from(allows_misaligned(machine)),
            settings.abi.stack_align().bytes()
        );
    }
    Assembler {
        file_start,
        comment: "#",
        omitted_prefix: settings.bare_mnemonics.then_some("th."),
        verbatim_code: None,
        integers: [".byte", ".half", ".word", ".dword"],
        function_align: Align::of(if settings.arch.has("c") { 2 } else { 4 }),
        small_data_limit: settings.small_data_limit,
        array_align: if options.optimize_size() { Align::BYTE } else { Align::of(settings.abi.word_bytes()) },
        // `li` of a 64-bit constant.
        longest_statement: 32,
        is_hosted: settings.is_linux,
    }
}

pub fn toolchain(settings: &Settings, description: &Description) -> Toolchain {
    let (xlen, abi, arch) = (settings.arch.xlen, settings.abi.name, settings.arch.for_assembler(description));
    let system = if settings.is_linux { "linux-gnu" } else { "unknown-elf" };
    let pic = if settings.is_position_independent() { "-fpic" } else { "-fno-pic" };
    let mut assembler_flags = vec![format!("-march={arch}"), format!("-mabi={abi}"), pic.into()];
    let mut linker_flags = vec![format!("-melf{xlen}lriscv"), "-X".into()];
    if !settings.relax {
        assembler_flags.push("-mno-relax".into());
        linker_flags.push("--no-relax".into());
    }
    let letters = settings.arch.extensions.iter().map(|extension| &*extension.name).filter(|name| name.len() == 1);
    Toolchain {
        triples: [xlen, 32 + 64 - xlen].map(|xlen| format!("riscv{xlen}-{system}")).into(),
        usual_triple: format!("riscv64-{system}"),
        dynamic_linker: settings.is_linux.then(|| format!("/lib/ld-linux-riscv{xlen}-{abi}.so.1")),
        default_pie: settings.is_linux,
        assembler_flags,
        linker_flags,
        library_flags: format!("-march=rv{xlen}{} -mabi={abi}", letters.collect::<String>()),
        binutils_package: format!("binutils-riscv64-{system}"),
        library_packages: match settings.is_linux {
            true => "libc6-dev-riscv64-cross gcc-riscv64-linux-gnu".into(),
            false => "picolibc-riscv64-unknown-elf gcc-riscv64-unknown-elf".into(),
        },
    }
}

/// A library suits if it has the ABI; the more of the extensions it uses, the better.
pub fn library_fit(settings: &Settings, description: &Description, triple: &str, variant: &str) -> Option<u32> {
    let default = if triple.starts_with("riscv32") { "rv32imafdc/ilp32d" } else { "rv64imafdc/lp64d" };
    let (arch, abi) = if variant == "." { default } else { variant }.split_once('/')?;
    let arch = Arch::parse(arch, description).ok().filter(|_| Abi::named(abi) == Some(settings.abi))?;
    let has = |name: &str| settings.arch.has(name) || (name == "e" && settings.arch.has("i"));
    let runs = arch.extensions.iter().all(|extension| has(&extension.name));
    // Multiplication gains a library the most.
    Some(if runs { arch.extensions.len() as u32 + 4 * u32::from(arch.has("m")) } else { 0 })
}
