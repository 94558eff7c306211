//! Options: what the command line asked for, as plain data.
//!
//! Two tables hold every flag with its help text: `switches` (`-fNAME`) and `table` (the rest). Parsing, `--help` and
//! spelling suggestions all read them. The names of warnings are in `diagnostics`.
//!
//! Invariant: a flag that changes the meaning of a program is honoured or refused (`refused`). Only flags that
//! tune GCC's optimizer or its reports are accepted without effect (`ignored`).
//! Not here: `-m` flags, which are kept in order for the target to interpret.

mod dumps;
pub mod help;
mod ignored;
mod parse;
mod refused;
mod remarks;
mod switches;
mod table;
mod tuning;

use std::path::PathBuf;

pub use dumps::{DebugCounterLimit, DumpOptions, DumpRequest, PassFamily, PassOverride};
pub use remarks::{Remark, RemarkRequest, Topic};
pub use switches::Flags;

use crate::diagnostics::{Format, Message, WarningOptions};
use crate::support::memory::{TlsModel, Visibility};

/// Everything that one command line says.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `--target=TRIPLE`; `None` is the default target.
    pub target: Option<String>,
    /// The `-m` flags in order, without the `-m`: `cpu=NAME`, `no-relax`.
    pub machine_flags: Vec<String>,
    /// `--md=FILE`, in order.
    pub overlays: Vec<PathBuf>,
    /// `rgcc-md` is running, and needs the patterns that the options leave out too.
    pub inspects_description: bool,
    /// `rgcc-md suggest` is running, and wants to see expressions that no instruction computes.
    pub explores_expressions: bool,

    pub standard: Standard,
    /// The source is CUDA's device code, as far as that is C.
    pub cuda: bool,
    /// The `-std=gnu*` dialects, as opposed to strict ISO C.
    pub dialect: Dialect,
    /// `-f[un]signed-char`; `None` leaves it to the target.
    pub signed_char: Option<bool>,
    /// `-fno-builtin-NAME`. See [`Options::is_builtin_enabled`].
    disabled_builtins: Vec<String>,
    pub preprocessor: PreprocessorOptions,

    pub level: OptimizationLevel,
    /// The `-fNAME` switches, with the defaults of `level` filled in.
    pub flags: Flags,
    /// Those that the command line names, with or without `no-`, so that a target changes only defaults.
    pub named_switches: Vec<&'static str>,
    /// `-fpic`, `-fPIE` and their like; `None` leaves it to the target.
    pub position_independence: Option<PositionIndependence>,
    /// `-ffp-contract=`; `None` is decided by the dialect. See [`Options::contracts_floating_point`].
    fp_contract: Option<bool>,
    /// `-fvect-cost-model=`; `None` is decided by the level. See [`Options::vector_cost_model`].
    vector_cost_model: Option<VectorCostModel>,
    /// `-fvisibility=`: for definitions that have no attribute.
    pub visibility: Visibility,
    /// `-ftls-model=`: the most general model for variables that have no attribute.
    pub tls_model: Option<TlsModel>,
    /// `-ffixed-REGISTER`.
    pub fixed_registers: Vec<String>,
    /// `-g` is 2, `-g0` is 0.
    pub debug_level: u8,
    /// `-fdebug-prefix-map=OLD=NEW`, in order. See [`Options::debug_path`].
    debug_prefix_maps: Vec<(String, String)>,
    /// `-fmax-errors=`; 0 is no limit.
    pub max_errors: usize,
    /// `-Wfatal-errors`
    pub fatal_errors: bool,
    pub color: ColorChoice,
    pub diagnostic_format: Format,
    pub warnings: WarningOptions,

    pub dumps: DumpOptions,
    /// `--passes=FILE`: replaces `passes.def`.
    pub passes_file: Option<PathBuf>,
    /// `--start-at=PASS`: the first pass to run on GIMPLE or RTL text.
    pub start_at: Option<String>,
    /// `--threads=N`; `None` is as many as the machine and make's jobserver allow.
    pub threads: Option<usize>,

    pub driver: DriverOptions,
}

impl Options {
    /// Whether any optimization is on.
    pub fn optimize(&self) -> bool {
        self.level != OptimizationLevel::O0
    }

    /// Whether the level spends time on passes that gain little.
    pub fn is_thorough(&self) -> bool {
        self.level.number() >= 3 || self.optimize_size()
    }

