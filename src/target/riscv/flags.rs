//! The `-m` flags, and the defaults that follow from them and from the triple.

use super::arch::{self, Arch};
use super::calls::Abi;
use crate::diagnostics::{Message, msg, translatable};
use crate::md::Description;
use crate::options::{Options, PositionIndependence};
use crate::target::Error;
use crate::target::flags::FlagTable;

pub const FLAGS: FlagTable = FlagTable {
    title: "RISC-V",
    valued: VALUED,
    switches: SWITCHES,
    without_effect: WITHOUT_EFFECT,
    // Code for any vector length is right for a known one.
    exact: &[
        "little-endian",
        "isa-spec=20191213",
        "rvv-vector-bits=scalable",
        "rvv-vector-bits=zvl",
        "stringop-strategy=auto",
    ],
};

/// The flags that take a value, each with a word for it and its help.
const VALUED: &[(&str, &str, &str)] = &[
    ("arch", "ISA", translatable!("The base and its extensions, such as rv64gc_xthead; 'help' lists them")),
    ("abi", "ABI", translatable!("ilp32, ilp32e, ilp32f, ilp32d, lp64, lp64f or lp64d")),
    ("cpu", "CORE", translatable!("Take the defaults of -march and -mtune from a core; 'help' lists them")),
    ("tune", "CORE", translatable!("Choose and schedule instructions for a core")),
    ("cmodel", "MODEL", translatable!("medlow (addresses within 2 GiB of zero) or medany (within 2 GiB of the code)")),
    ("small-data-limit", "N", translatable!("Put variables of up to N bytes within reach of gp")),
    ("branch-cost", "N", translatable!("Set BRANCH_COST, which only overlays read")),
];

/// The flags that `no-` turns off.
const SWITCHES: &[(&str, &str)] = &[
    ("strict-align", translatable!("Never access memory at a misaligned address")),
    ("relax", translatable!("Let the linker shorten calls and addresses")),
    ("save-restore", translatable!("Save and restore registers by calling libgcc")),
    ("plt", translatable!("Call preemptible functions through the PLT")),
    ("div", translatable!("Use the integer division instructions")),
    ("fdiv", translatable!("Use the floating-point division and square root instructions")),
    ("inline-strlen", translatable!("With Zbb or XTheadBb, do strlen by a loop over words")),
    ("inline-strcmp", translatable!("With Zbb or XTheadBb, do strcmp by a loop over words")),
    ("inline-strncmp", translatable!("With Zbb or XTheadBb, do strncmp by a loop over words")),
    ("delete-sext", translatable!("Delete redundant sign extensions after register allocation")),
    ("delete-fsrm", translatable!("Delete repeated writes of the rounding mode")),
    ("bare-mnemonics", translatable!("Leave 'th.' off mnemonics, as T-Head's own assembler wants")),
    ("riscv-attribute", translatable!("Record the ISA in the object file")),
];

