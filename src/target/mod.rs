//! What shared code needs from a target besides its machine description, and a folder for each target.

pub mod abi;
pub mod assembler;
pub mod costs;
mod extensions;
pub mod flags;
pub mod frame;
pub mod intrinsics;
mod layout;
pub mod macros;
mod mips;
mod nvptx;
pub mod queries;
mod riscv;
pub mod toolchain;
mod tricore;
mod variants;

pub use layout::{IntRank, RecordRules, TypeLayout};
pub use toolchain::Toolchain;
pub use variants::Targets;

use crate::diagnostics::{Message, msg};
use crate::gimple::{FunctionAttributes, Type};
use crate::md::{self, Machine};
use crate::options::help::Section;
use crate::options::{Options, PositionIndependence};
use crate::pipeline::Pass;
use crate::rtl::Reg;
use crate::support::memory::{AddressSpace, Align};
use abi::{AbiType, Assignment, CallPlan, OperandCalls, Param, Signature, Trampoline, VariadicSlot};
use assembler::{Assembler, Dialect};
use frame::{FrameLayout, FrameNeeds};

type Selected = Result<Box<dyn Target>, Error>;

/// A family of targets, which share a description.
struct Family {
    triples: &'static [&'static str],
    flags: &'static flags::FlagTable,
    select: fn(&'static str, &Options) -> Selected,
}

const FAMILIES: &[Family] = &[
    // Its first triple is the default.
    Family { triples: riscv::TRIPLES, flags: &riscv::FLAGS, select: riscv::select },
    Family { triples: mips::TRIPLES, flags: &mips::FLAGS, select: mips::select },
    Family { triples: tricore::TRIPLES, flags: &tricore::FLAGS, select: tricore::select },
    Family { triples: nvptx::TRIPLES, flags: &nvptx::FLAGS, select: nvptx::select },
];

/// A target's own passes.
#[derive(Clone, Copy, Default)]
pub struct Passes {
    pub table: &'static [Pass],
    /// Where they go, in the notation of `passes.def`.
    pub insertions: &'static str,
}

/// Why a command line gives no target.
pub enum Error {
    Option(Message),
    Description(md::Error),
    /// A flag such as `-march=help` asked for this text instead of a compilation.
    Listing(String),
}

/// The target that the options name, with its description loaded.
pub fn select(options: &Options) -> Selected {
    let mut known = FAMILIES.iter().flat_map(|family| family.triples.iter().map(move |&triple| (family, triple)));
    let wanted = options.target.as_deref().map(|triple| triple.replace("-unknown-linux-", "-linux-"));
    match known.clone().find(|(_, triple)| wanted.as_ref().is_none_or(|wanted| wanted == triple)) {
        Some((family, triple)) => {
            (family.select)(triple, options).and_then(|target| keeping_frame_pointer(target, options))
        }
        None => {
            let triples = known.by_ref().map(|(_, triple)| triple).collect::<Vec<_>>().join(", ");
            Err(msg!("unknown target '{0}'; the targets are {1}", wanted.unwrap_or_default(), triples).into())
        }
    }
}

fn keeping_frame_pointer(target: Box<dyn Target>, options: &Options) -> Selected {
    let is_frame_pointer =
        |name: &&String| target.machine().registers().lookup(name) == Some(target.frame_registers().hard_frame);
    match options.fixed_registers.iter().find(is_frame_pointer) {
        Some(name) => Err(msg!("'-ffixed-{0}' names the frame pointer", name).into()),
        None => Ok(target),
    }
}

/// The help for the `-m` flags of one target, or of all.
pub fn machine_flags(triple: Option<&str>) -> Vec<Section> {
    let families = FAMILIES.iter().filter(|family| triple.is_none_or(|triple| family.triples.contains(&triple)));
    families.map(|family| family.flags.help()).collect()
}

/// The name among `known` that `name` is most likely a misspelling of.
fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let closest = known.into_iter().map(|other| (strsim::osa_distance(name, other), other)).min_by_key(|it| it.0);
    closest.filter(|&(distance, _)| distance <= name.len().div_ceil(3)).map(|(_, other)| other)
}

/// A target as the command line configured it. It is immutable, and all threads share it.
pub trait Target: Sync {
    fn triple(&self) -> &str;

