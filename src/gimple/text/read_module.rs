//! Reads the declarations of a module. A symbol that is used and never declared is an external one.

use super::reader::{Outcome, Reader};
use crate::diagnostics::{msg, translatable};
use crate::gimple::*;
use crate::support::Name;
use crate::support::memory::AddressSpace;
use crate::support::named::Named;
use crate::target::Targets;
use cranelift_entity::EntityRef;
use hashbrown::HashMap;

/// Labels are numbered below this in each function.
pub const MOST_LABELS: usize = 1 << 20;

/// Reads and verifies a module. An error comes with its offset in the text.
pub fn read(text: &str, targets: Targets) -> Result<Module, (usize, String)> {
    let pointer = Type::pointer(targets.unit.layout().pointer);
    let mut unit = Unit { module: Module::default(), symbols: HashMap::new(), pointer, targets };
    let mut reader = Reader::new(text);
    while !reader.is_done() {
        unit.item(&mut reader).map_err(|fault| (text.len() - fault.remaining, fault.message))?;
    }
    let is_missing = |&(symbol, data): &(Symbol, &SymbolData)| {
        data.is_defined && data.function().is_some() && data.alias_of.is_none() && unit.module.bodies[symbol].is_none()
    };
    match unit.module.symbols.iter().find(is_missing) {
        Some((_, data)) => Err((text.len(), msg!("the defined function '{0}' has no body", data.name).to_string())),
        None => Ok(unit.module),
    }
}

pub struct Unit<'a> {
    pub module: Module,
    pub pointer: Type,
    pub targets: Targets<'a>,
    symbols: HashMap<Name, Symbol>,
}

