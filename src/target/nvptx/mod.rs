//! NVIDIA PTX: what `machine-descriptions/nvptx` cannot say. `docs/ptx.md` is the user's view.
//!
//! PTX is a virtual instruction set, which `ptxas` compiles further. Pseudos are therefore printed as they are, and
//! arguments are operands of the call (`calls`). `output` writes what surrounds the instructions, and `passes` has the
//! target's own passes.
//!
//! Invariant: the address of a variable is one in the variable's own space, and the frame register is a generic address.

mod calls;
mod data;
mod output;
mod parameters;
mod passes;

use super::abi::{AbiType, Assignment, CallPlan, OperandCalls, Param, Signature, VariadicSlot};
use super::assembler::{Assembler, Dialect};
use super::flags::{FlagTable, find_core};
use super::frame::{FrameLayout, FrameNeeds};
use super::{Error, FrameRegisters, IntRank, Passes, RecordRules, Target, Toolchain, TypeLayout};
use crate::diagnostics::{Message, msg, translatable};
use crate::gimple::{FunctionAttributes, SymbolData, Type};
use crate::md::{Configuration, Description, Machine};
use crate::options::{Options, PositionIndependence};
use crate::rtl::{Reg, Rtx};
use crate::support::memory::{AddressSpace, Align};
use crate::support::mode::Mode;
use parameters::Prototype;

pub const TRIPLES: &[&str] = &["nvptx64-nvidia-cuda"];

pub const FLAGS: FlagTable = FlagTable {
    title: "PTX",
    valued: &[("arch", "SM", translatable!("The GPU architecture, from sm_60 to sm_90; 'help' lists them"))],
    switches: &[],
    without_effect: &[],
    exact: &["64"],
};

const DEFAULT_ARCHITECTURE: &str = "sm_60";

/// GCC's name, and Clang's for C and for CUDA.
const KERNEL_ATTRIBUTES: [&str; 3] = ["kernel", "nvptx_kernel", "global"];

/// The state spaces have NVVM's numbers, as in the description.
const GLOBAL: AddressSpace = AddressSpace(1);
const SHARED: AddressSpace = AddressSpace(3);
const CONSTANT: AddressSpace = AddressSpace(4);
const LOCAL: AddressSpace = AddressSpace(5);
const SPACES: [(AddressSpace, &str); 4] =
    [(GLOBAL, "global"), (SHARED, "shared"), (CONSTANT, "const"), (LOCAL, "local")];

/// The generic address of the frame, and its address in the local space.
const FRAME: Reg = Reg::numbered(0);
const LOCAL_FRAME: Reg = Reg::numbered(1);
/// The array that the frame is.
const FRAME_NAME: &str = "%depot";

struct Ptx {
    triple: &'static str,
    architecture: String,
    machine: Machine,
    layout: TypeLayout,
    assembler: Assembler,
}

pub fn select(triple: &'static str, options: &Options) -> Result<Box<dyn Target>, Error> {
    let description = Description::read("nvptx", &options.overlays)?;
    let wanted = FLAGS.read(options)?.value("arch").unwrap_or(DEFAULT_ARCHITECTURE);
    let architecture = find_core("arch", wanted, &description)?.name.clone();
    let mut configuration = Configuration::new(options);
    configuration.core = Some(architecture.clone());
    configuration.extensions = description.extensions().iter().map(|extension| extension.name.clone()).collect();
    add_helpers(&mut configuration);
    let machine = Machine::new(description, configuration)?;
    Ok(Box::new(Ptx { triple, architecture, machine, layout: type_layout(), assembler: assembler() }))
}

fn add_helpers(configuration: &mut Configuration) {
    configuration.constant("nvptx_register_bits", |(mode,): (Mode,)| register_bits(mode));
    configuration.pure("nvptx_float_text", |query, (x,): (Rtx,)| {
        let (pool, bits) = (&query.func.pool, query.func.pool.as_float(x).unwrap_or(0));
        if pool.mode(x) == Mode::SF { format!("0f{bits:08X}") } else { format!("0d{bits:016X}") }
    });
    configuration.pure("nvptx_parameter_declaration", |query, (x, name): (Rtx, String)| {
        parameters::Layout::read(&query.func.pool, x).declaration(&name, false)
    });
    configuration
        .pure("nvptx_call_prototype", |query, (call,): (Rtx,)| Prototype::of_call(&query.func.pool, call).anonymous());
}

fn type_layout() -> TypeLayout {
    TypeLayout {
        big_endian: false,
        char_is_signed: true,
        word: Mode::DI,
        pointer: Mode::DI,
        long: Mode::DI,
        long_double: Mode::DF,
        largest_align: 16,
        size_rank: IntRank::Long,
        int32_rank: IntRank::Int,
        fast_ranks: [IntRank::Char, IntRank::Long, IntRank::Long],
        wchar_is_signed: true,
        has_float16: false,
        widest_atomic: 8,
        record_rules: RecordRules::SystemV,
    }
}