    fn machine(&self) -> &Machine;

    /// Turns off what the command line asks for, or leaves on, that the target cannot do.
    fn adjust_options(&self, _options: &mut Options) {}

    /// The choice of the command line, or else the target's default.
    fn position_independence(&self) -> PositionIndependence;

    fn assembler(&self) -> &Assembler;

    fn dialect(&self) -> Option<&dyn Dialect> {
        None
    }

    fn passes(&self) -> Passes {
        Passes::default()
    }

    /// `None` where only `-S` works.
    fn toolchain(&self) -> Option<Toolchain>;

    /// For a target that has no toolchain, and whose programs rgcc links itself.
    fn text_linker(&self) -> Option<&'static toolchain::TextLinker> {
        None
    }

    /// How well a library variant of an installed toolchain suits this configuration: higher is better, and `None` is
    /// not at all. `variant` is a multilib folder, or `.` for the default of `triple`.
    fn library_fit(&self, _triple: &str, variant: &str) -> Option<u32> {
        (variant == ".").then_some(1)
    }

    fn layout(&self) -> &TypeLayout;

    /// Whether the top bit of a NaN's fraction is set in a signaling one, the reverse of what IEEE 754-2008 advises.
    fn has_legacy_nans(&self) -> bool {
        false
    }

    /// Names and bodies of the macros that the target and its extensions predefine.
    fn macros(&self) -> Vec<(String, String)>;

    /// Whether a function attribute is the target's own.
    fn claims_attribute(&self, _name: &str) -> bool {
        false
    }

    /// The target of a function whose `target` attribute has this argument. `options` are the unit's.
    fn variant(&self, _attribute: &str, _options: &Options) -> Result<&dyn Target, Message> {
        Err(msg!("this target has no 'target' attribute"))
    }

    /// What stands before and after a function for which this is a variant.
    fn variant_directives(&self) -> [String; 2] {
        Default::default()
    }

    /// The address space in which an attribute of this name puts a variable.
    fn address_space(&self, _attribute: &str) -> Option<AddressSpace> {
        None
    }

    /// Whether a function with these attributes may end by jumping to another.
    fn allows_sibling_calls(&self, caller: &FunctionAttributes) -> bool;

    /// `named` is the number of named parameters of a variadic function, and `result` is `None` for `void`.
    fn classify_call(&self, params: &[AbiType], named: Option<usize>, result: Option<&AbiType>) -> CallPlan;

    /// How a scalar is passed as itself, for calls that the compiler makes up.
    fn scalar_param(&self, ty: Type, signed: bool) -> Param;

    fn variadic_slot(&self, ty: &AbiType) -> VariadicSlot;

    /// `None` if nested functions can only be called directly.
    fn trampoline(&self) -> Option<Trampoline> {
        None
    }

    /// Whether a C library that has `printf` has `puts`, `putchar`, `fputs`, `fputc` and `fwrite` too.
    fn has_standard_streams(&self) -> bool {
        true
    }

    /// With these, `assign_places` is never asked.
    fn operand_calls(&self) -> Option<&dyn OperandCalls> {
        None
    }

    fn assign_places(&self, signature: &Signature) -> Assignment;

    /// The target's RTL passes without which its code would be wrong.
    fn needed_passes(&self) -> &'static [&'static str] {
        &[]
    }

    fn intrinsics(&self) -> Option<&dyn intrinsics::Intrinsics> {
        None
    }

    fn stack_align(&self) -> Align;

    /// Whether a misaligned load or store is both correct and fast.
    fn allows_misaligned(&self) -> bool;

    fn frame_registers(&self) -> FrameRegisters;

    fn lay_out_frame(&self, needs: &FrameNeeds) -> Result<Box<dyn FrameLayout + '_>, Message>;
}

#[derive(Clone, Copy)]
pub struct FrameRegisters {
    pub stack: Reg,
    pub hard_frame: Reg,
    /// The virtual base of the locals.
    pub frame: Reg,
    /// The virtual base of the incoming arguments.
    pub arguments: Reg,
    /// Holds the return address at a function's entry.
    pub return_address: Reg,
}

impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self::Option(message)
    }
}

impl From<md::Error> for Error {
    fn from(error: md::Error) -> Self {
        Self::Description(error)
    }
}
