//! The first stage of loading: reads the files of a target and its overlays into forms.
//!
//! Extensions and cores are known after this stage, so that the target can make sense of `-march` and `-mcpu`.
//! Everything that depends on those options waits for `Machine::new`, conditional includes among it.

use std::io;
use std::path::{Path, PathBuf};

use rust_embed::RustEmbed;

use super::error::{Arguments, Checked, Error, Fault, fault, unknown_name};
use super::sexpr::{self, Node};
use crate::diagnostics::{msg, translatable};
use crate::support::source::{Location, SourceMap, SourceText};

#[derive(RustEmbed)]
#[folder = "machine-descriptions"]
struct BuiltIn;

/// A file counts each time that it is included.
const MOST_FILES: usize = 1_000;

/// Which file a form comes from: 0 for the built-in description, `n` for the `n`th overlay or what it includes.
pub type Layer = usize;

pub(super) struct Form {
    pub node: Node,
    pub layer: Layer,
    /// It is of an overlay, or of a file that was included as `emulated`.
    pub is_emulable: bool,
    /// An index into `Description::files`.
    file: usize,
}

struct File {
    path: PathBuf,
    layer: Layer,
    is_emulable: bool,
    included_by: Option<usize>,
    /// That of the `include` that read it.
    condition: Box<str>,
}

/// A `define_extension`.
#[derive(Clone, Debug, Default)]
pub struct Extension {
    pub name: String,
    pub version: String,
    pub summary: String,
    pub implies: Vec<String>,
    pub conflicts: Vec<String>,
    pub aliases: Vec<String>,
    /// The name that the assembler knows it by, if it knows it.
    pub assembler_name: Option<String>,
    pub from_overlay: bool,
    /// Conditions, each with the error to give if it is false.
    pub(super) requirements: Vec<(Node, String)>,
    /// The name, value and condition of each macro.
    pub(super) macros: Vec<(String, String, Option<Node>)>,
}

/// A `define_core`.
#[derive(Clone, Debug, Default)]
pub struct Core {
    pub name: String,
    pub summary: String,
    /// The default for `-march`.
    pub arch: Option<String>,
    pub(super) variables: Vec<(Node, Node)>,
}

/// The files of one target and its overlays, read but not yet specialized to any options.
#[derive(Default)]
pub struct Description {
    pub(super) sources: SourceMap,
    pub(super) forms: Vec<Form>,
    files: Vec<File>,
    extensions: Vec<Extension>,
    cores: Vec<Core>,
}

impl Description {
    /// Reads `machine-descriptions/<target>/<target>.md`, and then the overlays.
    pub fn read(target: &str, overlays: &[PathBuf]) -> Result<Self, Error> {
        let mut description = Self::default();
        let mut faults = Vec::new();
        let built_in = Path::new(target).join(target).with_extension("md");
        let mut forms = Vec::new();
        for (layer, path) in std::iter::once(&built_in).chain(overlays).enumerate() {
            let file = File {
                path: path.clone(),
                layer,
                is_emulable: layer > 0,
                included_by: None,
                condition: Box::default(),
            };
            faults.extend(description.read_file(file, Location::UNKNOWN, &mut forms).err());
        }
        for form in forms {
            match form.node.form() {
                Some(("define_extension", _)) => faults.extend(description.define_extension(&form).err()),
                Some(("define_core", _)) => faults.extend(description.define_core(&form.node).err()),
                _ => description.forms.push(form),
            }
        }
        if faults.is_empty() { Ok(description) } else { Err(Error::new(faults, &description.sources)) }
    }

    /// In the order of their definitions.
    pub fn extensions(&self) -> &[Extension] {
        &self.extensions
    }

    /// The extension with this name or alias.
    pub fn extension(&self, name: &str) -> Option<&Extension> {
        self.extensions.iter().find(|extension| extension.name == name || extension.aliases.iter().any(|it| it == name))
    }

    pub fn cores(&self) -> &[Core] {
        &self.cores
    }

