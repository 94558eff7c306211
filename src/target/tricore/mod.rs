//! TriCore: what `machine-descriptions/tricore` cannot say. `docs/tricore.md` is the user's view.
//!
//! This file reads the command line and describes the system; `calls` and `frame` follow the EABI.

mod calls;
mod frame;

use super::abi::{AbiType, Assignment, CallPlan, Param, Signature, Trampoline, VariadicSlot};
use super::assembler::Assembler;
use super::flags::{FlagTable, find_core};
use super::frame::{FrameLayout, FrameNeeds};
use super::{Error, FrameRegisters, IntRank, RecordRules, Target, Toolchain, TypeLayout, extensions, macros};
use crate::diagnostics::{Message, msg, translatable};
use crate::gimple::{FunctionAttributes, Type};
use crate::md::{Configuration, Description, Machine};
use crate::options::{Options, PositionIndependence};
use crate::rtl::{Reg, RegSet};
use crate::support::memory::Align;
use crate::support::mode::Mode;

pub const TRIPLES: &[&str] = &["tricore-elf"];

pub const FLAGS: FlagTable = FlagTable {
    title: "TriCore",
    valued: &[
        ("cpu", "DEVICE", translatable!("Use the instructions of a device, such as tc39xx; 'help' lists them")),
        ("arch", "ISA", translatable!("tc13, tc131, tc16, tc161 or tc162, then any extensions, each after a '_'")),
    ],
    switches: &[("soft-float", translatable!("Call libgcc for single precision too"))],
    without_effect: &[],
    exact: &["tc13", "tc131", "tc16", "tc161", "tc162"],
};

const DEFAULT_DEVICE: &str = "tc1796";
const STACK_BYTES: u64 = 8;

const fn data(number: u32) -> Reg {
    Reg::numbered(number)
}

const fn address(number: u32) -> Reg {
    Reg::numbered(16 + number)
}

const SP: Reg = address(10);
const RETURN_ADDRESS: Reg = address(11);
const FRAME_POINTER: Reg = address(14);

struct TriCore {
    machine: Machine,
    layout: TypeLayout,
    assembler: Assembler,
    /// The instruction set, as the assembler's `-m` flag names it.
    level: String,
    /// What a call does not save.
    lower_context: RegSet,
}

pub fn select(_: &'static str, options: &Options) -> Result<Box<dyn Target>, Error> {
    let (flags, description) = (FLAGS.read(options)?, Description::read("tricore", &options.overlays)?);
    // A return restores the call-saved registers, so none can hold a global variable.
    if let Some(name) = options.fixed_registers.first() {
        return Err(msg!("'{0}' is not supported on this target", format!("-ffixed-{name}")).into());
    }
    if options.position_independence.is_some_and(|it| it != PositionIndependence::Fixed) {
        return Err(msg!("TriCore has no position-independent code").into());
    }
    let device = find_core("cpu", flags.value("cpu").unwrap_or(DEFAULT_DEVICE), &description)?;
    let named_level = flags.0.iter().map(String::as_str).rfind(|flag| FLAGS.exact.contains(flag));
    let arch = flags.value("arch").or(named_level).or(device.arch.as_deref()).unwrap_or_default();
    let enabled = extensions::with_implied(arch, &description)?;
    let level = enabled.iter().rev().find_map(|extension| extension.assembler_name.clone());
    let level = level.ok_or_else(|| msg!("'-march={0}' names no instruction set, such as 'tc162'", arch))?;

    let mut configuration = Configuration::new(options);
    configuration.extensions = enabled.iter().map(|extension| extension.name.clone()).collect();
    configuration.core = Some(device.name.clone());
    configuration.variable("TARGET_HARD_FLOAT", flags.switch("soft-float") != Some(true));
    let machine = Machine::new(description, configuration)?;
    let lower_context = machine.registers().class("LOWER_CONTEXT").expect("the description defines it");
    Ok(Box::new(TriCore {
        layout: type_layout(&machine),
        assembler: assembler(options),
        machine,
        level,
        lower_context,
    }))
}

