//! Gives a function its stack frame: the target lays it out, the virtual frame registers become real ones, and the
//! prologue and epilogues go in.
//!
//! Allocation has already happened, so an offset that no instruction can hold is reached through the layout's scratch
//! register. Having one may cost a save, so the frame is first laid out without, and again only if that fails.

mod eliminate;
mod wrap;

use crate::diagnostics::{Diagnostic, Message, msg};
use crate::pipeline::{FunctionPass, PassContext, PassInfo, Properties, Todo};
use crate::rtl::emit::{Emitted, Emitter};
use crate::rtl::r#final::may_need_far_jumps;
use crate::rtl::framed::FramedBlocks;
use crate::rtl::live::RegEffects;
use crate::rtl::{Code, Function, Insn, InsnData, InsnKind, RegSet, Rtx, Stage};
use crate::support::cfg::{Block, Cfg};
use crate::support::mode::Mode;
use crate::support::origin::Origin;
use crate::target::Target;
use crate::target::frame::{Exit, FrameLayout, FrameNeeds};
use wrap::{State, Wrapping};

pub struct ProAndEpilogue;

impl FunctionPass<Function> for ProAndEpilogue {
    fn info(&self) -> PassInfo {
        PassInfo::new("pro_and_epilogue").requires(Properties::ALLOCATED).provides(Properties::FRAMED)
    }

    fn execute(&self, cx: &mut PassContext, func: &mut Function) -> Todo {
        let location = cx.module.symbols[func.symbol].location;
        let may_wrap = cx.options.flags.shrink_wrap && !may_need_far_jumps(cx.target, func);
        let framed = may_wrap.then(|| shrink_wrap(cx, func)).flatten();
        match lay_out(cx, func) {
            Ok(mut layout) => {
                let mut wrapping = Wrapping::new(func, framed.as_ref().filter(|_| layout.can_be_deferred()));
                if may_wrap && cx.options.flags.shrink_wrap_separate {
                    wrapping.separate_saves(cx, func, &mut *layout);
                }
                cx.record_stack_usage(func.symbol, layout.size(), func.frame.has_alloca);
                func.stage = Stage::Framed;
                func.frame.needs_frame_pointer |= layout.is_scalable();
                func.variables.iter_mut().for_each(|variable| variable.place -= layout.locals_depth());
                if cx.options.debug_level > 0 && cx.target.machine().integer("DWARF2_UNWIND_INFO") == Some(0) {
                    let base = layout.arguments();
                    func.frame_base = cx.target.machine().registers().dwarf(base.reg).map(|it| (it, base.offset));
                }
                insert_frame(cx.target, func, &*layout, &wrapping, location.into());
            }
            Err(message) => cx.report(Diagnostic::error(location, message)),
        }
        Todo::NONE
    }
}

/// The blocks that need the frame, if keeping it to those is worth the further prologues and epilogues.
fn shrink_wrap(cx: &PassContext, func: &Function) -> Option<FramedBlocks> {
    let framed = FramedBlocks::after_allocation(cx.target, func)?;
    ((!cx.options.optimize_size() || framed.count_places(func) <= 2) && cx.allows("shrink_wrap")).then_some(framed)
}

/// Chooses the layout, and eliminates the virtual registers to suit it.
fn lay_out<'a>(cx: &PassContext<'a>, func: &mut Function) -> Result<Box<dyn FrameLayout + 'a>, Message> {
    let (target, frame) = (cx.target, func.frame.clone());
    let registers = target.frame_registers();
    let virtuals: RegSet = [registers.frame, registers.arguments].into_iter().collect();
    let mut needs = FrameNeeds {
        frame: &frame,
        attributes: cx.module.symbols[func.symbol].function().expect("a body belongs to a function"),
        written: RegSet::EMPTY,
        clobbered_by_calls: RegSet::EMPTY,
        scratch: may_need_far_jumps(target, func),
    };
    let mut users = Vec::<(Block, Insn)>::new();
    for block in func.cfg.blocks() {
        for &insn in &func[block].insns {
            let effects = RegEffects::of(target.machine(), func, insn);
            match func[insn].call() {
                Some(call) if call.is_sibling => {}
                Some(_) => needs.clobbered_by_calls |= effects.writes,
                None => needs.written |= effects.writes,
            }
            users.extend(effects.reads.intersects(virtuals).then_some((block, insn)));
        }
    }
    // A global register variable keeps what the function leaves in it.
    let file = target.machine().registers();
    needs.written = needs.written - (file.fixed & file.call_saved);
    loop {
        let layout = target.lay_out_frame(&needs)?;
        if eliminate::run(target, func, &*layout, &users) {
            return Ok(layout);
        }
        if std::mem::replace(&mut needs.scratch, true) {
            return Err(msg!("an 'asm' has operands that lie too far apart in the stack frame"));
        }
    }
}

