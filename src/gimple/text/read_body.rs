//! Reads a function's body. Values and blocks may be used before they are defined, so uses are bound at the end.

use super::read_module::{MOST_LABELS, Unit};
use super::reader::{Outcome, Reader};
use crate::diagnostics::msg;
use crate::gimple::*;
use crate::support::cfg::{Block, Cfg};
use crate::support::float;
use crate::support::memory::{AddressSpace, Align};
use crate::support::named::Named;
use crate::support::origin::Origin;
use cranelift_entity::EntityRef;
use hashbrown::HashMap;
use std::sync::Arc;

/// A name, and where it stands.
type Mention<'t> = (&'t str, Reader<'t>);

enum Operand<'t> {
    Invariant(Value),
    Named(Mention<'t>),
}

struct Pending<'t> {
    stmt: Stmt,
    start: Reader<'t>,
    args: Vec<Operand<'t>>,
    /// A phi's predecessors, or a terminator's successors with their probabilities.
    blocks: Vec<(Mention<'t>, f32)>,
}

struct Body<'u, 'a, 't> {
    unit: &'u mut Unit<'a>,
    func: Function,
    values: HashMap<&'t str, Value>,
    blocks: HashMap<&'t str, Block>,
    slots: HashMap<&'t str, Slot>,
    pending: Vec<Pending<'t>>,
}

pub fn read(unit: &mut Unit, reader: &mut Reader, symbol: Symbol) -> Outcome<Function> {
    let start = *reader;
    let mut names = Vec::new();
    let signature = reader.signature(|reader| {
        names.push(mention(reader)?);
        reader.expect(":")
    })?;
    let func = Function::new(symbol, Arc::new(signature));
    let mut body =
        Body { unit, func, values: HashMap::new(), blocks: HashMap::new(), slots: HashMap::new(), pending: Vec::new() };
    for (name, &param) in names.into_iter().zip(&body.func.params) {
        define(&mut body.values, name, param)?;
    }
    reader.expect("{")?;
    while reader.accept("slot") {
        body.slot(reader)?;
    }
    while !reader.accept("}") {
        body.block(reader)?;
    }
    body.bind()?;
    let target = body.unit.targets.of(&body.unit.module.symbols[symbol]);
    verify::find_fault(&body.func).and_then(|()| super::check::find_fault(&body.func, target)).map_err(
        |(stmt, message)| {
            body.pending
                .iter()
                .find(|pending| Some(pending.stmt) == stmt)
                .map_or(start, |it| it.start)
                .fault(msg!("{0}", message))
        },
    )?;
    Ok(body.func)
}

fn mention<'t>(reader: &mut Reader<'t>) -> Outcome<Mention<'t>> {
    let start = *reader;
    Ok((reader.word()?, start))
}

fn block_name<'t>(reader: &mut Reader<'t>) -> Outcome<Mention<'t>> {
    reader.expect("<")?;
    let name = mention(reader)?;
    reader.expect(">").and(Ok(name))
}

fn define<'t, T>(table: &mut HashMap<&'t str, T>, (name, place): Mention<'t>, item: T) -> Outcome<()> {
    table.insert(name, item).map_or(Ok(()), |_| Err(place.fault(msg!("'{0}' is defined twice", name))))
}

fn look_up<T: Copy>(table: &HashMap<&str, T>, (name, place): Mention) -> Outcome<T> {
    table.get(name).copied().ok_or_else(|| place.fault(msg!("'{0}' is not defined", name)))
}

impl<'t> Body<'_, '_, 't> {
    fn slot(&mut self, reader: &mut Reader<'t>) -> Outcome<()> {
        let name = mention(reader)?;
        let slot = self.func.slots.push(SlotData {
            size: reader.expect("size").and(reader.number())?,
            align: reader.expect("align").and(reader.align())?,
            is_scalable: reader.accept("scalable"),
            name: if reader.is_at("\"") { Some(reader.string()?.into()) } else { None },
        });
        define(&mut self.slots, name, slot).and(reader.expect(";"))
    }

    fn block(&mut self, reader: &mut Reader<'t>) -> Outcome<()> {
        let block = if self.blocks.is_empty() { Cfg::ENTRY } else { self.func.add_block() };
        define(&mut self.blocks, block_name(reader)?, block)?;
        if !reader.is_at(":") {
            self.func[block].label = Some(self.label(reader)?);
        }
        reader.expect(":")?;
        while !reader.is_at("<") && !reader.is_at("}") {
            self.statement(reader, block)?;
        }
        Ok(())
    }

