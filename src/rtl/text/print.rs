//! Prints functions and expressions.

use crate::md::Machine;
use crate::rtl::{
    Code, Function, Insn, InsnKind, LiteralContents, MemAttrs, MemBase, Pool, Reg, RegSet, Rtx, SymbolInfo,
};
use crate::support::cfg::Block;
use crate::support::escape::quoted;
use crate::support::mode::Mode;
use std::fmt::{self, Display, Formatter, Write, from_fn};

pub fn print_function(machine: &Machine, name: &str, func: &Function) -> String {
    from_fn(|f| Printer { machine, func }.function(f, name)).to_string()
}

pub fn expression<'a>(machine: &'a Machine, pool: &'a Pool, x: Rtx) -> impl Display + 'a {
    from_fn(move |f| write_expression(f, machine, pool, x))
}

fn write_expression(f: &mut Formatter, machine: &Machine, pool: &Pool, x: Rtx) -> fmt::Result {
    let (code, mode) = (pool.code(x), pool.mode(x));
    write!(f, "({code}")?;
    if mode != Mode::VOID {
        write!(f, ":{mode}")?;
    }
    let operands = spaced(pool.operands(x).iter().map(|&operand| expression(machine, pool, operand)));
    match code.arity() {
        Some(_) => f.write_str(&operands)?,
        None => write!(f, " [{}]", operands.trim_start())?,
    }
    match code {
        Code::Unspec | Code::UnspecVolatile if let Some(name) = machine.unspec_name(code, pool.number(x)) => {
            write!(f, " {name}")
        }
        Code::Unspec | Code::UnspecVolatile | Code::CodeLabel | Code::Successor | Code::AsmOutput => {
            write!(f, " {}", pool.number(x))
        }
        _ if let Some(value) = pool.as_int(x) => write!(f, " {value}"),
        _ if let Some(bits) = pool.as_float(x) => write!(f, " {bits:#x}"),
        _ if let Some(reg) = pool.as_reg(x) => {
            write!(f, " {}{}", reg.as_u32(), spaced(reg.is_hard().then(|| machine.registers().name(reg))))
        }
        _ if let Some((_, byte)) = pool.as_subreg(x) => write!(f, " {byte}"),
        _ if let Some((_, attrs)) = pool.as_mem(x) => write_attributes(f, attrs),
        _ if let Some(symbol) = pool.as_symbol(x) => write_symbol(f, symbol),
        _ => Ok(()),
    }?;
    f.write_char(')')
}

fn write_attributes(f: &mut Formatter, attrs: MemAttrs) -> fmt::Result {
    write!(
        f,
        " (align {}){}",
        attrs.align.bytes(),
        flags([(attrs.is_volatile, "volatile"), (attrs.is_read_only, "read_only")])
    )?;
    if attrs.space.0 != 0 {
        write!(f, " (space {})", attrs.space.0)?;
    }
    match attrs.base {
        MemBase::Unknown => Ok(()),
        MemBase::Symbol(symbol) => write!(f, " (symbol {})", symbol.as_u32()),
        MemBase::Slot(slot) => write!(f, " (slot {})", slot.as_u32()),
        MemBase::Spill => f.write_str(" spill"),
    }
}

fn write_symbol(f: &mut Formatter, symbol: &SymbolInfo) -> fmt::Result {
    let names = symbol.flags.iter_names().map(|(name, _)| name.to_lowercase());
    write!(f, " {} (align {}){}", quoted(symbol.name.as_bytes()), symbol.align.bytes(), spaced(names))?;
    write!(f, "{}", spaced(symbol.size.map(|size| format!("(size {size})"))))?;
    write!(f, "{}", spaced(symbol.thread_local.map(|model| format!("(tls {model})"))))
}

/// Each item, after a space.
fn spaced<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| format!(" {item}")).collect()
}

fn flags<const N: usize>(flags: [(bool, &str); N]) -> String {
    spaced(flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1))
}

struct Printer<'a> {
    machine: &'a Machine,
    func: &'a Function,
}

