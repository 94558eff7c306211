//! The second stage of loading: gives every name of a description its meaning under one set of options.
//!
//! Not here: patterns, which `instantiate` makes once all names are known.

use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use super::Machine;
use super::constraints::ConstraintKind;
use super::description::{Description, Form};
use super::error::{Arguments, Checked, Error, Fault, fault, unknown_name};
use super::formula::Test;
use super::fragment::tree::Type;
use super::fragment::{Compiler, DefinedFunction, Interface, Natives, Symbol, Variable, Word, add_library};
use super::iterators::IteratorKind;
use super::output::Modifier;
use super::pattern::Parts;
use super::predicates::Standard;
use super::reservations;
use super::sexpr::Node;
use super::template::TemplateReader;
use crate::diagnostics::{msg, translatable};
use crate::options::Options;
use crate::support::named::Named;
use crate::support::source::Location;

/// The forms that are read once all names are known.
const LATER_FORMS: [&str; 12] = [
    "define_delay",
    "define_meaning",
    "define_encoding_format",
    "define_spare_encoding",
    "include",
    "define_registers",
    "define_register_class",
    "define_move_cost",
    "define_encoding",
    "define_builtin",
    "define_intrinsic",
    "remove_pattern",
];

/// What a target's Rust code tells its description. Helpers are added with the methods of `Natives`.
#[derive(Default)]
pub struct Configuration {
    /// With all that they imply.
    pub extensions: Vec<String>,
    pub core: Option<String>,
    keeps_disabled: bool,
    enables_overlays: bool,
    explores: bool,
    fixed_registers: Vec<String>,
    variables: Vec<(&'static str, Symbol)>,
    helpers: Natives,
}

impl Configuration {
    pub fn new(options: &Options) -> Self {
        let has_arch = options.machine_flags.iter().any(|flag| flag.starts_with("arch="));
        let inspects = options.inspects_description;
        let mut configuration = Self {
            keeps_disabled: inspects,
            enables_overlays: inspects && !has_arch,
            explores: options.explores_expressions,
            fixed_registers: options.fixed_registers.clone(),
            ..Self::default()
        };
        configuration.variable("optimize", i32::from(options.level.number()));
        configuration.variable("optimize_size", options.optimize_size());
        configuration.variable("flag_trapping_math", options.flags.trapping_math);
        configuration
    }

    pub fn variable<T: Word>(&mut self, name: &'static str, value: T) {
        self.variables.push((name, Symbol::Constant(value.word(), T::TYPE)));
    }
}

impl Deref for Configuration {
    type Target = Natives;

    fn deref(&self) -> &Natives {
        &self.helpers
    }
}

impl DerefMut for Configuration {
    fn deref_mut(&mut self) -> &mut Natives {
        &mut self.helpers
    }
}

impl Machine {
    pub fn new(description: Description, configuration: Configuration) -> Result<Self, Error> {
        let Configuration {
            mut extensions,
            core,
            keeps_disabled,
            enables_overlays,
            explores,
            fixed_registers,
            variables,
            helpers,
        } = configuration;
        let mut wanted =
            Vec::from_iter(description.extensions().iter().filter(|it| it.from_overlay && enables_overlays));
        while let Some(extension) = wanted.pop() {
            if !extensions.contains(&extension.name) {
                extensions.push(extension.name.clone());
                wanted.extend(extension.implies.iter().filter_map(|name| description.extension(name)));
            }
        }
        let mut machine =
            Self { description, enabled_extensions: extensions, keeps_disabled, explores, ..Self::default() };
        machine.fixed_by_flags = fixed_registers;
        machine.predefine(variables, helpers);
        let mut faults = Vec::new();
        let forms = std::mem::take(&mut machine.description.forms);
        let forms = machine.declare_layers(forms, core.as_deref(), &mut faults);
        machine.report(faults)?;
        let prepared = Error::catch(|| machine.select_core(core.as_deref()).and_then(|()| machine.prepare(&forms)))?;
        machine.report(Vec::from_iter(prepared.err()))?;
        machine.description.forms = forms;
        let faults = Error::catch(|| machine.instantiate())?;
        machine.report(faults)?;
        // A user's mistake is reported whether or not this compilation would have met it.
        Error::catch(|| machine.report(machine.overlay_faults()))??;
        Ok(machine)
    }

    /// The macros that the enabled extensions list.
    pub fn macros(&self) -> Vec<(String, String)> {
        let extensions = self.description.extensions().iter().filter(|it| self.enabled_extensions.contains(&it.name));
        let holds = |condition| self.or_raise(self.constant(condition, Type::Bool)) != 0;
        let macros = extensions.flat_map(|extension| &extension.macros).filter(|it| it.2.as_ref().is_none_or(holds));
        macros.map(|(name, value, _)| (name.clone(), value.clone())).collect()
    }

