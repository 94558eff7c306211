//! The linker's command line: the user's objects between the start-up files and the default libraries.

use std::ffi::OsString;
use std::path::PathBuf;

use super::installation::{DEFAULT_VARIANT, Installation, find_file};
use crate::diagnostics::{Message, msg};
use crate::options::DriverOptions;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Product {
    Relocatable,
    SharedLibrary,
    StaticExecutable,
    PositionIndependentExecutable,
    FixedExecutable,
}

pub struct Link<'a> {
    options: &'a DriverOptions,
    installation: &'a Installation<'a>,
    product: Product,
    folders: Vec<PathBuf>,
}

impl<'a> Link<'a> {
    pub fn new(options: &'a DriverOptions, installation: &'a Installation<'a>) -> Self {
        let product = if options.relocatable {
            Product::Relocatable
        } else if options.shared {
            Product::SharedLibrary
        } else if options.link_static || !installation.is_hosted() {
            Product::StaticExecutable
        } else if options.pie.unwrap_or(installation.toolchain.default_pie) {
            Product::PositionIndependentExecutable
        } else {
            Product::FixedExecutable
        };
        Self { options, installation, product, folders: installation.library_folders() }
    }

    fn wants_start_files(&self) -> bool {
        !self.options.no_start_files && self.product != Product::Relocatable
    }

    fn wants_libraries(&self) -> bool {
        !self.options.no_default_libraries && self.product != Product::Relocatable
    }

    /// Fails if the libraries that are needed cannot be used, and returns a warning if they are doubtful.
    pub fn check_libraries(&self) -> Result<Option<Message>, Message> {
        let (installation, flags) = (self.installation, &self.installation.toolchain.library_flags);
        match installation.variant() {
            _ if !self.wants_start_files() && !self.wants_libraries() => Ok(None),
            Some(variant) if !variant.is_too_wide => Ok(None),
            Some(_) if installation.is_hosted() => {
                Ok(Some(msg!("the installed libraries use instructions beyond '{0}'", flags)))
            }
            _ => {
                if installation.libgcc_folder().is_none() {
                    // Nothing is installed, so the message should name the packages.
                    self.required_file("libgcc.a")?;
                }
                let default_name = msg!("the default for {0}", installation.triple).to_string();
                let name = |variant| if variant == DEFAULT_VARIANT { default_name.clone() } else { variant };
                let names: Vec<_> = installation.variants().into_iter().map(name).collect();
                Err(msg!("no installed library fits '{0}'; those installed are: {1}", flags, names.join(", ")))
            }
        }
    }

    /// All arguments but the output's name. `inputs` are the objects and the user's linker flags, in order.
    pub fn arguments(&self, inputs: Vec<OsString>) -> Result<Vec<OsString>, Message> {
        let words = |words: Vec<String>| words.into_iter().map(OsString::from);
        let (first_files, last_files) = self.start_files();
        let mut arguments: Vec<_> = words(self.mode_flags()).collect();
        for name in first_files {
            arguments.push(self.required_file(&name)?.into());
        }
        for folder in self.options.library_folders.iter().chain(&self.folders) {
            arguments.extend(["-L".into(), folder.into()]);
        }
        arguments.extend(inputs);
        arguments.extend(words(self.default_libraries()?));
        for name in last_files {
            arguments.push(self.required_file(name)?.into());
        }
        for script in &self.options.linker_scripts {
            arguments.extend(["-T".into(), script.into()]);
        }
        if self.options.picolibc && self.options.linker_scripts.is_empty() && self.product != Product::Relocatable {
            arguments.extend(["-T".into(), self.required_file("picolibc.ld")?.into()]);
        }
        Ok(arguments)
    }