    fn label(&mut self, reader: &mut Reader) -> Outcome<Label> {
        let label = Label::new(reader.numbered("label", MOST_LABELS)?);
        while !self.func.labels.is_valid(label) {
            self.func.labels.push(());
        }
        Ok(label)
    }

    fn statement(&mut self, reader: &mut Reader<'t>, block: Block) -> Outcome<()> {
        let start = *reader;
        let mut ahead = start;
        let mut results = Vec::new();
        if ahead.optional_word().is_some() && ahead.is_at(":") {
            results = reader.list("=", |reader| Ok((mention(reader)?, reader.expect(":").and(reader.ty())?)))?;
        }
        let types: Vec<Type> = results.iter().map(|result| result.1).collect();
        let name = mention(reader)?;
        let (mut args, mut blocks) = (Vec::new(), Vec::new());
        while !["[", "<", ";"].iter().any(|end| reader.is_at(end)) {
            if !args.is_empty() {
                reader.expect(",")?;
            }
            args.push(self.operand(reader, types.first().copied())?);
            if name.0 == "phi" {
                blocks.push((block_name(reader)?, 0.0));
            }
        }
        let op = self.op(reader, name)?;
        while !reader.accept(";") {
            let successor = block_name(reader)?;
            let percent = reader.optional_numeral().filter(|_| reader.accept("%")).and_then(|it| it.parse().ok());
            blocks.push((successor, percent.filter(|it: &f32| (0.0..=1e6).contains(it)).unwrap_or(100.0) / 100.0));
        }
        let stmt = self.func.append(block, op, &[], &types, Origin::default());
        for ((name, _), result) in results.into_iter().zip(self.func[stmt].results()) {
            define(&mut self.values, name, result)?;
        }
        self.pending.push(Pending { stmt, start, args, blocks });
        Ok(())
    }

