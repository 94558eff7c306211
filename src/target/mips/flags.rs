//! The `-m` flags, and the defaults that follow from them and from the triple.

use crate::diagnostics::{msg, translatable};
use crate::md::Description;
use crate::options::{Options, PositionIndependence};
use crate::target::Error;
use crate::target::extensions::with_implied;
use crate::target::flags::{FlagTable, find_core};

pub const FLAGS: FlagTable = FlagTable {
    title: "MIPS",
    valued: &[
        ("arch", "ISA", translatable!("mips32, mips32r2 or a core, then any _EXTENSION; 'help' lists the cores")),
        ("tune", "CORE", translatable!("Choose and schedule instructions for a core")),
        ("branch-cost", "N", translatable!("Set BRANCH_COST, which only overlays read")),
    ],
    switches: &[
        ("check-zero-division", translatable!("Trap on an integer division by zero")),
        ("imadd", translatable!("Use madd and msub")),
    ],
    without_effect: &["explicit-relocs", "split-addresses", "branch-likely", "shared", "plt", "gpopt", "madd4"],
    exact: &[
        "ips32",
        "ips32r2",
        "fp32",
        "fpxx",
        "abi=32",
        "abicalls",
        "hard-float",
        "double-float",
        "gp32",
        "llsc",
        "nan=legacy",
        "no-odd-spreg",
        "no-mips16",
        "no-micromips",
    ],
};

pub struct Settings {
    pub triple: &'static str,
    /// Otherwise the code is for SPIM.
    pub is_linux: bool,
    pub big_endian: bool,
    /// With all that they imply.
    pub extensions: Vec<String>,
    /// The name that `-march` gave, and that of the core to tune for.
    pub arch: String,
    pub tune: String,
    /// A `double` is known to take an even and an odd register. Otherwise the code suits both widths of register.
    pub has_register_pairs: bool,
    pub position_independence: PositionIndependence,
    pub branch_cost: Option<u16>,
    pub checks_division: bool,
    pub uses_madd: bool,
}

impl Settings {
    pub fn new(triple: &'static str, options: &Options, description: &Description) -> Result<Self, Error> {
        let (flags, is_linux) = (FLAGS.read(options)?, triple.contains("linux"));
        let written = flags.0.iter().rev().find_map(|flag| match flag.as_str() {
            "ips32" => Some("mips32"),
            "ips32r2" => Some("mips32r2"),
            flag => flag.strip_prefix("arch="),
        });
        let written = written.unwrap_or(if is_linux { "mips32r2" } else { "mips32" });
        let (name, added) = written.split_at(written.find('_').unwrap_or(written.len()));
        let core = find_core("arch", name, description)?;
        let extensions = with_implied(&format!("{}{added}", core.arch.as_deref().unwrap_or("mips32")), description)?;
        let extensions = Vec::from_iter(extensions.into_iter().map(|extension| extension.name.clone()));
        let is_release_2 = extensions.iter().any(|name| name == "mips32r2");
        let default =
            if is_linux { PositionIndependence::Executable { level: 2 } } else { PositionIndependence::Fixed };
        let position_independence = options.position_independence.unwrap_or(default);
        if !is_linux && (is_release_2 || position_independence != default) {
            return Err(msg!("SPIM runs only Release 1 code at fixed addresses").into());
        }
        let register_width = flags.0.iter().rfind(|flag| matches!(flag.as_str(), "fp32" | "fpxx"));
        Ok(Self {
            triple,
            is_linux,
            big_endian: triple == "mips-linux-gnu",
            extensions,
            arch: core.name.clone(),
            tune: flags.core("tune", description)?.unwrap_or(core).name.clone(),
            has_register_pairs: register_width.map_or(!is_release_2, |flag| flag == "fp32"),
            position_independence,
            branch_cost: flags.number("branch-cost")?,
            checks_division: flags.switch("check-zero-division").unwrap_or(true),
            uses_madd: flags.switch("imadd").unwrap_or(true),
        })
    }

    pub fn is_position_independent(&self) -> bool {
        self.position_independence != PositionIndependence::Fixed
    }

    /// What the assembler calls the instruction set.
    pub fn release(&self) -> &'static str {
        if self.extensions.iter().any(|name| name == "mips32r2") { "mips32r2" } else { "mips32" }
    }
}
