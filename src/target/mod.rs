//! What shared code needs from a target besides its machine description, and a folder for each target.

pub mod abi;
mod layout;
pub mod toolchain;

pub use layout::{IntRank, TypeLayout};

use crate::gimple::Type;
use crate::md::Machine;
use crate::rtl::Reg;
use crate::support::memory::Align;
use abi::{AbiType, Assignment, CallPlan, Param, Signature, Trampoline, VariadicSlot};
use toolchain::Toolchain;

/// A target as the command line configured it. It is immutable, and all threads share it.
pub trait Target: Sync {
    fn triple(&self) -> &str;

    /// `None` where only `-S` works.
    fn toolchain(&self) -> Option<Toolchain>;

    /// How well a library variant of an installed toolchain suits this configuration: higher is better, and `None` is
    /// not at all. `variant` is a multilib folder, or `.` for the default of `triple`.
    fn library_fit(&self, triple: &str, variant: &str) -> Option<u32>;

    fn layout(&self) -> &TypeLayout;

    fn machine(&self) -> &Machine;

    /// Names and bodies of the macros that the target and its extensions predefine.
    fn macros(&self) -> Vec<(String, String)>;

    /// Whether a function attribute is the target's own.
    fn claims_attribute(&self, name: &str) -> bool;

    /// `named` is the number of named parameters of a variadic function, and `result` is `None` for `void`.
    fn classify_call(&self, params: &[AbiType], named: Option<usize>, result: Option<&AbiType>) -> CallPlan;

    /// How a scalar is passed as itself, for calls that the compiler makes up.
    fn scalar_param(&self, ty: Type, signed: bool) -> Param;

    fn variadic_slot(&self, ty: &AbiType) -> VariadicSlot;

    /// `None` if nested functions can only be called directly.
    fn trampoline(&self) -> Option<Trampoline> {
        None
    }

    fn assign_places(&self, signature: &Signature) -> Assignment;

    fn stack_align(&self) -> Align;

    /// Whether a misaligned load or store is both correct and fast.
    fn allows_misaligned(&self) -> bool;

    fn frame_registers(&self) -> FrameRegisters;
}

#[derive(Clone, Copy)]
pub struct FrameRegisters {
    pub stack: Reg,
    pub hard_frame: Reg,
    /// The virtual base of the locals.
    pub frame: Reg,
    /// The virtual base of the incoming arguments.
    pub arguments: Reg,
    pub return_address: Option<Reg>,
}