    fn predefine(&mut self, variables: Vec<(&'static str, Symbol)>, helpers: Natives) {
        let mut natives = Natives::default();
        let constants = add_library(&mut natives);
        self.natives = natives.0;
        self.natives.extend(helpers.0);
        self.symbols.reserve(1024);
        self.symbols
            .extend(self.natives.iter().zip(0..).map(|(native, index)| (native.name.into(), Symbol::Native(index))));
        self.symbols.extend(Standard::ALL.iter().map(|it| (it.name().into(), Symbol::Predicate(it.id()))));
        self.symbols.extend(constants.into_iter().chain(variables).map(|(name, symbol)| (name.into(), symbol)));
        for extension in self.description.extensions() {
            let is_enabled = Symbol::Constant(self.enabled_extensions.contains(&extension.name).into(), Type::Bool);
            self.symbols.insert(format!("TARGET_{}", extension.name.to_ascii_uppercase()).into(), is_enabled);
        }
    }

    /// Declares one layer after another, so that an overlay's names replace the built-in ones.
    fn declare_layers(&mut self, forms: Vec<Form>, core: Option<&str>, faults: &mut Vec<Fault>) -> Vec<Form> {
        let (mut forms, mut all) = (forms.into_iter().peekable(), Vec::new());
        while let Some(layer) = forms.peek().map(|form| form.layer) {
            let own = std::iter::from_fn(|| forms.next_if(|form| form.layer == layer)).collect();
            self.declare_all(own, core, &mut all, faults);
        }
        all
    }

    /// Appends `forms` to `all`, with the files of conditional includes in their places.
    fn declare_all(&mut self, forms: Vec<Form>, core: Option<&str>, all: &mut Vec<Form>, faults: &mut Vec<Fault>) {
        faults.extend(forms.iter().filter_map(|form| self.declare(&form.node).err()));
        self.anticipate_core(core);
        for mut form in forms {
            match form.node.form() {
                Some(("include", _)) => match self.conditional_include(&form) {
                    Ok(included) => self.declare_all(included, core, all, faults),
                    Err(fault) => faults.push(fault),
                },
                Some((head, _)) if !Parts::kinds_of(head).is_empty() => {
                    faults.extend(self.abbreviations.expand(&mut form.node).err());
                    all.push(form);
                }
                _ => all.push(form),
            }
        }
    }

    fn conditional_include(&mut self, form: &Form) -> Checked<Vec<Form>> {
        let (mut arguments, mut included) = (Arguments::of(&form.node)?, Vec::new());
        arguments.name(translatable!("a file name"))?;
        if self.constant(arguments.text(translatable!("a condition"))?, Type::Bool)? != 0 {
            self.description.include(form, &mut included)?;
        }
        if let Some(property) =
            arguments.optional_text(translatable!("a property"))?.filter(|it| it.raw() != "emulated")
        {
            return Err(unknown_name(property.location, translatable!("property"), property.raw(), ["emulated"]));
        }
        arguments.finish().map(|()| included)
    }

    fn declare(&mut self, node: &Node) -> Checked<()> {
        let mut form = Arguments::of(node)?;
        match form.head {
            "define_constants" => form
                .vector(translatable!("a vector of constants"))?
                .iter()
                .try_for_each(|it| self.define_constant(it))?,
            "define_c_enum" | "define_enum" => self.define_enum(&mut form)?,
            "define_variable" => self.define_variable(&mut form)?,
            "define_function" => self.define_functions(form.text(translatable!("C functions in braces"))?)?,
            "define_mode_iterator" => self.iterators.define(IteratorKind::Mode, &mut form)?,
            "define_code_iterator" => self.iterators.define(IteratorKind::Code, &mut form)?,
            "define_int_iterator" => self.iterators.define(IteratorKind::Int, &mut form)?,
            "define_table_iterator" => self.iterators.define_table(&mut form)?,
            "define_mode_attr" => self.iterators.define_attribute(IteratorKind::Mode, &mut form)?,
            "define_code_attr" => self.iterators.define_attribute(IteratorKind::Code, &mut form)?,
            "define_int_attr" => self.iterators.define_attribute(IteratorKind::Int, &mut form)?,
            "define_scalable_iterator" => self.iterators.define_scalable(&mut form)?,
            "define_scalable_attr" => self.define_scalable_attribute(&mut form)?,
            "define_abbreviation" => self.abbreviations.define(&mut form)?,
            "define_subst_attr" => self.iterators.define_subst_attribute(&mut form)?,
            "define_subst" => return self.iterators.define_subst(form.name(translatable!("a name"))?, form.location),
            "define_predicate" | "define_special_predicate" => {
                let (name, formula) =
                    (form.name(translatable!("the predicate's name"))?, form.node(translatable!("a test"))?);
                self.define_predicate(
                    name,
                    form.head != "define_predicate",
                    formula,
                    form.optional_text(translatable!("a C block"))?,
                );
            }
            "define_register_constraint"
            | "define_constraint"
            | "define_memory_constraint"
            | "define_special_memory_constraint"
            | "define_relaxed_memory_constraint"
            | "define_address_constraint" => self.define_constraint(&mut form)?,
            "define_attr" | "define_enum_attr" => {
                let (name, list) =
                    (form.name(translatable!("the attribute's name"))?, form.name(translatable!("a list of values"))?);
                let values = match form.head {
                    "define_attr" => {
                        list.split([',', ' ', '\t', '\n', '\\']).filter(|it| !it.is_empty()).map(Box::from).collect()
                    }
                    _ => self
                        .enums
                        .get(list)
                        .ok_or_else(|| unknown_name(form.location, translatable!("enum"), list, self.enums.keys()))?
                        .clone(),
                };
                self.define_attribute(name, values, form.node(translatable!("a default value"))?);
            }
            "define_operand_modifier" => {
                let (letter, _, body) = (
                    form.name(translatable!("a letter"))?,
                    form.text(translatable!("a summary"))?,
                    form.text(translatable!("a C block"))?.clone(),
                );
                self.modifiers.push(Modifier { letter: letter.chars().next(), body, compiled: OnceLock::new() });
            }
            head if reservations::FORMS.contains(&head) => return Ok(()),
            head if LATER_FORMS.contains(&head) || !Parts::kinds_of(head).is_empty() => return Ok(()),
            head @ ("define_extension" | "define_core") => {
                return Err(fault(
                    form.location,
                    msg!("a file that is included on a condition cannot have '{0}'", head),
                ));
            }
            head => {
                let common = "define_insn define_expand define_split define_insn_and_split define_peephole2 define_address \
                    define_predicate define_constraint define_constants define_c_enum define_attr define_extension \
                    define_mode_iterator define_code_iterator define_int_iterator define_table_iterator \
                    define_mode_attr define_code_attr";
                return Err(unknown_name(
                    form.location.plus(1),
                    translatable!("form"),
                    head,
                    common.split(' ').chain(LATER_FORMS),
                ));
            }
        }
        form.finish()
    }

    fn define_constant(&mut self, entry: &Node) -> Checked<()> {
        let mut entry = Arguments::of(entry)?;
        let reader = TemplateReader {
            machine: self,
            instance: self.iterators.unbound(),
            operands: Vec::new(),
            allows_repeats: true,
        };
        let value = reader.integer(entry.node(translatable!("a value"))?)?;
        self.add_constant(entry.head, value, entry.location).and(entry.finish())
    }

    fn add_constant(&mut self, name: &str, value: i64, location: Location) -> Checked<()> {
        let of = if i32::try_from(value).is_ok() { Type::INT } else { Type::LONG };
        match self.symbols.insert(name.into(), Symbol::Constant(value, of)) {
            Some(Symbol::Constant(earlier, _)) if earlier != value => {
                Err(fault(location, msg!("'{0}' is already {1}", name, earlier)))
            }
            _ => Ok(()),
        }
    }

    fn define_enum(&mut self, form: &mut Arguments) -> Checked<()> {
        let name = form.name(translatable!("the enum's name"))?;
        for node in form.vector(translatable!("a vector of names"))? {
            let members = self.enums.entry(name.into()).or_default();
            let (member, value) = (node.raw(), members.len() as i64);
            members.push(member.into());
            match form.head {
                "define_enum" => {
                    self.add_constant(&format!("{name}_{member}").to_ascii_uppercase(), value, node.location)?
                }
                _ => self.add_constant(member, value, node.location)?,
            }
        }
        Ok(())
    }

    fn define_variable(&mut self, form: &mut Arguments) -> Checked<()> {
        let (name, of) =
            (form.name(translatable!("the variable's name"))?, self.plain_text(form.text(translatable!("a type"))?)?);
        let of = Compiler::new(self, &of, Interface::pure(&[], Type::Void))?.only_type()?;
        let definition = form.text(translatable!("a value"))?.clone();
        self.symbols.insert(name.into(), Symbol::Variable(self.variables.len() as u32));
        self.variables.push(Variable { of, definition, value: OnceLock::new() });
        Ok(())
    }

    fn define_functions(&mut self, block: &Node) -> Checked<()> {
        let text = self.plain_text(block)?;
        for (prototype, text) in Compiler::new(self, &text, Interface::pure(&[], Type::Void))?.functions()? {
            self.symbols.insert(prototype.name.as_str().into(), Symbol::Function(self.functions.len() as u32));
            self.functions.push(DefinedFunction { prototype, text, body: OnceLock::new() });
        }
        Ok(())
    }

    fn define_constraint(&mut self, form: &mut Arguments) -> Checked<()> {
        let name = Some(form.name(translatable!("the constraint's name"))?)
            .filter(|name| name.starts_with(char::is_alphabetic));
        let name = name.ok_or_else(|| fault(form.location, msg!("a constraint's name starts with a letter")))?;
        let kind = if form.head == "define_register_constraint" {
            let (class, _) = (form.text(translatable!("a register class"))?, form.text(translatable!("a summary"))?);
            ConstraintKind::Register(
                class.clone(),
                form.optional_text(translatable!("a filter"))?.cloned(),
                OnceLock::new(),
            )
        } else {
            form.text(translatable!("a summary"))?;
            let test = Test::new(form.node(translatable!("a test"))?, None);
            match form.head {
                "define_constraint" => ConstraintKind::Plain(test),
                "define_address_constraint" => ConstraintKind::Address(test),
                "define_special_memory_constraint" => ConstraintKind::SpecialMemory(test),
                _ => ConstraintKind::Memory(test),
            }
        };
        self.constraint_table.definitions.push((name.into(), kind));
        Ok(())
    }

    /// Lets the conditions of includes see the core's variables, as far as those have a value yet.
    fn anticipate_core(&mut self, core: Option<&str>) {
        let core = self.description.cores().iter().find(|it| Some(it.name.as_str()) == core);
        for (name, definition) in core.into_iter().flat_map(|core| &core.variables) {
            let Some(&Symbol::Variable(index)) = self.symbols.get(name.raw()) else { continue };
            let usual = &self.variables[index as usize];
            if usual.definition.location != definition.location {
                let own = Variable { of: usual.of, definition: definition.clone(), value: OnceLock::new() };
                if self.variable_value(&own, 0).is_ok() {
                    self.variables[index as usize] = own;
                }
            }
        }
    }

    fn select_core(&mut self, core: Option<&str>) -> Checked<()> {
        let core = self.description.cores().iter().find(|it| Some(it.name.as_str()) == core);
        for (name, definition) in core.into_iter().flat_map(|core| &core.variables) {
            let Some(&Symbol::Variable(index)) = self.symbols.get(name.raw()) else {
                return Err(unknown_name(name.location, translatable!("variable"), name.raw(), self.symbols.keys()));
            };
            self.variables[index as usize].definition = definition.clone();
        }
        // The conditions of includes were evaluated before every variable had its last definition.
        self.variables.iter_mut().for_each(|variable| variable.value = OnceLock::new());
        Ok(())
    }

    /// Works out what patterns and passes rely on, now that all names are declared.
    fn prepare(&mut self, forms: &[Form]) -> Checked<()> {
        for extension in self.description.extensions().iter().filter(|it| self.enabled_extensions.contains(&it.name)) {
            for (condition, reason) in &extension.requirements {
                if self.constant(condition, Type::Bool)? == 0 {
                    return Err(fault(Location::UNKNOWN, msg!("the extension '{0}' {1}", extension.name, reason)));
                }
            }
        }
        for (index, name) in ["Pmode", "word_mode"].into_iter().enumerate() {
            let missing = || fault(Location::UNKNOWN, msg!("the description does not define '{0}'", name));
            self.pointer_and_word_modes[index] = self.named_value(name)?.ok_or_else(missing)? as u32;
        }
        self.symbols.entry("BITS_PER_WORD".into()).or_insert(Symbol::Constant(
            crate::support::mode::Mode::from_bits(self.pointer_and_word_modes[1]).bits().into(),
            Type::INT,
        ));
        self.define_reservation_attribute(forms)?;
        self.define_delays(forms)?;
        (self.length_attribute, self.cost_attribute) = (self.attribute_id("length"), self.attribute_id("cost"));
        let named = |heads: &[&str]| -> Vec<&Node> {
            forms
                .iter()
                .map(|form| &form.node)
                .filter(|node| node.form().is_some_and(|form| heads.contains(&form.0)))
                .collect()
        };
        self.define_register_file(&named(&["define_registers"]), &named(&["define_register_class", "define_move_cost"]))
    }
}
