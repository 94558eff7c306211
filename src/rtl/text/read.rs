//! Reads functions back. Every one becomes an external symbol of an otherwise empty module.

use crate::diagnostics::{Diagnostic, Message, msg, translatable};
use crate::gimple::{self, AsmData, AsmOperand, Effects, Module, SymbolData, SymbolKind, TlsModel};
use crate::md::sexpr::{self, Node, parse_integer};
use crate::rtl::*;
use crate::support::Name;
use crate::support::cfg::Block;
use crate::support::escape::unescape;
use crate::support::memory::{AddressSpace, Align};
use crate::support::mode::Mode;
use crate::support::named::Named;
use crate::support::source::Location;
use crate::target::Target;
use hashbrown::HashMap;
use indexmap::IndexSet;
use std::sync::Arc;

type Read<T> = Result<T, Box<Diagnostic>>;

pub fn read_unit(text: &str, start: Location, target: &dyn Target) -> Read<(Module, Vec<Function>)> {
    let (mut module, mut functions) = (Module::default(), Vec::new());
    for node in sexpr::parse(text, start)? {
        let form =
            Form::of(&node).filter(|form| form.head == "function").ok_or_else(|| expected(&node, "(function"))?;
        let declaration = SymbolData::new(form.name(0)?, SymbolKind::Function(Default::default()));
        let symbol =
            module.symbols.push(SymbolData { is_defined: true, is_kept: true, location: node.location, ..declaration });
        let (blocks, regs) = (Numbering::within(&node), Numbering::within(&node));
        let mut reader = Reader { target, func: Function::new(symbol), modes: Vec::new(), blocks, regs };
        reader.func.pool.big_endian = target.layout().big_endian;
        reader.function(form)?;
        super::check(&mut reader.func, target)
            .map_err(|fault| Diagnostic::error(node.location, msg!("invalid RTL: {0}", fault)))?;
        functions.push(reader.func);
    }
    Ok((module, functions))
}

fn expected(node: &Node, what: &'static str) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(node.location, msg!("expected {0}", Message::of(what))))
}

/// A list that starts with a word. Its items are read by position, or as properties by name.
#[derive(Clone, Copy)]
struct Form<'a> {
    node: &'a Node,
    head: &'a str,
    items: &'a [Node],
}

impl<'a> Form<'a> {
    fn of(node: &'a Node) -> Option<Self> {
        node.form().map(|(head, items)| Self { node, head, items })
    }

    fn item(self, index: usize) -> Read<&'a Node> {
        self.items.get(index).ok_or_else(|| expected(self.node, translatable!("more operands")))
    }

    fn word<T>(self, index: usize, what: &'static str, parse: impl FnOnce(&str) -> Option<T>) -> Read<T> {
        self.item(index).and_then(|item| item.atom().and_then(parse).ok_or_else(|| expected(item, what)))
    }

    fn number(self, index: usize) -> Read<u32> {
        self.word(index, translatable!("a number"), |text| text.parse().ok())
    }

    fn bytes(self, index: usize) -> Read<Vec<u8>> {
        let item = self.item(index)?;
        let unescaped = item.string().and_then(|text| unescape(text).ok());
        unescaped
            .filter(|(rest, _)| rest.is_empty())
            .map(|(_, bytes)| bytes)
            .ok_or_else(|| expected(item, translatable!("a string")))
    }

    fn name(self, index: usize) -> Read<Name> {
        Ok(String::from_utf8_lossy(&self.bytes(index)?).into())
    }

    fn forms(self) -> impl Iterator<Item = Self> {
        self.items.iter().filter_map(Self::of)
    }

    fn property(self, name: &str) -> Option<Self> {
        self.forms().find(|form| form.head == name)
    }

    fn items_of(self, name: &str) -> &'a [Node] {
        self.property(name).map_or(&[], |form| form.items)
    }

    fn value<T>(self, name: &str, parse: impl FnOnce(&str) -> Option<T>) -> Read<Option<T>> {
        self.property(name).map(|form| form.word(0, translatable!("a valid value"), parse)).transpose()
    }

    fn amount(self, name: &str) -> Read<Option<u32>> {
        self.value(name, |text| text.parse().ok())
    }

    fn align(self) -> Read<Option<Align>> {
        Ok(self.amount("align")?.map(|bytes| Align::of(bytes.into())))
    }

    fn has(self, flag: &str) -> bool {
        self.items.iter().any(|item| item.atom().is_some_and(|atom| atom.eq_ignore_ascii_case(flag)))
    }
}

