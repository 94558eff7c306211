//! RISC-V: what `machine-descriptions/riscv` cannot say. `docs/riscv.md` is the user's view.
//!
//! `flags` and `arch` read the command line, `calls` and `frame` follow the psABI, and `helpers` gives the description
//! its variables and its `riscv_*` functions.

mod arch;
mod attribute;
mod calls;
mod flags;
mod frame;
mod helpers;
mod integers;
mod passes;
mod system;
mod vector;

pub use flags::FLAGS;

use super::abi::{AbiType, Assignment, CallPlan, Param, Signature, Trampoline, VariadicSlot};
use super::assembler::Assembler;
use super::frame::{FrameLayout, FrameNeeds};
use super::intrinsics::Intrinsics;
use super::variants::Variants;
use super::{Error, FrameRegisters, Passes, Target, Toolchain, TypeLayout};
use crate::diagnostics::{Message, msg};
use crate::gimple::{FunctionAttributes, Type};
use crate::md::{Description, Machine};
use crate::options::{Options, PositionIndependence};
use crate::rtl::{Reg, RegSet};
use crate::support::memory::Align;
use flags::Settings;

pub const TRIPLES: &[&str] = &["riscv64-linux-gnu", "riscv32-linux-gnu", "riscv64-unknown-elf", "riscv32-unknown-elf"];

const RA: Reg = Reg::numbered(1);
const SP: Reg = Reg::numbered(2);
const T0: Reg = Reg::numbered(5);
const T1: Reg = Reg::numbered(6);
const T2: Reg = Reg::numbered(7);
const S0: Reg = Reg::numbered(8);
const A0: Reg = Reg::numbered(10);
const F0: Reg = Reg::numbered(32);
const FA0: Reg = Reg::numbered(42);

struct RiscV {
    settings: Settings,
    machine: Machine,
    layout: TypeLayout,
    assembler: Assembler,
    allows_misaligned: bool,
    variants: Variants<RiscV>,
    intrinsic_table: vector::Table,
}

pub fn select(triple: &'static str, options: &Options) -> Result<Box<dyn Target>, Error> {
    Ok(Box::new(load(triple, options)?))
}

fn load(triple: &'static str, options: &Options) -> Result<RiscV, Error> {
    let description = Description::read("riscv", &options.overlays)?;
    let settings = Settings::new(triple, options, &description)?;
    let machine = Machine::new(description, helpers::configuration(&settings, options))?;
    let (layout, assembler) = (system::type_layout(&settings), system::assembler(&settings, &machine, options));
    let (allows_misaligned, variants) = (system::allows_misaligned(&machine), Variants::default());
    Ok(RiscV {
        allows_misaligned,
        settings,
        machine,
        layout,
        assembler,
        variants,
        intrinsic_table: vector::Table::default(),
    })
}

impl Target for RiscV {
    fn triple(&self) -> &str {
        self.settings.triple
    }

    fn machine(&self) -> &Machine {
        &self.machine
    }

    fn position_independence(&self) -> PositionIndependence {
        self.settings.position_independence
    }

    fn assembler(&self) -> &Assembler {
        &self.assembler
    }

    fn passes(&self) -> Passes {
        passes::PASSES
    }

    fn toolchain(&self) -> Option<Toolchain> {
        Some(system::toolchain(&self.settings, self.machine.description()))
    }

    fn library_fit(&self, triple: &str, variant: &str) -> Option<u32> {
        system::library_fit(&self.settings, self.machine.description(), triple, variant)
    }

    fn layout(&self) -> &TypeLayout {
        &self.layout
    }

    fn macros(&self) -> Vec<(String, String)> {
        system::macros(&self.settings, &self.machine)
    }

    fn claims_attribute(&self, name: &str) -> bool {
        matches!(name, "interrupt" | "naked" | "riscv_vector_cc" | "target")
    }

    fn variant(&self, attribute: &str, options: &Options) -> Result<&dyn Target, Message> {
        let load_variant = || {
            let mut options = options.clone();
            options.machine_flags.extend(attribute::flags(attribute, &self.settings, self.machine.description())?);
            load(self.settings.triple, &options).map_err(|error| match error {
                Error::Option(message) => message,
                Error::Description(error) => msg!("{0}", error),
                Error::Listing(text) => msg!("{0}", text),
            })
        };
        Ok(self.variants.find_or_load(attribute, load_variant)?)
    }

    fn variant_directives(&self) -> [String; 2] {
        let arch = self.settings.arch.for_assembler(self.machine.description());
        [format!("\t.option push\n\t.option arch, {arch}\n"), "\t.option pop\n".into()]
    }

    fn allows_sibling_calls(&self, caller: &FunctionAttributes) -> bool {
        frame::Kind::of(caller) == Ok(frame::Kind::Normal) && !vector::has_convention_attribute(caller)
    }

    fn classify_call(&self, params: &[AbiType], named: Option<usize>, result: Option<&AbiType>) -> CallPlan {
        self.settings.abi.classify(params, named, result)
    }

    fn scalar_param(&self, ty: Type, signed: bool) -> Param {
        self.settings.abi.scalar_param(ty, signed)
    }

    fn variadic_slot(&self, ty: &AbiType) -> VariadicSlot {
        self.settings.abi.variadic_slot(ty)
    }

    fn assign_places(&self, signature: &Signature) -> Assignment {
        let has_vectors = signature.params.iter().chain(&signature.results).any(|param| param.ty.mode.is_scalable());
        let preserved = if has_vectors { vector::PRESERVED } else { RegSet::EMPTY };
        Assignment { clobbered: calls::clobbered(&self.machine) - preserved, ..self.settings.abi.assign(signature) }
    }

    fn needed_passes(&self) -> &'static [&'static str] {
        if self.machine.has_scalable_patterns() { &["vector_calls", "frm", "vsetvl"] } else { &[] }
    }

    fn intrinsics(&self) -> Option<&dyn Intrinsics> {
        Some(self)
    }

    fn trampoline(&self) -> Option<Trampoline> {
        Some(calls::trampoline(&self.settings))
    }

    fn stack_align(&self) -> Align {
        self.settings.abi.stack_align()
    }

    fn allows_misaligned(&self) -> bool {
        self.allows_misaligned
    }

    fn frame_registers(&self) -> FrameRegisters {
        FrameRegisters {
            stack: SP,
            hard_frame: S0,
            frame: Reg::numbered(65),
            arguments: Reg::numbered(64),
            return_address: RA,
        }
    }

    fn lay_out_frame(&self, needs: &FrameNeeds) -> Result<Box<dyn FrameLayout + '_>, Message> {
        Ok(Box::new(frame::Layout::new(self, needs)?))
    }
}