impl Unit<'_> {
    fn item(&mut self, reader: &mut Reader) -> Outcome<()> {
        let types = &mut self.module.alias_types;
        let known_types = types.members.len();
        let known_type = |reader: &mut Reader| reader.numbered("type", known_types).map(AliasType::new);
        if reader.accept("source") {
            self.module.file_name = reader.string()?;
        } else if reader.accept("executable_stack") {
            self.module.needs_executable_stack = true;
        } else if reader.accept("asm") {
            self.module.top_level_asm.push(reader.bytes()?);
        } else if reader.accept("type") {
            reader.expect(&types.members.next_key().to_string())?;
            reader.expect("{")?;
            let member = |reader: &mut Reader| Ok((reader.number()?, reader.expect(":").and(known_type(reader))?));
            types.members.push(reader.list("}", member)?);
        } else if reader.accept("tag") {
            reader.expect(&types.paths.next_key().to_string())?;
            let leaf = reader.expect("=").and(known_type(reader))?;
            let offset = reader.expect("at").and(reader.number())?;
            types.paths.push(AccessPath { leaf, offset, base: reader.expect("in").and(known_type(reader))? });
        } else if reader.accept("variable") {
            let symbol = self.heading(reader)?;
            self.module.symbols[symbol].kind = SymbolKind::Variable(self.variable(reader)?);
        } else if reader.accept("function") {
            let symbol = self.heading(reader)?;
            let start = *reader;
            self.module.symbols[symbol].kind = SymbolKind::Function(function_attributes(reader)?);
            let attribute = self.module.symbols[symbol].target_attribute();
            self.targets.for_attribute(attribute).map_err(|message| start.fault(message))?;
            if reader.is_at("(") {
                self.module.symbols[symbol].is_defined = true;
                self.module.bodies[symbol] = Some(Box::new(super::read_body::read(self, reader, symbol)?));
                return Ok(());
            }
        } else {
            return Err(reader.fault(msg!("expected a declaration")));
        }
        reader.expect(";")
    }

    pub fn symbol(&mut self, reader: &mut Reader) -> Outcome<Symbol> {
        reader.expect("@")?;
        let name: Name = if reader.is_at("\"") { reader.string()?.into() } else { reader.word()?.into() };
        Ok(*self.symbols.entry(name).or_insert_with_key(|name| {
            self.module.symbols.push(SymbolData::new(name.clone(), SymbolKind::Variable(Variable::default())))
        }))
    }

    fn heading(&mut self, reader: &mut Reader) -> Outcome<Symbol> {
        let symbol = self.symbol(reader)?;
        let old = self.module.symbols[symbol].clone();
        if self.module.bodies[symbol].is_some() {
            return Err(reader.fault(msg!("'{0}' already has a body", old.name)));
        }
        self.module.symbols[symbol] = SymbolData {
            linkage: optional_named(reader).unwrap_or(Linkage::External),
            visibility: (reader
                .setting("visibility", |reader| reader.require(translatable!("a visibility"), optional_named))?)
            .unwrap_or(Visibility::Default),
            is_defined: reader.accept("defined"),
            is_kept: reader.accept("kept"),
            is_retained: reader.accept("retained"),
            alias_of: reader.setting("alias", |reader| self.symbol(reader))?,
            section: reader.setting("section", Reader::string)?.map(Name::from),
            align: reader.setting("align", Reader::align)?.unwrap_or_default(),
            ..old
        };
        Ok(symbol)
    }

    fn variable(&mut self, reader: &mut Reader) -> Outcome<Variable> {
        let model = |reader: &mut Reader| {
            reader.require(translatable!("a model"), |it| TlsModel::from_name(&it.string().ok()?))
        };
        let mut variable = Variable {
            size: reader.setting("size", Reader::number)?,
            is_read_only: reader.accept("read_only"),
            is_mergeable: reader.accept("mergeable"),
            is_unaddressed: reader.accept("unaddressed"),
            thread_local: reader.setting("thread_local", model)?,
            space: AddressSpace(reader.setting("space", Reader::number)?.unwrap_or(0)),
            ..Variable::default()
        };
        if reader.accept("=") {
            reader.expect("{")?;
            let mut end = 0;
            variable.initializer = reader.list("}", |reader| {
                let start = *reader;
                let offset: u64 = reader.number()?;
                reader.expect(":")?;
                let datum = self.datum(reader)?;
                let previous_end = std::mem::replace(&mut end, offset.saturating_add(datum.size(self.pointer)));
                let fits = previous_end <= offset && Some(end) <= variable.size;
                if fits {
                    Ok((offset, datum))
                } else {
                    Err(start.fault(msg!("this piece overlaps another or the end")))
                }
            })?;
        }
        Ok(variable)
    }

    fn datum(&mut self, reader: &mut Reader) -> Outcome<Datum> {
        let label = |reader: &mut Reader| reader.numbered("label", MOST_LABELS).map(Label::new);
        Ok(if reader.is_at("@") {
            Datum::Address { symbol: self.symbol(reader)?, offset: reader.displacement()? }
        } else if reader.accept("&&") {
            Datum::Label {
                label: label(reader)?,
                offset: reader.displacement()?,
                function: reader.expect("in").and(self.symbol(reader))?,
                bytes: reader.expect("size").and(reader.require(translatable!("a number in range"), |reader| {
                    reader.number().ok().filter(|bytes| matches!(bytes, 1 | 2 | 4 | 8))
                }))?,
                base: reader.setting("from", label)?,
            }
        } else {
            Datum::Bytes(reader.bytes()?)
        })
    }
}

fn optional_named<T: Named>(reader: &mut Reader) -> Option<T> {
    T::ALL.iter().copied().find(|item| reader.accept(item.name()))
}

fn function_attributes(reader: &mut Reader) -> Outcome<FunctionAttributes> {
    let mut flags = FunctionFlags::empty();
    while let Some((_, flag)) = FunctionFlags::all().iter_names().find(|flag| reader.accept(&flag.0.to_lowercase())) {
        flags |= flag;
    }
    let mut attributes = FunctionAttributes {
        flags,
        effects: optional_named(reader).unwrap_or(Effects::Any),
        constructor: reader.setting("constructor", Reader::number)?,
        destructor: reader.setting("destructor", Reader::number)?,
        call_error: reader.setting("error", Reader::string)?,
        call_warning: reader.setting("warning", Reader::string)?,
        ..FunctionAttributes::default()
    };
    while reader.accept("target") {
        attributes.target.push((reader.string()?, reader.setting("=", Reader::string)?));
    }
    Ok(attributes)
}