/// Block and register numbers size tables, so those that are large for the function's size are replaced.
struct Numbering {
    kept: u32,
    others: IndexSet<u32, hashbrown::DefaultHashBuilder>,
}

impl Numbering {
    const ALWAYS_KEPT: u32 = 1024;

    fn within(function: &Node) -> Self {
        fn size(node: &Node) -> u32 {
            1 + node.children().iter().map(size).sum::<u32>()
        }
        Self { kept: Self::ALWAYS_KEPT + size(function), others: IndexSet::default() }
    }

    fn dense(&mut self, number: u32) -> u32 {
        if number < self.kept { number } else { self.kept + self.others.insert_full(number).0 as u32 }
    }
}

struct Reader<'a> {
    target: &'a dyn Target,
    func: Function,
    /// The mode of each pseudo that has been mentioned.
    modes: Vec<Option<Mode>>,
    blocks: Numbering,
    regs: Numbering,
}

impl Reader<'_> {
    fn function(&mut self, form: Form) -> Read<()> {
        self.func.stage = form.value("stage", Stage::from_name)?.unwrap_or(Stage::Pseudos);
        self.func.incoming = self.hard_regs(form.items_of("incoming"))?;
        for part in form.forms() {
            self.part(part)?;
        }
        let blocks = || form.forms().filter(|part| part.head == "block");
        let numbered = |block: Form| block.number(0).map(|number| (number, Block::from_u32(self.blocks.dense(number))));
        let by_number: HashMap<u32, Block> = blocks().map(numbered).collect::<Read<_>>()?;
        let written = |form: Form, index| {
            form.word(index, translatable!("a block's number"), |text| {
                by_number.get(&text.parse::<u32>().ok()?).copied()
            })
        };
        for block in blocks() {
            for edge in block.forms().filter(|part| part.head == "edge") {
                let (source, target) = (written(block, 0)?, written(edge, 0)?);
                let probability = edge.word(1, translatable!("a probability"), |text| {
                    text.parse().ok().filter(|it| (0.0..=1e9).contains(it))
                })?;
                let args = self.pseudos(&edge.items[2..])?;
                if args.len() != self.func[target].phis.len() {
                    return Err(expected(edge.node, translatable!("one pseudo for each phi of the target")));
                }
                self.func.add_edge(source, target, probability, &args);
            }
        }
        if let Some(layout) = form.property("layout") {
            self.func.layout = (0..layout.items.len()).map(|index| written(layout, index)).collect::<Read<_>>()?;
        }
        self.func.remove_unreachable_blocks();
        Ok(())
    }

    fn part(&mut self, form: Form) -> Read<()> {
        match form.head {
            "stage" | "incoming" | "layout" => {}
            "frame" => {
                let amount = |name| form.amount(name).map(|amount| amount.unwrap_or(0).into());
                self.func.frame = Frame {
                    size: amount("size")?,
                    align: form.align()?.unwrap_or_default(),
                    outgoing_bytes: amount("outgoing")?,
                    unnamed_bytes: amount("unnamed")?,
                    has_alloca: form.has("alloca"),
                    needs_frame_pointer: form.has("frame_pointer"),
                    calls_returns_twice: form.has("returns_twice"),
                    scalable_bytes: amount("scalable")?,
                    scalable_scratch: self.hard_regs(form.items_of("scratch"))?.iter().next(),
                    preserved: self.hard_regs(form.items_of("preserved"))?,
                };
            }
            "literal" => {
                let contents = LiteralContents::Constant {
                    mode: form.word(1, translatable!("a mode"), Mode::parse)?,
                    value: self.rtx(form.item(2)?)?,
                };
                self.func.literals.push(Literal { name: form.name(0)?, contents });
            }
            "jump_table" => {
                let entries = (1..form.items.len()).map(|index| form.number(index)).collect::<Read<_>>()?;
                self.func.literals.push(Literal { name: form.name(0)?, contents: LiteralContents::JumpTable(entries) });
            }
            "label" => self.func.labels.push(form.name(0)?),
            "pseudo" => {
                let reg = self.pseudos(std::slice::from_ref(form.item(0)?))?[0];
                let equivalent = form.items_of("equivalent").first().map(|x| self.rtx(x)).transpose()?;
                let extended =
                    |name, signed| form.value(name, |text| Some(Extended { from: Mode::parse(text)?, signed }));
                let extension = extended("sign_extended", true)?.or(extended("zero_extended", false)?);
                let pseudo = self.func.pseudo_mut(reg);
                *pseudo = Pseudo { is_pointer: form.has("pointer"), equivalent, extension, ..*pseudo };
            }
            "block" => self.block(form)?,
            _ => return Err(expected(form.node, translatable!("a part of a function"))),
        }
        Ok(())
    }

    fn block(&mut self, form: Form) -> Read<()> {
        let block = Block::from_u32(self.blocks.dense(form.number(0)?));
        while self.func.cfg.block_count() <= block.as_u32() as usize {
            self.func.add_block();
        }
        for part in form.forms() {
            let kind = match part.head {
                "edge" => continue,
                "label" => {
                    self.func[block].label = Some(part.name(0)?);
                    continue;
                }
                "phis" => {
                    let results = self.pseudos(part.items)?;
                    self.func[block]
                        .phis
                        .extend(results.into_iter().map(|result| Phi { result, args: Default::default() }));
                    continue;
                }
                "insn" => InsnKind::Plain,
                "jump_insn" => InsnKind::Jump,
                "return_insn" => InsnKind::Return(self.list(part.items_of("uses"))?.into()),
                "call_insn" => InsnKind::Call(Box::new(CallInfo {
                    uses: self.list(part.items_of("uses"))?.into(),
                    results: self.list(part.items_of("results"))?.into(),
                    clobbered: self.hard_regs(part.items_of("clobbers"))?,
                    effects: part.value("effects", Effects::from_name)?.unwrap_or(Effects::Any),
                    is_sibling: part.has("sibling"),
                })),
                "asm_insn" => InsnKind::Asm(Arc::new(asm(part)?)),
                _ => return Err(expected(part.node, translatable!("an insn or an edge"))),
            };
            let pattern = self.rtx(part.item(1)?)?;
            self.func.append(block, InsnData::new(kind, pattern, part.node.location.into()));
        }
        Ok(())
    }

    fn hard_regs(&self, names: &[Node]) -> Read<RegSet> {
        let registers = self.target.machine().registers();
        names
            .iter()
            .map(|name| registers.lookup(name.raw()).ok_or_else(|| expected(name, translatable!("a register's name"))))
            .collect()
    }

    fn pseudos(&mut self, nodes: &[Node]) -> Read<Vec<Reg>> {
        let pseudo = |node| {
            let x = self.rtx(node)?;
            self.func
                .pool
                .as_reg(x)
                .filter(|reg| reg.is_pseudo())
                .ok_or_else(|| expected(node, translatable!("a pseudo")))
        };
        nodes.iter().map(pseudo).collect()
    }

    fn list(&mut self, nodes: &[Node]) -> Read<Vec<Rtx>> {
        nodes.iter().map(|node| self.rtx(node)).collect()
    }

    fn rtx(&mut self, node: &Node) -> Read<Rtx> {
        let form = Form::of(node).ok_or_else(|| expected(node, translatable!("an expression")))?;
        let (code, mode) = form.head.split_once(':').unwrap_or((form.head, "VOID"));
        let (code, mode) = Code::from_name(code)
            .zip(Mode::parse(mode))
            .ok_or_else(|| expected(node, translatable!("a code and a mode")))?;
        let operands = match code.arity() {
            Some(arity) => {
                self.list(form.items.get(..arity).ok_or_else(|| expected(node, translatable!("more operands")))?)?
            }
            None => self.list(form.item(0)?.children())?,
        };
        let (machine, pool) = (self.target.machine(), &mut self.func.pool);
        Ok(match code {
            Code::Reg | Code::Subreg if mode.bits() == 0 => return Err(expected(node, translatable!("a mode"))),
            Code::Reg => self.reg(form, mode)?,
            Code::ConstInt => pool.int(form.word(0, translatable!("an integer"), parse_integer)?),
            Code::ConstDouble if !mode.is_float() => return Err(expected(node, translatable!("a float mode"))),
            Code::ConstDouble => {
                pool.float(mode, form.word(0, "bits", |text| u128::from_str_radix(text.strip_prefix("0x")?, 16).ok())?)
            }
            Code::Subreg => {
                let (byte, whole) = (form.number(1)?, pool.mode(operands[0]));
                if byte > whole.bytes().saturating_sub(mode.bytes()) || !byte.is_multiple_of(mode.bytes()) {
                    return Err(expected(form.item(1)?, translatable!("a number in range")));
                }
                pool.subreg(mode, operands[0], byte)
            }
            Code::Mem => pool.mem(mode, operands[0], memory_attributes(form, mode)?),
            Code::SymbolRef => pool.symbol(mode, symbol(form)?),
            Code::CodeLabel | Code::Successor | Code::AsmOutput => pool.numbered(code, mode, &[], form.number(0)?),
            Code::Unspec | Code::UnspecVolatile => {
                let number = form.word(1, translatable!("a number"), |text| {
                    u32::try_from(parse_integer(text).or(machine.integer(text))?).ok()
                })?;
                pool.numbered(code, mode, &operands, number)
            }
            _ => pool.make(code, mode, &operands),
        })
    }

    fn reg(&mut self, form: Form, mode: Mode) -> Read<Rtx> {
        let reg = Reg::numbered(self.regs.dense(form.number(0)?));
        let x = self.func.pool.reg(mode, reg);
        if reg.is_hard() {
            let (machine, all) = (self.target.machine(), self.target.machine().registers().all);
            let exists = all.contains(reg) && (machine.register_span(reg, mode) - all).is_empty();
            return exists.then_some(x).ok_or_else(|| expected(form.node, translatable!("a register of this target")));
        }
        while self.func.reg_count() <= reg.as_u32() as usize {
            self.func.new_pseudo(Mode::VOID);
        }
        self.modes.resize(self.func.reg_count(), None);
        if *self.modes[reg.as_u32() as usize].get_or_insert(mode) != mode {
            return Err(expected(form.node, translatable!("the mode that this pseudo had before")));
        }
        self.func.pseudo_mut(reg).rtx = x;
        Ok(x)
    }
}