    fn mode_flags(&self) -> Vec<String> {
        let installation = self.installation;
        let mut flags = installation.toolchain.linker_flags.clone();
        flags.extend(installation.sysroot.iter().map(|folder| format!("--sysroot={}", folder.display())));
        let interpreter = installation.toolchain.dynamic_linker.as_deref().unwrap_or_default();
        let for_product: &[&str] = match self.product {
            Product::Relocatable => &["-r"],
            Product::SharedLibrary => &["-shared", "--eh-frame-hdr", "--as-needed"],
            Product::StaticExecutable if self.options.picolibc => &["--gc-sections"],
            Product::StaticExecutable => &["-static"],
            Product::PositionIndependentExecutable => {
                &["-pie", "--eh-frame-hdr", "--as-needed", "-dynamic-linker", interpreter]
            }
            Product::FixedExecutable => &["--eh-frame-hdr", "--as-needed", "-dynamic-linker", interpreter],
        };
        flags.extend(for_product.iter().map(|&flag| flag.to_owned()));
        flags.extend(
            (installation.is_hosted() && self.product != Product::Relocatable).then(|| "--build-id".to_owned()),
        );
        flags
    }

    /// The objects that go first, and those that go last.
    fn start_files(&self) -> (Vec<String>, &'static [&'static str]) {
        let (first, last): (&[&str], &[&str]) = match self.product {
            _ if !self.wants_start_files() => (&[], &[]),
            _ if self.options.picolibc => {
                return (
                    vec![self.options.crt0.as_ref().map_or("crt0.o".to_owned(), |name| format!("crt0-{name}.o"))],
                    &[],
                );
            }
            _ if !self.installation.is_hosted() => (&["crt0.o", "crtbegin.o"], &["crtend.o"]),
            Product::Relocatable => (&[], &[]),
            Product::SharedLibrary => (&["crti.o", "crtbeginS.o"], &["crtendS.o", "crtn.o"]),
            Product::StaticExecutable => (&["crt1.o", "crti.o", "crtbeginT.o"], &["crtend.o", "crtn.o"]),
            Product::PositionIndependentExecutable => (&["Scrt1.o", "crti.o", "crtbeginS.o"], &["crtendS.o", "crtn.o"]),
            Product::FixedExecutable => (&["crt1.o", "crti.o", "crtbegin.o"], &["crtend.o", "crtn.o"]),
        };
        (first.iter().map(|&name| name.to_owned()).collect(), last)
    }

    fn default_libraries(&self) -> Result<Vec<String>, Message> {
        if !self.wants_libraries() {
            return Ok(Vec::new());
        }
        self.required_file("libgcc.a")?;
        let is_installed = |name: &&str| find_file(&self.folders, &format!("lib{name}.a")).is_some();
        let mut names = vec!["gcc"];
        names.extend(self.options.pthread.then_some("pthread"));
        names.extend((!self.options.no_libc).then_some("c"));
        names.extend(match self.product {
            _ if !self.installation.is_hosted() => {
                self.options.os_library.as_deref().or(Some("gloss").filter(is_installed))
            }
            Product::StaticExecutable => Some("gcc_eh").filter(is_installed),
            _ => None,
        });
        let mut flags = vec!["--start-group".to_owned()];
        flags.extend(names.iter().map(|name| format!("-l{name}")));
        flags.push("--end-group".to_owned());
        if self.product != Product::StaticExecutable && find_file(&self.folders, "libgcc_s.so").is_some() {
            flags.extend(["--push-state", "--as-needed", "-lgcc_s", "--pop-state"].map(str::to_owned));
        }
        Ok(flags)
    }

    fn required_file(&self, name: &str) -> Result<PathBuf, Message> {
        let packages = &self.installation.toolchain.library_packages;
        find_file(&self.folders, name).ok_or_else(|| match self.installation.is_hosted() || self.options.picolibc {
            _ if packages.is_empty() => msg!("cannot find '{0}'; name its folder with -B or --sysroot", name),
            true => msg!("cannot find '{0}'; on Debian, install {1}", name, packages),
            false => msg!("cannot find '{0}'; on Debian, install {1} and give --specs=picolibc.specs", name, packages),
        })
    }
}
