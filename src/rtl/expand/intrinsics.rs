//! Intrinsics, and the functions of the C library that have patterns.

use super::Expander;
use crate::gimple::{Effects, FunctionFlags, Intrinsic, Stmt, Value};
use crate::rtl::Rtx;
use crate::support::arith::BinaryOp;
use crate::support::mode::Mode;
use crate::support::named::Named;

/// The C library's functions that have standard patterns. For finite arguments, the first kind never sets `errno`.
const MATH_WITHOUT_ERRNO: &[&str] = &[
    "sin",
    "cos",
    "tan",
    "atan",
    "tanh",
    "floor",
    "ceil",
    "trunc",
    "round",
    "rint",
    "nearbyint",
    "fma",
    "fmin",
    "fmax",
];
const MATH_WITH_ERRNO: &[&str] = &[
    "asin", "acos", "atan2", "sinh", "cosh", "exp", "exp2", "exp10", "expm1", "log", "log2", "log10", "log1p", "pow",
    "hypot", "fmod", "sqrt",
];

impl Expander<'_> {
    pub(super) fn intrinsic(&mut self, stmt: Stmt, intrinsic: Intrinsic) {
        let data = &self.source[stmt];
        let (args, pointer) = (&data.args[..], self.emitter.pointer_mode());
        let stack = self.emitter.func.pool.reg(pointer, self.emitter.target.frame_registers().stack);
        let result = match intrinsic {
            Intrinsic::Expect => Some(self.value(args[0])),
            Intrinsic::Splat => unreachable!("it gives a vector"),
            Intrinsic::ObjectSize => Some(self.emitter.int(-1)),
            Intrinsic::IsConstant => Some(self.emitter.int(self.source.constant(args[0]).is_some().into())),
            Intrinsic::VaStart => self.unnamed_arguments.map(|start| self.emitter.copy_to_reg(pointer, start)),
            Intrinsic::Alloca => Some(self.alloca(stack, args[0], args[1])),
            Intrinsic::StackSave => Some(self.emitter.copy_to_reg(pointer, stack)),
            Intrinsic::StackRestore => {
                let saved = self.value(args[0]);
                return self.move_stack(stack, saved);
            }
            // Where the target cannot find a frame, the answer is a null pointer.
            Intrinsic::FrameAddress | Intrinsic::ReturnAddress => {
                let (pattern, inputs) = (self.emitter.machine().named(intrinsic.name()), self.inputs(args));
                pattern.and_then(|code| self.emitter.try_pattern(code, pointer, &inputs))
            }
            Intrinsic::Prefetch => self.try_named("prefetch", args).and(None),
            Intrinsic::Trap => {
                if self.try_named("trap", &[]).is_none() {
                    self.emitter.library_call("abort", Effects::Any, None, &[]);
                }
                return;
            }
        };
        let result = result.unwrap_or_else(|| self.emitter.int(0));
        data.results().for_each(|value| self.define(value, result));
    }

    pub(super) fn try_named(&mut self, name: &str, args: &[Value]) -> Option<()> {
        let (code, inputs) = (self.emitter.machine().named(name)?, self.inputs(args));
        self.emitter.try_effect(code, &[], &inputs)
    }

    fn alloca(&mut self, stack: Rtx, bytes: Value, alignment: Value) -> Rtx {
        let pointer = self.emitter.pointer_mode();
        let granule = i128::from(self.emitter.target.stack_align().bytes());
        let alignment = self.source.signed_constant(alignment).unwrap_or(0).max(granule);
        let (mode, bytes) = (self.mode(bytes), self.value(bytes));
        let bytes = self.emitter.convert(pointer, mode, bytes, false);
        let padded = self.emitter.binary_constant(BinaryOp::Add, pointer, bytes, alignment - 1);
        let rounded = self.emitter.binary_constant(BinaryOp::And, pointer, padded, -granule);
        let lowered = self.emitter.binary(BinaryOp::Sub, pointer, stack, rounded);
        let lowered = self.emitter.copy_to_reg(pointer, lowered);
        self.move_stack(stack, lowered);
        let start = self.emitter.binary_constant(
            BinaryOp::Add,
            pointer,
            lowered,
            self.emitter.func.frame.outgoing_bytes.into(),
        );
        if alignment > granule { self.round_up(start, alignment) } else { start }
    }

    /// An access of the stack must stay on its side of this, or a signal handler could overwrite its data.
    fn move_stack(&mut self, stack: Rtx, to: Rtx) {
        self.emitter.compiler_barrier();
        self.emitter.emit_move(stack, to);
        self.emitter.compiler_barrier();
    }

    pub(super) fn round_up(&mut self, address: Rtx, alignment: i128) -> Rtx {
        let pointer = self.emitter.pointer_mode();
        let padded = self.emitter.binary_constant(BinaryOp::Add, pointer, address, alignment - 1);
        self.emitter.binary_constant(BinaryOp::And, pointer, padded, -alignment)
    }

    /// Does a call such as `sinf (x)` by the pattern of its name, `sinsf2`, if the description has one.
    pub(super) fn math_pattern(&mut self, stmt: Stmt) -> Option<Rtx> {
        let (data, callee) = (&self.source[stmt], &self.module.symbols[self.source.callee(stmt)?]);
        let mode = self
            .mode(data.results().next().filter(|_| data.results().len() == 1 && callee.has(FunctionFlags::STANDARD))?);
        if !mode.is_float() || data.args[1..].iter().any(|&arg| self.mode(arg) != mode) {
            return None;
        }
        let name = if mode == Mode::DF { &callee.name } else { callee.name.strip_suffix(['f', 'l'])? };
        let may_skip_errno = !self.options.flags.math_errno || self.source.effects(self.module, stmt) == Effects::None;
        if !(MATH_WITHOUT_ERRNO.contains(&name) || (may_skip_errno && MATH_WITH_ERRNO.contains(&name))) {
            return None;
        }
        let code =
            self.emitter.find(if name == "trunc" { "btrunc" } else { name }, &[mode], &data.args.len().to_string())?;
        let inputs = self.inputs(&data.args[1..]);
        self.emitter.try_pattern(code, mode, &inputs)
    }
}