fn exits(func: &Function) -> Vec<Block> {
    func.cfg.blocks().filter(|&block| func.is_exit(block)).collect()
}

fn insert_frame(
    target: &dyn Target,
    func: &mut Function,
    layout: &dyn FrameLayout,
    wrapping: &Wrapping,
    entry: Origin,
) {
    let borders = wrapping.borders(func);
    for block in exits(func) {
        if layout.must_return() {
            call_and_return(target, func, block);
        }
        let position = func.end_of_body(block);
        let last = func[block].insns[position];
        let (origin, kind) = (func[last].origin, func[last].kind.clone());
        let state = wrapping.state(block);
        let mut emitter = Emitter::new(target, func, origin);
        match kind {
            InsnKind::Return(results) => {
                if state.is_framed {
                    state.change_to(State::default(), &mut emitter, layout, Exit::Return);
                } else {
                    emitter.emit_named("simple_return", &[]);
                }
                keep_until_return(&mut emitter, &results, layout.also_preserved());
                emitter.replace(block, position);
            }
            _ => {
                state.change_to(State::default(), &mut emitter, layout, Exit::Onward);
                emitter.insert(block, position);
            }
        }
    }
    let change = |func: &mut Function, from: State, to, block| {
        let mut emitter = Emitter::new(target, func, entry);
        from.change_to(to, &mut emitter, layout, Exit::Onward);
        emitter.insert(block, 0);
    };
    change(func, State::default(), wrapping.state(Cfg::ENTRY), Cfg::ENTRY);
    for border in borders {
        let block = func.gather_edges(&border.edges);
        change(func, border.from, border.to, block);
    }
}

/// Makes the return at the end of the sequence read the results, and the registers that must not change.
fn keep_until_return(emitter: &mut Emitter, results: &[Rtx], preserved: RegSet) {
    let word = emitter.word_mode();
    if let Some(Emitted::Insn(InsnData { kind: InsnKind::Return(uses), .. })) = emitter.sequence.last_mut() {
        let preserved = preserved.iter().map(|reg| emitter.func.pool.reg(word, reg));
        *uses = results.iter().copied().chain(preserved).collect();
    }
}

/// Turns a sibling call at the end of the block into a call and a return.
fn call_and_return(target: &dyn Target, func: &mut Function, block: Block) {
    let position = func.end_of_body(block);
    let InsnData { kind: InsnKind::Call(mut call), pattern, origin, .. } = func[func[block].insns[position]].clone()
    else {
        return;
    };
    let operands = func.pool.call_in(pattern);
    let mut emitter = Emitter::new(target, func, origin);
    let generated = target
        .machine()
        .named("call")
        .zip(operands)
        .map(|(code, operands)| target.machine().generate(&mut emitter, code, &operands));
    let (Some(true), Some(Emitted::Insn(insn))) = (generated, emitter.sequence.last_mut()) else {
        target.machine().reject_rtl("no pattern makes a call of a sibling call");
    };
    call.is_sibling = false;
    insn.kind = InsnKind::Call(call);
    let pattern = emitter.func.pool.make(Code::Return, Mode::VOID, &[]);
    emitter.emit(InsnKind::Return(Box::new([])), pattern);
    emitter.replace(block, position);
}