    /// `-Os` or `-Oz`.
    pub fn optimize_size(&self) -> bool {
        matches!(self.level, OptimizationLevel::Os | OptimizationLevel::Oz)
    }

    pub fn emulates_overlays(&self) -> bool {
        self.flags.md_emulate || self.flags.md_count
    }

    /// Whether `a * b + c` may become a fused multiply-add. ISO dialects need to be asked.
    pub fn contracts_floating_point(&self) -> bool {
        self.fp_contract.unwrap_or(self.dialect == Dialect::Gnu || self.flags.unsafe_math_optimizations)
    }

    pub fn vector_cost_model(&self) -> VectorCostModel {
        let usual =
            if self.level == OptimizationLevel::O3 { VectorCostModel::Dynamic } else { VectorCostModel::VeryCheap };
        self.vector_cost_model.unwrap_or(usual)
    }

    /// `path` as debug information gives it.
    pub fn debug_path(&self, path: &str) -> String {
        map_prefix(&self.debug_prefix_maps, path)
    }

    /// Whether a call to the library function `name` may be taken to have its standard meaning.
    pub fn is_builtin_enabled(&self, name: &str) -> bool {
        self.flags.builtin && !self.flags.freestanding && !self.disabled_builtins.iter().any(|off| off == name)
    }
}

/// The folder in which rgcc's own headers seem to lie.
pub const OWN_FOLDER: &str = "<rgcc>";

impl PreprocessorOptions {
    /// Searches a subfolder of rgcc's own headers as a C library's.
    pub fn add_own_library(&mut self, name: &str) {
        self.library_folders.push(PathBuf::from(OWN_FOLDER).join(name));
    }
}

/// Applies the last of `maps` whose old prefix `path` has.
pub fn map_prefix(maps: &[(String, String)], path: &str) -> String {
    let mapped = maps.iter().rev().find_map(|(old, new)| Some(format!("{new}{}", path.strip_prefix(old)?)));
    mapped.unwrap_or_else(|| path.to_owned())
}

/// Which loops the vectorizer takes, of those that it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VectorCostModel {
    /// Those that get faster and need no scalar copy.
    VeryCheap,
    /// Those that get faster.
    Dynamic,
    Unlimited,
}

impl VectorCostModel {
    fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "very-cheap" => Self::VeryCheap,
            "cheap" | "dynamic" => Self::Dynamic,
            "unlimited" => Self::Unlimited,
            _ => return None,
        })
    }
}

/// The edition of C, in order of age.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standard {
    C89,
    /// C89 with Amendment 1, which brought digraphs.
    C94,
    C99,
    C11,
    #[default]
    C17,
    C23,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Gnu,
    Iso,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OptimizationLevel {
    #[default]
    O0,
    Og,
    O1,
    O2,
    O3,
    Os,
    Oz,
}