    /// The overlays and the files that they include.
    pub fn overlay_files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter(|file| file.layer > 0).map(|file| &*file.path)
    }

    /// The condition on which the file of a form was included.
    pub(super) fn include_condition(&self, form: usize) -> &str {
        &self.files[self.forms[form].file].condition
    }

    /// The first form of the first file that the user gave.
    pub(super) fn first_overlay_form(&self) -> Option<&Form> {
        self.forms.iter().find(|form| self.files[form.file].layer > 0)
    }

    /// Adds the forms of a text that is in no file.
    pub(super) fn add_made_up(&mut self, name: &str, text: String, layer: Layer) -> Checked<()> {
        let start = SourceText::new(text.clone().into())
            .and_then(|source| self.sources.add_file(name, source, Location::UNKNOWN));
        let start = start.map_err(|error| fault(Location::UNKNOWN, msg!("cannot read '{0}': {1}", name, error)))?;
        self.forms.extend(sexpr::parse(&text, start)?.into_iter().map(|node| Form {
            node,
            layer,
            is_emulable: true,
            file: 0,
        }));
        Ok(())
    }

    /// Appends the forms of the file that the `include` form names.
    pub(super) fn include(&mut self, include: &Form, forms: &mut Vec<Form>) -> Checked<()> {
        let name = Arguments::of(&include.node)?.name(translatable!("a file name"))?;
        let mut path = self.files[include.file].path.with_file_name(name);
        if include.layer > 0 {
            // Two spellings of one file must compare equal for a cycle to be seen.
            path = path.canonicalize().ok().filter(|_| name.contains("..")).unwrap_or(path);
        }
        let mut including = std::iter::successors(Some(include.file), |&file| self.files[file].included_by);
        if including.any(|file| self.files[file].path == path) {
            return Err(fault(include.node.location, msg!("'{0}' includes itself", name)));
        }
        if self.files.len() >= MOST_FILES {
            return Err(fault(include.node.location, msg!("a description can read {0} files", MOST_FILES)));
        }
        let condition = include.node.children().get(2).map_or(&*self.files[include.file].condition, Node::raw).into();
        let is_emulable = include.is_emulable || include.node.children().len() > 3;
        let file = File { path, layer: include.layer, is_emulable, included_by: Some(include.file), condition };
        self.read_file(file, include.node.location, forms)
    }

    fn read_file(&mut self, file: File, included_at: Location, forms: &mut Vec<Form>) -> Checked<()> {
        let (name, bytes) = if file.layer == 0 {
            let name = file.path.to_string_lossy().replace('\\', "/");
            let bytes = BuiltIn::get(&name).map(|file| file.data.into_owned()).ok_or(io::ErrorKind::NotFound.into());
            (format!("machine-descriptions/{name}"), bytes)
        } else {
            (file.path.display().to_string(), std::fs::read(&file.path))
        };
        let unreadable =
            |error: io::Error| -> Fault { fault(included_at, msg!("cannot read '{0}': {1}", name, error)) };
        let text = bytes.and_then(SourceText::new).map_err(unreadable)?;
        let start = self.sources.add_file(&name, text.clone(), Location::UNKNOWN).map_err(unreadable)?;
        let (layer, is_emulable, index) = (file.layer, file.is_emulable, self.files.len());
        self.files.push(file);
        for node in sexpr::parse(&text.text(), start)? {
            let form = Form { node, layer, is_emulable, file: index };
            match form.node.form() {
                Some(("include", [_])) => self.include(&form, forms)?,
                _ => forms.push(form),
            }
        }
        Ok(())
    }

    fn define_extension(&mut self, form: &Form) -> Checked<()> {
        let mut arguments = Arguments::of(&form.node)?;
        let mut extension = Extension {
            name: arguments.name(translatable!("the extension's name"))?.into(),
            version: arguments.name(translatable!("a version"))?.into(),
            summary: arguments.name(translatable!("a summary"))?.into(),
            from_overlay: form.layer > 0,
            ..Extension::default()
        };
        for property in arguments.optional_vector(translatable!("a vector of properties"))? {
            let mut property = Arguments::of(property)?;
            match property.head {
                "implies" => extension.implies.extend(words(&mut property)?),
                "conflicts" => extension.conflicts.extend(words(&mut property)?),
                "alias" => extension.aliases.extend(words(&mut property)?),
                "assembler" => extension.assembler_name = Some(property.name(translatable!("a name"))?.into()),
                "requires" => {
                    extension.requirements.push((
                        property.text(translatable!("a condition"))?.clone(),
                        property.name(translatable!("an error"))?.into(),
                    ));
                }
                "macro" => {
                    let (name, value) =
                        (property.name(translatable!("the macro's name"))?, property.name(translatable!("its value"))?);
                    extension.macros.push((
                        name.into(),
                        value.into(),
                        property.optional_text(translatable!("a condition"))?.cloned(),
                    ));
                }
                other => {
                    let known = ["implies", "conflicts", "alias", "assembler", "requires", "macro"];
                    return Err(unknown_name(property.location, translatable!("property"), other, known));
                }
            }
            property.finish()?;
        }
        if self.extension(&extension.name).is_some() {
            return Err(fault(form.node.location, msg!("the extension '{0}' is already defined", extension.name)));
        }
        self.extensions.push(extension);
        arguments.finish()
    }

    fn define_core(&mut self, form: &Node) -> Checked<()> {
        let mut arguments = Arguments::of(form)?;
        let (name, summary) = (
            arguments.name(translatable!("the core's name"))?.into(),
            arguments.name(translatable!("a summary"))?.into(),
        );
        let mut core = Core { name, summary, ..Core::default() };
        for property in arguments.optional_vector(translatable!("a vector of properties"))? {
            let mut property = Arguments::of(property)?;
            match property.head {
                "arch" => core.arch = Some(property.name(translatable!("an architecture"))?.into()),
                "variable" => core.variables.push((
                    property.text(translatable!("a name"))?.clone(),
                    property.text(translatable!("a value"))?.clone(),
                )),
                other => {
                    return Err(unknown_name(
                        property.location,
                        translatable!("property"),
                        other,
                        ["arch", "variable"],
                    ));
                }
            }
            property.finish()?;
        }
        self.cores.retain(|earlier| earlier.name != core.name);
        self.cores.push(core);
        arguments.finish()
    }
}

fn words<'a>(property: &mut Arguments<'a>) -> Checked<impl Iterator<Item = String> + use<'a>> {
    Ok(property.name(translatable!("a list of names"))?.split_whitespace().map(String::from))
}