    fn operand(&mut self, reader: &mut Reader<'t>, implied: Option<Type>) -> Outcome<Operand<'t>> {
        let start = *reader;
        let type_of_constant = |reader: &mut Reader| {
            reader.setting(":", Reader::ty)?.or(implied).ok_or_else(|| start.fault(msg!("this constant needs a type")))
        };
        let pointer = self.unit.pointer;
        let (def, ty) = if reader.is_at("@") {
            (Def::Symbol { symbol: self.unit.symbol(reader)?, offset: reader.displacement()? }, pointer)
        } else if reader.accept("&&") {
            (Def::Label(self.label(reader)?), pointer)
        } else if reader.accept("&") {
            (Def::Slot { slot: look_up(&self.slots, mention(reader)?)?, offset: reader.displacement()? }, pointer)
        } else if reader.accept("undefined") {
            (Def::Undefined, type_of_constant(reader)?)
        } else if let Some(numeral) = reader.optional_numeral() {
            let ty = type_of_constant(reader)?;
            let bits = constant_bits(numeral, ty).ok_or_else(|| start.fault(msg!("expected a constant of {0}", ty)))?;
            return Ok(Operand::Invariant(self.func.new_constant(ty, bits)));
        } else {
            return mention(reader).map(Operand::Named);
        };
        Ok(Operand::Invariant(self.func.invariant(def, ty)))
    }

    /// The operation called `name`, with any details in brackets that come next.
    fn op(&mut self, reader: &mut Reader, (name, place): Mention) -> Outcome<Op> {
        if let Some(op) = super::simple_op(name).or_else(|| dotted_op(name)) {
            return Ok(op);
        }
        if let ["pattern", pattern, effects] = name.split('.').collect::<Vec<_>>()[..]
            && let Some(effects) = Named::from_name(effects)
        {
            return Ok(self.func.pattern(pattern, effects));
        }
        let has_details = reader.accept("[");
        let mut access = || self.access(reader);
        let op = match name {
            "load" => Op::Load(access()?),
            "store" => Op::Store(access()?),
            "fill_memory" => Op::FillMemory(access()?),
            "copy_memory" | "move_memory" => Op::CopyMemory { access: access()?, may_overlap: name == "move_memory" },
            "call" | "tail_call" => {
                let signature = Arc::new(reader.signature(|_| Ok(()))?);
                Op::Call(self.func.calls.push(CallData { signature, is_tail: name == "tail_call" }))
            }
            "asm" => Op::Asm(self.func.asms.push(Arc::new(asm(reader)?))),
            "switch" => return Ok(Op::Switch(self.func.switches.push(reader.list("]", case)?.into()))),
            _ => return Err(place.fault(msg!("'{0}' is not an operation", name))),
        };
        if has_details { reader.expect("]").and(Ok(op)) } else { Ok(op) }
    }

    fn access(&self, reader: &mut Reader) -> Outcome<Access> {
        let tags = self.unit.module.alias_types.paths.len();
        Ok(Access {
            align: reader.setting("align", Reader::align)?.unwrap_or(Align::BYTE),
            is_volatile: reader.accept("volatile"),
            space: AddressSpace(reader.setting("space", Reader::number)?.unwrap_or(0)),
            tag: AliasTag::new(if reader.is_at_numbered("tag") { reader.numbered("tag", tags)? } else { 0 }),
        })
    }

    fn bind(&mut self) -> Outcome<()> {
        for pending in self.pending.iter() {
            let StmtData { op, block, .. } = self.func[pending.stmt];
            for &(successor, probability) in pending.blocks.iter().filter(|_| op != Op::Phi) {
                self.func.cfg.add_edge(block, look_up(&self.blocks, successor)?, probability);
            }
        }
        for pending in &self.pending {
            let args = pending.args.iter().map(|operand| match *operand {
                Operand::Invariant(value) => Ok(value),
                Operand::Named(name) => look_up(&self.values, name),
            });
            let mut args = args.collect::<Outcome<Vec<_>>>()?;
            if self.func[pending.stmt].op == Op::Phi {
                // Edges were added block by block, so sorting by block gives the order of the predecessors.
                let sources = pending.blocks.iter().map(|source| look_up(&self.blocks, source.0));
                let mut pairs: Vec<_> = sources.collect::<Outcome<Vec<_>>>()?.into_iter().zip(args).collect();
                pairs.sort_by_key(|pair| pair.0);
                if !pairs.iter().map(|pair| pair.0).eq(self.func.cfg.predecessors(self.func[pending.stmt].block)) {
                    return Err(pending.start.fault(msg!("a phi needs one argument for each edge into its block")));
                }
                args = pairs.into_iter().map(|pair| pair.1).collect();
            }
            self.func[pending.stmt].args = args.into();
            if let Some(callee) = self.func.callee(pending.stmt).map(|callee| &mut self.unit.module.symbols[callee])
                && !callee.is_defined
                && callee.function().is_none()
            {
                callee.kind = SymbolKind::Function(FunctionAttributes::default());
            }
        }
        Ok(())
    }
}

fn constant_bits(numeral: &str, ty: Type) -> Option<u128> {
    match numeral.strip_prefix("0x") {
        Some(digits) => u128::from_str_radix(digits, 16).ok(),
        None if ty.is_float() => float::parse(ty.mode, numeral).map(|parsed| parsed.value),
        None => numeral.parse::<i128>().ok().map(|number| number as u128),
    }
}

fn dotted_op(name: &str) -> Option<Op> {
    Some(match name.split('.').collect::<Vec<_>>()[..] {
        ["signed_checked", op] => Op::Checked { op: Named::from_name(op)?, signed: true },
        ["unsigned_checked", op] => Op::Checked { op: Named::from_name(op)?, signed: false },
        ["atomic", op, order] => Op::Atomic(Named::from_name(op)?, Named::from_name(order)?),
        ["builtin", number, effects] => {
            Op::TargetBuiltin { builtin: number.parse().ok()?, effects: Named::from_name(effects)? }
        }
        _ => return None,
    })
}

fn case(reader: &mut Reader) -> Outcome<Case> {
    let low = reader.number()?;
    let high = reader.setting("to", Reader::number)?.unwrap_or(low);
    Ok(Case { low, high, successor: reader.expect(":").and(reader.number())? })
}

fn asm(reader: &mut Reader) -> Outcome<AsmData> {
    let mut asm = AsmData {
        template: reader.bytes()?,
        is_basic: reader.accept("basic"),
        is_volatile: reader.accept("volatile"),
        is_inline: reader.accept("inline"),
        ..AsmData::default()
    };
    for (word, operands) in [("output", &mut asm.outputs), ("input", &mut asm.inputs)] {
        while reader.accept(word) {
            operands.push(AsmOperand {
                constraint: reader.string()?,
                memory: reader.setting("memory", Reader::number)?,
                register: reader.setting("register", Reader::string)?,
            });
        }
    }
    while reader.accept("clobber") {
        asm.clobbers.push(reader.string()?);
    }
    asm.labels = reader.setting("labels", Reader::number)?.unwrap_or(0);
    Ok(asm)
}
