//! Expand: translates a GIMPLE function into RTL, keeping its blocks, its phis and its SSA form.
//!
//! Blocks are visited in reverse postorder, so each value is known before it is used. `rtl::emit` does the arithmetic and
//! knows the standard pattern names; what is decided here needs the whole function in view. A comparison that only
//! decides a branch or a select, and a constant offset that only ends up in addresses, emit nothing where they stand, and
//! become part of their users. Constants and addresses are built at each use, for later passes to share and hoist.
//!
//! Invariant: a `BOOL` that is computed at all is a word that holds 0 or 1.

mod asm;
mod builtins;
mod calls;
mod control;
mod exact;
mod intrinsics;
mod products;
mod slots;
mod statements;
mod switch;
mod usage;
mod values;
mod vectors;

use super::emit::{Emitter, label_name};
use super::{Function, Phi, Rtx};
use crate::diagnostics::{Diagnostic, Message};
use crate::gimple::{self, FunctionFlags, Module, Value};
use crate::options::Options;
use crate::pipeline::PassContext;
use crate::support::cfg::{Block, Cfg};
use crate::support::mode::Mode;
use crate::support::origin::Origin;
use crate::support::side_table;
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use slots::FrameLayout;
use smallvec::SmallVec;
use usage::Usage;
use values::Lowered;

struct Expander<'a> {
    emitter: Emitter<'a>,
    source: &'a gimple::Function,
    module: &'a Module,
    options: &'a Options,
    usage: Usage,
    frame: FrameLayout,
    values: SecondaryMap<Value, Option<Lowered>>,
    /// The first RTL block of each reachable GIMPLE block.
    blocks: SecondaryMap<Block, PackedOption<Block>>,
    /// The GIMPLE block that is being expanded.
    current: Block,
    /// For a pointer that a loop steps, the statement that does so, once that has been expanded.
    steps: SecondaryMap<Value, PackedOption<gimple::Stmt>>,
    /// What `va_start` gives, in a function that uses it.
    unnamed_arguments: Option<Rtx>,
    errors: Vec<Diagnostic>,
}

pub fn expand(cx: &mut PassContext, source: &gimple::Function) -> Function {
    let (module, options, target) = (cx.module, cx.options, cx.target);
    let symbol = &module.symbols[source.symbol];
    let mut func = Function::new(source.symbol);
    func.pool.big_endian = target.layout().big_endian;
    let statements =
        source.cfg.blocks().map(|block| source[block].phis.len() + source[block].stmts.len()).sum::<usize>();
    func.reserve(statements * 3 / 2 + 16, statements * if options.optimize() { 12 } else { 6 } + 64);
    func.ignores_overlays = symbol.ignores_overlays();
    func.inline_sites = source.inline_sites.clone();
    func.labels = source.labels.keys().map(|label| label_name(source.symbol, label)).collect();

    let mut emitter = Emitter::new(target, &mut func, Origin::from(symbol.location));
    emitter.for_size = options.optimize_size() || symbol.has(FunctionFlags::COLD);
    let mut expander = Expander {
        usage: Usage::of(source, module, &emitter),
        emitter,
        source,
        module,
        options,
        frame: FrameLayout::default(),
        values: side_table(source.value_count()),
        blocks: side_table(source.cfg.block_count()),
        current: Cfg::ENTRY,
        steps: SecondaryMap::new(),
        unnamed_arguments: None,
        errors: Vec::new(),
    };
    expander.function();
    expander.errors.into_iter().for_each(|error| cx.report(error));
    func.remove_unreachable_blocks();
    func
}

impl Expander<'_> {
    fn function(&mut self) {
        let order = self.source.cfg.reverse_postorder();
        order.iter().for_each(|&block| self.declare_block(block));
        self.entry();
        self.lay_out_slots();
        for &block in order.iter() {
            self.block(block);
        }
    }

    fn declare_block(&mut self, block: Block) {
        let first = if block == Cfg::ENTRY { block } else { self.emitter.func.add_block() };
        self.blocks[block] = first.into();
        self.emitter.func[first].label = self.source[block].label.map(|label| label_name(self.source.symbol, label));
        for phi in self.merging_phis(block) {
            let result = self.source[phi].result();
            let variable = self.phi_variable(self.mode(result));
            self.define(result, variable);
            for register in self.registers(variable) {
                let result = self.emitter.func.pool.as_reg(register).expect("a variable is made of pseudos");
                self.emitter.func[first].phis.push(Phi { result, args: SmallVec::new() });
            }
        }
    }

    fn block(&mut self, block: Block) {
        self.current = block;
        if self.source.cfg.in_edges(block).len() == 1 {
            for phi in self.source.live_phis(block) {
                let value = self.value(self.source[phi].args[0]);
                self.define(self.source[phi].result(), value);
            }
        }
        for &stmt in &self.source[block].stmts {
            self.emitter.origin = self.source[stmt].origin;
            self.statement(stmt);
        }
        self.emitter.append_to(self.blocks[block].expect("every reachable block is declared"));
    }

    /// The mode in which a value is held.
    fn mode(&self, value: Value) -> Mode {
        let mode = self.source.ty(value).mode;
        match mode {
            Mode::BI => self.emitter.word_mode(),
            _ if mode.is_vector() => self.vector_mode(mode),
            _ => mode,
        }
    }

    fn error(&mut self, message: Message) {
        self.errors.push(Diagnostic::error(self.emitter.origin.location, message));
    }
}