impl Printer<'_> {
    fn rtx(&self, x: Rtx) -> impl Display + '_ {
        expression(self.machine, &self.func.pool, x)
    }

    fn list(&self, xs: &[Rtx]) -> String {
        spaced(xs.iter().map(|&x| self.rtx(x)))
    }

    fn pseudos(&self, regs: impl IntoIterator<Item = Reg>) -> String {
        spaced(regs.into_iter().map(|reg| self.rtx(self.func.pseudo(reg).rtx)))
    }

    fn names(&self, set: RegSet) -> String {
        spaced(set.iter().map(|reg| self.machine.registers().name(reg)))
    }

    fn function(&self, f: &mut Formatter, name: &str) -> fmt::Result {
        let (func, frame) = (self.func, &self.func.frame);
        writeln!(
            f,
            "(function {} (stage {}) (incoming{})",
            quoted(name.as_bytes()),
            func.stage,
            self.names(func.incoming)
        )?;
        write!(
            f,
            "  (frame (size {}) (align {}) (outgoing {})",
            frame.size,
            frame.align.bytes(),
            frame.outgoing_bytes
        )?;
        if frame.scalable_scratch.is_some() || frame.scalable_bytes > 0 || !frame.preserved.is_empty() {
            let (scratch, preserved) =
                (self.names(frame.scalable_scratch.into_iter().collect()), self.names(frame.preserved));
            write!(f, " (scalable {}) (scratch{scratch}) (preserved{preserved})", frame.scalable_bytes)?;
        }
        let facts = [
            (frame.has_alloca, "alloca"),
            (frame.needs_frame_pointer, "frame_pointer"),
            (frame.calls_returns_twice, "returns_twice"),
        ];
        writeln!(f, " (unnamed {}){})", frame.unnamed_bytes, flags(facts))?;
        if !func.layout.is_empty() {
            writeln!(f, "  (layout{})", spaced(func.layout.iter().map(|block| block.as_u32())))?;
        }
        for literal in &func.literals {
            let name = quoted(literal.name.as_bytes());
            match &literal.contents {
                LiteralContents::Constant { mode, value } => {
                    writeln!(f, "  (literal {name} {mode} {})", self.rtx(*value))?
                }
                LiteralContents::JumpTable(entries) => writeln!(f, "  (jump_table {name}{})", spaced(entries))?,
            }
        }
        func.labels.iter().try_for_each(|label| writeln!(f, "  (label {})", quoted(label.as_bytes())))?;
        if func.stage == crate::rtl::Stage::Pseudos {
            (Reg::FIRST_PSEUDO..func.reg_count() as u32)
                .try_for_each(|number| self.pseudo(f, Reg::numbered(number)))?;
        }
        let unplaced = func.cfg.blocks().filter(|_| func.layout.is_empty());
        func.layout.iter().copied().chain(unplaced).try_for_each(|block| self.block(f, block))?;
        writeln!(f, ")\n")
    }

    fn pseudo(&self, f: &mut Formatter, reg: Reg) -> fmt::Result {
        let pseudo = self.func.pseudo(reg);
        let extension =
            pseudo.extension.map(|it| format!("({}_extended {})", if it.signed { "sign" } else { "zero" }, it.from));
        let equivalent = pseudo.equivalent.map(|x| format!("(equivalent {})", self.rtx(x)));
        let facts = flags([(pseudo.is_pointer, "pointer")]) + &spaced(extension.into_iter().chain(equivalent));
        if facts.is_empty() { Ok(()) } else { writeln!(f, "  (pseudo {}{facts})", self.rtx(pseudo.rtx)) }
    }

    fn block(&self, f: &mut Formatter, block: Block) -> fmt::Result {
        let (data, cfg) = (&self.func[block], &self.func.cfg);
        write!(
            f,
            "  (block {}{}",
            block.as_u32(),
            spaced(data.label.iter().map(|label| format!("(label {})", quoted(label.as_bytes()))))
        )?;
        if !data.phis.is_empty() {
            write!(f, " (phis{})", self.pseudos(data.phis.iter().map(|phi| phi.result)))?;
        }
        writeln!(f)?;
        data.insns.iter().try_for_each(|&insn| self.insn(f, insn))?;
        for &edge in cfg.out_edges(block) {
            let args = self.pseudos(self.func.edge_args(edge));
            writeln!(f, "    (edge {} {}{args})", cfg.target(edge).as_u32(), cfg.probability(edge))?;
        }
        writeln!(f, "  )")
    }

    fn insn(&self, f: &mut Formatter, insn: Insn) -> fmt::Result {
        let data = &self.func[insn];
        let (keyword, extras) = match &data.kind {
            InsnKind::Deleted => return Ok(()),
            InsnKind::Plain => ("insn", String::new()),
            InsnKind::Jump => ("jump_insn", String::new()),
            InsnKind::Return(uses) => ("return_insn", format!(" (uses{})", self.list(uses))),
            InsnKind::Call(call) => {
                let (uses, results, sibling) =
                    (self.list(&call.uses), self.list(&call.results), flags([(call.is_sibling, "sibling")]));
                let clobbers = self.names(call.clobbered);
                (
                    "call_insn",
                    format!(
                        " (uses{uses}) (results{results}) (effects {}){sibling}\n      (clobbers{clobbers})",
                        call.effects
                    ),
                )
            }
            InsnKind::Asm(asm) => {
                let [outputs, inputs] = [&asm.outputs, &asm.inputs]
                    .map(|list| spaced(list.iter().map(|it| quoted(it.constraint.as_bytes()))));
                let (template, facts) =
                    (quoted(&asm.template), flags([(asm.is_volatile, "volatile"), (asm.is_basic, "basic")]));
                (
                    "asm_insn",
                    format!(
                        " (template {template}) (outputs{outputs}) (inputs{inputs}) (labels {}){facts}",
                        asm.labels
                    ),
                )
            }
        };
        let name = data.code.map(|code| format!("; {}", self.machine.pattern(code).name));
        writeln!(f, "    ({keyword} {} {}{extras}){}", insn.as_u32(), self.rtx(data.pattern), spaced(name))
    }
}
