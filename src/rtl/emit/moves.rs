//! Moves, and getting any value into a register.

use super::Emitter;
use crate::diagnostics::msg;
use crate::rtl::{Code, Literal, LiteralContents, MemAttrs, Pseudo, Rtx, Stage, SymbolFlags, SymbolInfo};
use crate::support::Name;
use crate::support::arith::Conversion;
use crate::support::memory::Align;
use crate::support::mode::Mode;

/// A move may need a literal, whose address needs a move in turn.
const DEEPEST_MOVE: u32 = 256;

impl Emitter<'_> {
    /// Copies a value through the target's `mov<mode>`. After allocation the operands must already suit an instruction.
    pub fn emit_move(&mut self, destination: Rtx, source: Rtx) {
        let operands = [destination, source].into_iter().map(|x| (Mode::VOID, x));
        self.remembering(None, operands, |this| {
            if this.open_moves == DEEPEST_MOVE {
                let mode = this.func.pool.mode(destination);
                this.machine().reject_rtl(format_args!("a move of mode {mode} needs further moves without end"));
            }
            this.open_moves += 1;
            this.expand_move(destination, source);
            this.open_moves -= 1;
            Some(())
        });
    }

    fn expand_move(&mut self, mut destination: Rtx, mut source: Rtx) {
        let mode = self.func.pool.mode(destination);
        let whole = self.find("mov", &[mode], "").filter(|_| !self.is_group(destination) && !self.is_group(source));
        let Some(code) = whole else {
            return self.move_in_other_mode(mode, destination, source);
        };
        let machine = self.machine();
        if self.func.stage == Stage::Pseudos {
            destination = self.legitimize_mem(destination);
            source = self.general_operand(mode, source);
            if self.func.pool.code(source).is_constant() && !machine.accepts(self.func, code, 1, source) {
                source = self.literal(mode, source);
            }
            if self.func.pool.code(destination) == Code::Mem && self.func.pool.code(source) == Code::Mem {
                source = self.copy_to_reg(mode, source);
            }
        }
        if !machine.generate(self, code, &[destination, source]) {
            machine.blame(code, msg!("a move pattern may not fail"));
        }
    }

    fn move_in_other_mode(&mut self, mode: Mode, destination: Rtx, source: Rtx) {
        if mode.bits() > self.word_mode().bits() {
            return self.move_words(mode, destination, source);
        }
        let integer = Mode::int(mode.bits()).filter(|&it| it != mode);
        let integer = integer.unwrap_or_else(|| self.machine().lacks(msg!("to move a value of mode {0}", mode)));
        let [destination, source] = [destination, source].map(|x| match self.func.pool.as_mem(x) {
            Some((address, attrs)) => self.func.pool.mem(integer, address, attrs),
            None => self.lowpart(integer, mode, x),
        });
        self.emit_move(destination, source);
    }

    /// A `reg`, or a `subreg` of one.
    pub fn is_register(&self, x: Rtx) -> bool {
        let pool = &self.func.pool;
        pool.code(pool.as_subreg(x).map_or(x, |(inner, _)| inner)) == Code::Reg
    }

    /// `x` if it is in a register, and else a new pseudo that holds it.
    pub fn force_reg(&mut self, mode: Mode, x: Rtx) -> Rtx {
        if self.is_register(x) {
            return x;
        }
        let x = self.general_operand(mode, x);
        if self.is_register(x) { x } else { self.copy_to_reg(mode, x) }
    }

    pub fn copy_to_reg(&mut self, mode: Mode, x: Rtx) -> Rtx {
        let (copy, start) = (self.pseudo(mode), self.sequence.len());
        self.emit_move(copy, x);
        let code = self.func.pool.code(x);
        let took_several_insns = self.sequence.len() > start + 1;
        if let Some(pseudo) = self.pseudo_data(copy) {
            pseudo.is_pointer = matches!(code, Code::SymbolRef | Code::Const);
            pseudo.equivalent = (code.is_constant() && took_several_insns).then_some(x);
        }
        copy
    }

    /// A copy of a value that may be set again, as a pseudo or a group of them.
    pub fn copy_to_variable(&mut self, mode: Mode, x: Rtx) -> Rtx {
        let copy = self.variable(mode);
        self.emit_move(copy, x);
        copy
    }

    pub fn pseudo_data(&mut self, x: Rtx) -> Option<&mut Pseudo> {
        let reg = self.func.pool.as_reg(x).filter(|reg| reg.is_pseudo())?;
        Some(self.func.pseudo_mut(reg))
    }

    /// Computes any arithmetic in `x`, leaving something that a move can read.
    fn general_operand(&mut self, mode: Mode, x: Rtx) -> Rtx {
        let pool = &self.func.pool;
        let code = pool.code(x);
        match *pool.operands(x) {
            _ if code == Code::Mem => self.legitimize_mem(x),
            [a] if let Some(op) = code.unary_op() => {
                let a = self.general_operand(mode, a);
                self.unary(op, mode, a)
            }
            [a] if let Some(op @ (Conversion::SignExtend | Conversion::ZeroExtend)) = code.conversion() => {
                let from = pool.mode(a);
                let a = self.general_operand(from, a);
                self.convert(mode, from, a, op == Conversion::SignExtend)
            }
            [a, b] if let Some(op) = code.binary_op() => {
                let count_mode = Some(pool.mode(b)).filter(|&it| it != Mode::VOID).unwrap_or(mode);
                let (a, b) = (self.general_operand(mode, a), self.general_operand(count_mode, b));
                let b = self.convert(mode, count_mode, b, false);
                self.binary(op, mode, a, b)
            }
            _ => x,
        }
    }

    /// Read-only memory that holds a constant.
    pub fn literal(&mut self, mode: Mode, value: Rtx) -> Rtx {
        /// How far back an equal literal is looked for. The linker merges the rest.
        const SEARCHED: usize = 64;
        let contents = LiteralContents::Constant { mode, value };
        let known = self.func.literals.iter().rev().take(SEARCHED).find(|it| it.contents == contents);
        let name = known.map(|it| it.name.clone()).unwrap_or_else(|| self.add_literal(contents));
        let align = Align::of(mode.bytes().into());
        let address = self.local_symbol(name, align, Some(mode.bytes().into()));
        let mem = self.func.pool.mem(mode, address, MemAttrs { is_read_only: true, ..MemAttrs::aligned(align) });
        self.legitimize_mem(mem)
    }

    pub fn add_literal(&mut self, contents: LiteralContents) -> Name {
        let name: Name = format!(".LC{}_{}", self.func.symbol.as_u32(), self.func.literals.len()).into();
        self.func.literals.push(Literal { name: name.clone(), contents });
        name
    }

    /// The address of a literal or a label of this function.
    pub fn local_symbol(&mut self, name: Name, align: Align, size: Option<u64>) -> Rtx {
        let flags = SymbolFlags::BINDS_LOCALLY | SymbolFlags::DEFINED | SymbolFlags::INTERNAL;
        self.func.pool.symbol(self.pointer_mode(), SymbolInfo { name, flags, thread_local: None, align, size })
    }
}