fn type_layout(machine: &Machine) -> TypeLayout {
    TypeLayout {
        big_endian: false,
        char_is_signed: true,
        word: Mode::SI,
        pointer: Mode::SI,
        long: Mode::SI,
        long_double: Mode::DF,
        largest_align: 4,
        size_rank: IntRank::Long,
        int32_rank: IntRank::Long,
        fast_ranks: [IntRank::Int; 3],
        wchar_is_signed: true,
        has_float16: false,
        record_rules: RecordRules::Halfwords,
        widest_atomic: if machine.named("atomic_compare_and_swapsi").is_some() { 4 } else { 0 },
    }
}

fn assembler(options: &Options) -> Assembler {
    Assembler {
        file_start: String::new(),
        comment: "#",
        omitted_prefix: None,
        verbatim_code: None,
        integers: [".byte", ".short", ".word", ".quad"],
        function_align: Align::of(2),
        small_data_limit: 0,
        array_align: if options.optimize_size() { Align::BYTE } else { Align::of(4) },
        // A branch that the assembler puts around a jump.
        longest_statement: 8,
        is_hosted: false,
    }
}

impl Target for TriCore {
    fn triple(&self) -> &str {
        TRIPLES[0]
    }

    fn machine(&self) -> &Machine {
        &self.machine
    }

    fn position_independence(&self) -> PositionIndependence {
        PositionIndependence::Fixed
    }

    fn assembler(&self) -> &Assembler {
        &self.assembler
    }

    fn toolchain(&self) -> Option<Toolchain> {
        Some(Toolchain {
            triples: vec!["tricore".into(), TRIPLES[0].into()],
            usual_triple: TRIPLES[0].into(),
            dynamic_linker: None,
            default_pie: false,
            assembler_flags: vec![format!("-m{}", self.level)],
            linker_flags: Vec::new(),
            library_flags: format!("-m{}", self.level),
            binutils_package: String::new(),
            library_packages: String::new(),
        })
    }

    fn layout(&self) -> &TypeLayout {
        &self.layout
    }

    fn macros(&self) -> Vec<(String, String)> {
        let mut all = [macros::for_elf(false, PositionIndependence::Fixed), self.machine.macros()].concat();
        if let Some(number) = self.machine.integer("DEVICE_NUMBER").filter(|&number| number != 0) {
            let name = format!("{number:X}");
            let family = if number % 0x100 == 0 { format!("{}XX", name.trim_end_matches("00")) } else { name };
            all.extend([("__TRICORE_NAME__".into(), format!("{number:#x}")), (format!("__TC{family}__"), "1".into())]);
        }
        all
    }

    fn claims_attribute(&self, name: &str) -> bool {
        name == frame::HANDLER_ATTRIBUTE
    }

    fn allows_sibling_calls(&self, caller: &FunctionAttributes) -> bool {
        !frame::is_handler(caller)
    }

    fn classify_call(&self, params: &[AbiType], named: Option<usize>, result: Option<&AbiType>) -> CallPlan {
        calls::classify(params, named, result)
    }

    fn scalar_param(&self, ty: Type, signed: bool) -> Param {
        calls::scalar_param(ty, signed)
    }

    fn variadic_slot(&self, ty: &AbiType) -> VariadicSlot {
        calls::variadic_slot(ty)
    }

    fn trampoline(&self) -> Option<Trampoline> {
        Some(calls::trampoline())
    }

    fn assign_places(&self, signature: &Signature) -> Assignment {
        Assignment { clobbered: self.lower_context, ..calls::assign(signature) }
    }

    fn stack_align(&self) -> Align {
        Align::of(STACK_BYTES)
    }

    fn allows_misaligned(&self) -> bool {
        false
    }

    fn frame_registers(&self) -> FrameRegisters {
        FrameRegisters {
            stack: SP,
            hard_frame: FRAME_POINTER,
            frame: Reg::numbered(33),
            arguments: Reg::numbered(32),
            return_address: RETURN_ADDRESS,
        }
    }

    fn lay_out_frame(&self, needs: &FrameNeeds) -> Result<Box<dyn FrameLayout + '_>, Message> {
        Ok(Box::new(frame::Layout::new(needs)?))
    }
}