/// Flags of GCC's that choose among equivalent sequences, or that ask for what is always so.
const WITHOUT_EFFECT: &[&str] =
    &["explicit-relocs", "shorten-memrefs", "movcc", "inline-atomics", "omit-leaf-frame-pointer", "csr-check"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeModel {
    Low,
    Any,
}

pub struct Settings {
    pub triple: &'static str,
    pub is_linux: bool,
    pub arch: Arch,
    pub abi: Abi,
    /// The core to tune for.
    pub tune: String,
    pub code_model: CodeModel,
    pub position_independence: PositionIndependence,
    pub small_data_limit: u64,
    pub branch_cost: Option<u16>,
    /// `None` leaves it to the core.
    pub strict_align: Option<bool>,
    pub relax: bool,
    pub save_restore: bool,
    pub plt: bool,
    pub divide: bool,
    pub float_divide: bool,
    pub attributes: bool,
    pub bare_mnemonics: bool,
    pub optimize_size: bool,
}

impl Settings {
    pub fn new(triple: &'static str, options: &Options, description: &Description) -> Result<Self, Error> {
        let flags = FLAGS.read(options)?;
        let (cpu, tune) = (flags.core("cpu", description)?, flags.core("tune", description)?);
        let default_arch = if triple.starts_with("riscv32") { "rv32gc" } else { "rv64gc" };
        let arch = match flags.value("arch").or(cpu.and_then(|core| core.arch.as_deref())).unwrap_or(default_arch) {
            "help" => return Err(Error::Listing(arch::listing(description))),
            text => Arch::parse(text, description).map_err(|reason| msg!("'-march={0}': {1}", text, reason))?,
        };
        let is_linux = triple.contains("linux");
        let hosted_default =
            if is_linux { PositionIndependence::Executable { level: 2 } } else { PositionIndependence::Fixed };
        let position_independence = options.position_independence.unwrap_or(hosted_default);
        let is_fixed = position_independence == PositionIndependence::Fixed;
        let code_model = match flags.value("cmodel") {
            None | Some("medlow") if is_fixed => CodeModel::Low,
            None | Some("medlow" | "medany") => CodeModel::Any,
            Some(other) => return Err(msg!("unknown code model '{0}'; it is 'medlow' or 'medany'", other).into()),
        };
        Ok(Self {
            triple,
            is_linux,
            abi: flags.value("abi").map_or_else(|| Ok(Abi::default_for(&arch)), |name| abi_for(name, &arch))?,
            tune: tune.or(cpu).map_or(default_tune(&arch), |core| &core.name).into(),
            code_model,
            position_independence,
            small_data_limit: if is_fixed { flags.number("small-data-limit")?.unwrap_or(8) } else { 0 },
            branch_cost: flags.number("branch-cost")?,
            strict_align: flags.switch("strict-align"),
            relax: flags.switch("relax").unwrap_or(true),
            save_restore: flags.switch("save-restore").unwrap_or(false),
            plt: flags.switch("plt").unwrap_or(options.flags.plt),
            divide: flags.switch("div").unwrap_or(true),
            float_divide: flags.switch("fdiv").unwrap_or(true),
            attributes: flags.switch("riscv-attribute").unwrap_or(true),
            bare_mnemonics: flags.switch("bare-mnemonics").unwrap_or(false),
            optimize_size: options.optimize_size(),
            arch,
        })
    }

    pub fn is_position_independent(&self) -> bool {
        self.position_independence != PositionIndependence::Fixed
    }
}

/// The vendor's groups of extensions each stand for a family of cores.
fn default_tune(arch: &Arch) -> &'static str {
    let families = [("xtheadc", "c910"), ("xtheade", "e906"), ("xtheadse", "e902")];
    families.into_iter().find(|(group, _)| arch.has(group)).map_or("generic", |(_, core)| core)
}

fn abi_for(name: &str, arch: &Arch) -> Result<Abi, Message> {
    let abi = Abi::named(name).ok_or_else(|| msg!("unknown ABI '{0}'; --help=target lists them", name))?;
    let float_extension = [(4, "f"), (8, "d")].into_iter().find(|&(bytes, _)| bytes == abi.float_bytes);
    if abi.word.bits() != arch.xlen {
        Err(msg!("'-mabi={0}' needs an -march that begins with 'rv{1}'", name, abi.word.bits()))
    } else if let Some((_, extension)) = float_extension.filter(|(_, extension)| !arch.has(extension)) {
        Err(msg!("'-mabi={0}' needs the '{1}' extension in -march", name, extension))
    } else if arch.has("e") && !abi.is_embedded {
        Err(msg!("RV32E needs '-mabi=ilp32e'"))
    } else if abi.is_embedded && arch.has("d") {
        Err(msg!("'-mabi=ilp32e' cannot be used with the 'd' extension"))
    } else {
        Ok(abi)
    }
}