fn assembler() -> Assembler {
    Assembler {
        file_start: String::new(),
        comment: "//",
        omitted_prefix: None,
        integers: [".u8", ".u16", ".u32", ".u64"],
        function_align: Align::BYTE,
        small_data_limit: 0,
        array_align: Align::BYTE,
        longest_statement: 16,
        is_hosted: false,
        verbatim_code: None,
    }
}

/// The width of the register that holds a value. No instruction computes with bytes, so they live in 32 bits.
fn register_bits(mode: Mode) -> u32 {
    if mode.bits() == 8 { 32 } else { mode.bits() }
}

fn space_name(space: AddressSpace) -> &'static str {
    SPACES.iter().find(|it| it.0 == space).map_or("global", |it| it.1)
}

fn attribute<'a>(symbol: &'a SymbolData, name: &str) -> Option<&'a Option<String>> {
    symbol.function()?.target.iter().find(|it| it.0 == name).map(|it| &it.1)
}

fn is_kernel(symbol: &SymbolData) -> bool {
    KERNEL_ATTRIBUTES.iter().any(|name| attribute(symbol, name).is_some())
}

impl Target for Ptx {
    fn triple(&self) -> &str {
        self.triple
    }

    fn machine(&self) -> &Machine {
        &self.machine
    }

    fn adjust_options(&self, options: &mut Options) {
        options.flags.math_errno = false;
        options.debug_level = 0;
        // An array stays in registers only if the loops over it are unrolled.
        options.flags.peel_loops |= options.level.number() >= 2 && !options.named_switches.contains(&"peel-loops");
        options.preprocessor.add_own_library("nvptx");
    }

    fn position_independence(&self) -> PositionIndependence {
        PositionIndependence::Fixed
    }

    fn assembler(&self) -> &Assembler {
        &self.assembler
    }

    fn dialect(&self) -> Option<&dyn Dialect> {
        Some(self)
    }

    fn passes(&self) -> Passes {
        passes::PASSES
    }

    fn toolchain(&self) -> Option<Toolchain> {
        None
    }

    fn layout(&self) -> &TypeLayout {
        &self.layout
    }

    fn macros(&self) -> Vec<(String, String)> {
        let level = 10 * self.machine.integer("TARGET_SM").unwrap_or(0);
        let own = [("__NVPTX__", 1), ("__nvptx__", 1), ("__PTX__", 1), ("__PTX_SM__", level), ("__CUDA_ARCH__", level)];
        let own = own.into_iter().map(|(name, value)| (name.to_owned(), value.to_string()));
        own.chain(self.machine.macros()).collect()
    }

    fn claims_attribute(&self, name: &str) -> bool {
        KERNEL_ATTRIBUTES.contains(&name) || name == "launch_bounds"
    }

    fn address_space(&self, attribute: &str) -> Option<AddressSpace> {
        match attribute {
            "shared" => Some(SHARED),
            "constant" => Some(CONSTANT),
            _ => None,
        }
    }

    fn allows_sibling_calls(&self, _caller: &FunctionAttributes) -> bool {
        false
    }

    fn classify_call(&self, params: &[AbiType], named: Option<usize>, result: Option<&AbiType>) -> CallPlan {
        parameters::classify(params, named, result)
    }

    fn scalar_param(&self, ty: Type, signed: bool) -> Param {
        parameters::scalar(ty, signed)
    }

    fn variadic_slot(&self, ty: &AbiType) -> VariadicSlot {
        parameters::variadic_slot(ty)
    }

    fn has_standard_streams(&self) -> bool {
        false
    }

    fn operand_calls(&self) -> Option<&dyn OperandCalls> {
        Some(self)
    }

    fn assign_places(&self, _signature: &Signature) -> Assignment {
        Assignment::default()
    }

    fn stack_align(&self) -> Align {
        Align::of(16)
    }

    fn allows_misaligned(&self) -> bool {
        false
    }

    /// Only the frame register is ever mentioned. The other one stands as `arguments` because it never changes either.
    fn frame_registers(&self) -> FrameRegisters {
        FrameRegisters { stack: FRAME, hard_frame: FRAME, frame: FRAME, arguments: LOCAL_FRAME, return_address: FRAME }
    }

    fn lay_out_frame(&self, _needs: &FrameNeeds) -> Result<Box<dyn FrameLayout + '_>, Message> {
        Err(msg!("PTX has no prologues; its frames are declared by the pass 'local_frame'"))
    }
}