fn memory_attributes(form: Form, mode: Mode) -> Read<MemAttrs> {
    let symbol = form.amount("symbol")?.map(|number| MemBase::Symbol(gimple::Symbol::from_bits(number)));
    let slot = form.amount("slot")?.map(|number| MemBase::Slot(gimple::Slot::from_bits(number)));
    Ok(MemAttrs {
        is_volatile: form.has("volatile"),
        is_read_only: form.has("read_only"),
        space: AddressSpace(form.value("space", |text| text.parse().ok())?.unwrap_or(0)),
        base: symbol.or(slot).unwrap_or(if form.has("spill") { MemBase::Spill } else { MemBase::Unknown }),
        ..MemAttrs::aligned(form.align()?.unwrap_or(Align::of(mode.bytes().into())))
    })
}

fn symbol(form: Form) -> Read<SymbolInfo> {
    Ok(SymbolInfo {
        name: form.name(0)?,
        flags: SymbolFlags::all().iter_names().filter(|(name, _)| form.has(name)).map(|(_, flag)| flag).collect(),
        thread_local: form.value("tls", TlsModel::from_name)?,
        align: form.align()?.unwrap_or_default(),
        size: form.value("size", |text| text.parse().ok())?,
    })
}

fn asm(form: Form) -> Read<AsmData> {
    let operands = |name| {
        let operand = |node: &Node| AsmOperand { constraint: node.raw().to_owned(), memory: None, register: None };
        form.items_of(name).iter().map(operand).collect()
    };
    Ok(AsmData {
        template: form.property("template").ok_or_else(|| expected(form.node, "(template"))?.bytes(0)?,
        is_basic: form.has("basic"),
        is_volatile: form.has("volatile"),
        is_inline: false,
        outputs: operands("outputs"),
        inputs: operands("inputs"),
        clobbers: Vec::new(),
        labels: form.amount("labels")?.unwrap_or(0),
    })
}