impl OptimizationLevel {
    /// The numbered level whose passes this one starts from.
    pub fn number(self) -> u8 {
        match self {
            Self::O0 => 0,
            Self::Og | Self::O1 => 1,
            Self::O2 | Self::Os | Self::Oz => 2,
            Self::O3 => 3,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PositionIndependence {
    /// Addresses are fixed when linking.
    Fixed,
    /// For an executable, whose own symbols cannot be interposed. `level` is the value of `__PIE__`.
    Executable { level: u8 },
    /// For a shared library. `level` is the value of `__PIC__`.
    Library { level: u8 },
}

impl PositionIndependence {
    pub fn is_library(self) -> bool {
        matches!(self, Self::Library { .. })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColorChoice {
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Clone, Debug, Default)]
pub struct PreprocessorOptions {
    /// `-D` and `-U`, in order.
    pub macros: Vec<MacroOption>,
    /// `-iquote`: searched for `"file"` only.
    pub quote_folders: Vec<PathBuf>,
    /// `-I`.
    pub include_folders: Vec<PathBuf>,
    /// `-isystem`. rgcc's own headers come next.
    pub system_folders: Vec<PathBuf>,
    /// The C library's folders, which the driver finds. They follow rgcc's own headers.
    pub library_folders: Vec<PathBuf>,
    /// What to add to a message about a missing header, when the driver found no C library.
    pub missing_library: Option<Message>,
    /// `-idirafter`.
    pub after_folders: Vec<PathBuf>,
    /// `-nostdinc`: neither rgcc's headers nor the C library's.
    pub no_standard_includes: bool,
    /// `-include`.
    pub forced_includes: Vec<PathBuf>,
    /// `-imacros`.
    pub macro_files: Vec<PathBuf>,
    /// `-undef`: predefine only what the standard requires.
    pub no_predefined_macros: bool,
    /// `-trigraphs`, or an ISO dialect before C23.
    pub trigraphs: bool,
    /// `-P`.
    pub no_line_markers: bool,
    /// `-C`.
    pub keep_comments: bool,
    /// `-H`.
    pub print_includes: bool,
    /// `-ftrack-macro-expansion=0`: messages point at the use of a macro, never into its body.
    pub hide_expansions: bool,
    /// `-dI`.
    pub keep_includes: bool,
    /// `-fmacro-prefix-map=OLD=NEW`, in order.
    pub prefix_maps: Vec<(String, String)>,
    pub macro_dump: Option<MacroDump>,
    /// Set by the driver for `.S` files: stray tokens and unknown `#` lines pass through.
    pub assembly: bool,
    pub dependencies: DependencyOptions,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MacroOption {
    /// `NAME`, `NAME=BODY` or `NAME(PARAMETERS)=BODY`, as written.
    Define(String),
    Undefine(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MacroDump {
    /// `-dM`: the definitions in force at the end, and no text.
    Only,
    /// `-dD`: definitions among the text.
    WithText,
    /// `-dN`: as `-dD`, without the bodies.
    Names,
    /// `-dU`: among the text, the macros that are expanded or tested.
    Used,
}

/// The `-M` family. The driver writes the rule from the list of files that the preprocessor read.
#[derive(Clone, Debug, Default)]
pub struct DependencyOptions {
    pub wanted: bool,
    /// `-M` or `-MM`: the rule replaces the preprocessed text.
    pub instead_of_output: bool,
    pub skip_system_headers: bool,
    /// `-MG`: a missing header is a dependency, not an error.
    pub allow_missing: bool,
    /// `-MP`.
    pub phony_targets: bool,
    /// `-MF`.
    pub file: Option<PathBuf>,
    /// `-MT` and `-MQ`, each with whether it still needs quoting for make.
    pub targets: Vec<(String, bool)>,
}

/// Where to stop, from earliest to latest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Preprocess,
    CheckSyntax,
    Compile,
    Assemble,
    #[default]
    Link,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cuda,
    Header,
    PreprocessedC,
    Assembly,
    AssemblyWithPreprocessor,
    Gimple,
    Rtl,
}

/// A file or a linker flag. They share one list because the linker cares about their order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// `language` is that of the `-x` in force.
    File {
        path: PathBuf,
        language: Option<Language>,
    },
    Linker(String),
}

/// A question that the driver answers instead of compiling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    Help(Option<String>),
    ManualPage,
    /// For this shell.
    Completions(String),
    Version,
    MajorVersion,
    FullVersion,
    Machine,
    SearchFolders,
    Sysroot,
    LibgccPath,
    FilePath(String),
    ProgramPath(String),
    MultilibFolder,
    MultilibOsFolder,
    Multilibs,
    Multiarch,
}

/// What only the driver reads.
#[derive(Clone, Debug, Default)]
pub struct DriverOptions {
    pub stage: Stage,
    pub inputs: Vec<Input>,
    pub output: Option<PathBuf>,
    pub query: Option<Query>,
    pub verbose: bool,
    /// `-###`.
    pub dry_run: bool,
    pub save_temporaries: bool,
    pub sysroot: Option<PathBuf>,
    /// `-B`.
    pub tool_prefixes: Vec<PathBuf>,
    /// `--specs=picolibc.specs`.
    pub picolibc: bool,
    /// `--oslib=`: picolibc's operating-system layer.
    pub os_library: Option<String>,
    /// `--crt0=`: picolibc's start-up variant.
    pub crt0: Option<String>,
    pub assembler_flags: Vec<String>,
    /// `-L`.
    pub library_folders: Vec<PathBuf>,
    /// `-T`.
    pub linker_scripts: Vec<PathBuf>,
    /// The program that `-fuse-ld=` names.
    pub linker: Option<String>,
    pub link_static: bool,
    pub shared: bool,
    /// `-r`.
    pub relocatable: bool,
    /// `-pie` or `-no-pie`.
    pub pie: Option<bool>,
    pub pthread: bool,
    pub no_start_files: bool,
    pub no_default_libraries: bool,
    pub no_libc: bool,
}
