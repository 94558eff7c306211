//! MIPS32: what `machine-descriptions/mips` cannot say. `docs/mips.md` is the user's view.
//!
//! `flags` reads the command line, `calls` and `frame` follow the o32 ABI, and `helpers` gives the description its
//! variables and its `mips_*` functions. `spim` links programs for that simulator.

mod calls;
mod flags;
mod frame;
mod helpers;
mod passes;
mod spim;
mod system;

pub use flags::FLAGS;

use super::abi::{AbiType, Assignment, CallPlan, Param, Signature, Trampoline, VariadicSlot};
use super::assembler::Assembler;
use super::frame::{FrameLayout, FrameNeeds};
use super::toolchain::TextLinker;
use super::{Error, FrameRegisters, Passes, Target, Toolchain, TypeLayout};
use crate::diagnostics::Message;
use crate::gimple::{FunctionAttributes, Type};
use crate::md::{Description, Machine};
use crate::options::{Options, PositionIndependence};
use crate::rtl::{Reg, RegSet};
use crate::support::memory::Align;
use flags::Settings;

pub const TRIPLES: &[&str] = &["mipsel-linux-gnu", "mips-linux-gnu", "mips-spim"];

const V0: Reg = Reg::numbered(2);
const A0: Reg = Reg::numbered(4);
const T7: Reg = Reg::numbered(15);
const T9: Reg = Reg::numbered(25);
const GP: Reg = Reg::numbered(28);
const SP: Reg = Reg::numbered(29);
const FP: Reg = Reg::numbered(30);
const RA: Reg = Reg::numbered(31);
const F0: Reg = Reg::numbered(32);
const F12: Reg = Reg::numbered(44);
const HI_AND_LO: RegSet = RegSet::span(Reg::numbered(64), 2);

const STACK_BYTES_ALIGNED: u64 = 8;

struct Mips {
    settings: Settings,
    machine: Machine,
    layout: TypeLayout,
    assembler: Assembler,
}

pub fn select(triple: &'static str, options: &Options) -> Result<Box<dyn Target>, Error> {
    let description = Description::read("mips", &options.overlays)?;
    let settings = Settings::new(triple, options, &description)?;
    let machine = Machine::new(description, helpers::configuration(&settings, options))?;
    let (layout, assembler) = (system::type_layout(&settings), system::assembler(&settings, options));
    Ok(Box::new(Mips { settings, machine, layout, assembler }))
}

impl Target for Mips {
    fn triple(&self) -> &str {
        self.settings.triple
    }

    fn machine(&self) -> &Machine {
        &self.machine
    }

    fn adjust_options(&self, options: &mut Options) {
        if !self.settings.is_linux {
            options.preprocessor.add_own_library("spim");
        }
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
        self.settings.is_linux.then(|| system::toolchain(&self.settings))
    }

    fn text_linker(&self) -> Option<&'static TextLinker> {
        (!self.settings.is_linux).then_some(&spim::LINKER)
    }

    fn layout(&self) -> &TypeLayout {
        &self.layout
    }

    fn has_legacy_nans(&self) -> bool {
        self.settings.is_linux
    }

    fn macros(&self) -> Vec<(String, String)> {
        system::macros(&self.settings, &self.machine)
    }

    fn allows_sibling_calls(&self, _caller: &FunctionAttributes) -> bool {
        true
    }

    fn classify_call(&self, params: &[AbiType], named: Option<usize>, result: Option<&AbiType>) -> CallPlan {
        calls::classify(params, named, result)
    }

    fn scalar_param(&self, ty: Type, signed: bool) -> Param {
        calls::scalar_param(ty, signed)
    }

    fn variadic_slot(&self, ty: &AbiType) -> VariadicSlot {
        calls::variadic_slot(ty, self.settings.big_endian)
    }

    fn assign_places(&self, signature: &Signature) -> Assignment {
        calls::assign(signature, self.machine.registers())
    }

    fn trampoline(&self) -> Option<Trampoline> {
        self.settings.is_linux.then(|| calls::trampoline(self.settings.big_endian))
    }

    fn stack_align(&self) -> Align {
        Align::of(STACK_BYTES_ALIGNED)
    }

    fn allows_misaligned(&self) -> bool {
        false
    }

    fn frame_registers(&self) -> FrameRegisters {
        FrameRegisters {
            stack: SP,
            hard_frame: FP,
            frame: Reg::numbered(68),
            arguments: Reg::numbered(67),
            return_address: RA,
        }
    }

    fn lay_out_frame(&self, needs: &FrameNeeds) -> Result<Box<dyn FrameLayout + '_>, Message> {
        Ok(Box::new(frame::Layout::new(self.machine.registers().call_saved, needs)?))
    }
}
