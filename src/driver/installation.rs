//! Finds what is installed for a target: GNU binutils, libgcc, and the C library with its headers.
//!
//! Debian's cross packages are known, as are toolchains unpacked under one prefix whose `bin` is on `PATH`.
//! No program is run to find them, since every compilation needs the header folders.

use std::path::{Path, PathBuf};

use crate::diagnostics::{Message, msg};
use crate::options::DriverOptions;
use crate::target::Target;
use crate::target::toolchain::Toolchain;

const SYSTEM_PREFIX: &str = "/usr";
/// The variant whose libraries are in no subfolder.
pub const DEFAULT_VARIANT: &str = ".";

pub struct Installation<'a> {
    options: &'a DriverOptions,
    target: &'a dyn Target,
    pub toolchain: Toolchain,
    /// The one of the toolchain's triples that is installed.
    pub triple: String,
    /// The folder above the tools' `bin`.
    prefix: PathBuf,
    pub sysroot: Option<PathBuf>,
}

/// The build of the libraries that suits the target's flags best.
pub struct Variant {
    pub folder: String,
    /// It has the right ABI, but uses instructions that the flags leave out.
    pub is_too_wide: bool,
}

impl<'a> Installation<'a> {
    /// `None` for a target that has no GNU toolchain.
    pub fn find(options: &'a DriverOptions, target: &'a dyn Target) -> Option<Self> {
        let toolchain = target.toolchain()?;
        let installed = toolchain.triples.iter().find_map(|triple| {
            let linker = find_on_path(&format!("{triple}-ld"))?.canonicalize().ok()?;
            Some((triple.clone(), linker.parent()?.parent()?.to_owned()))
        });
        let (triple, prefix) = installed.unwrap_or_else(|| (toolchain.usual_triple.clone(), SYSTEM_PREFIX.into()));
        let own_sysroots =
            [prefix.join("sysroot"), prefix.join(&triple).join("sysroot"), prefix.join(&triple).join("libc")];
        let sysroot = options.sysroot.clone().or_else(|| own_sysroots.into_iter().find(|folder| folder.is_dir()));
        Some(Self { options, target, toolchain, triple, prefix, sysroot })
    }

    pub fn is_hosted(&self) -> bool {
        self.toolchain.dynamic_linker.is_some()
    }

    /// The folders that may hold the C library's `include` and `lib`.
    fn library_roots(&self) -> Vec<PathBuf> {
        match &self.sysroot {
            _ if self.options.picolibc => vec![self.prefix.join("lib/picolibc").join(&self.triple)],
            Some(sysroot) => vec![sysroot.join("usr/local"), sysroot.join("usr"), sysroot.clone()],
            None => vec![self.prefix.join(&self.triple), self.prefix.join("lib").join(&self.triple)],
        }
    }

    pub fn header_folders(&self) -> Vec<PathBuf> {
        let include_folders = |root: &PathBuf| [root.join("include").join(&self.triple), root.join("include")];
        let mut folders: Vec<_> =
            self.library_roots().iter().flat_map(include_folders).filter(|folder| folder.is_dir()).collect();
        // On Debian, all architectures share /usr/include. Without the target's own part it is only the host's.
        if self.is_hosted() && self.sysroot.is_none() {
            let [own, shared] = include_folders(&SYSTEM_PREFIX.into());
            folders.extend(own.is_dir().then_some(own));
            folders.extend((!folders.is_empty()).then_some(shared));
        }
        folders
    }

    /// The folder of the newest libgcc.
    pub fn libgcc_folder(&self) -> Option<PathBuf> {
        let version = |folder: &PathBuf| -> Vec<u32> {
            folder
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .split('.')
                .map_while(|part| part.parse().ok())
                .collect()
        };
        let parents = ["lib/gcc-cross", "lib/gcc"].map(|parent| self.prefix.join(parent).join(&self.triple));
        parents
            .iter()
            .flat_map(|parent| subfolders(parent))
            .filter(|folder| folder.join("libgcc.a").exists())
            .max_by_key(version)
    }

    /// The subfolders, such as `ARCH/ABI`, for which libgcc has been built.
    pub fn variants(&self) -> Vec<String> {
        let mut variants = vec![DEFAULT_VARIANT.to_owned()];
        if let Some(root) = self.libgcc_folder() {
            let nested = subfolders(&root).into_iter().flat_map(|folder| [subfolders(&folder), vec![folder]].concat());
            let built = nested.filter(|folder| folder.join("libgcc.a").exists());
            variants.extend(built.filter_map(|folder| Some(folder.strip_prefix(&root).ok()?.to_str()?.to_owned())));
        }
        variants.sort();
        variants
    }

    pub fn variant(&self) -> Option<Variant> {
        let fits = self
            .variants()
            .into_iter()
            .filter_map(|folder| Some((self.target.library_fit(&self.triple, &folder)?, folder)));
        fits.max().map(|(fit, folder)| Variant { folder, is_too_wide: fit == 0 })
    }

    /// Where libraries and start-up files are looked for, in order.
    pub fn library_folders(&self) -> Vec<PathBuf> {
        let mut folders = self.options.tool_prefixes.clone();
        if let Some(Variant { folder: variant, .. }) = self.variant() {
            folders.extend(self.libgcc_folder().map(|folder| folder.join(&variant)));
            for root in self.library_roots() {
                folders.extend((variant != DEFAULT_VARIANT).then(|| root.join(&variant)));
                folders.extend([root.join("lib").join(&self.triple), root.join("lib").join(&variant)]);
            }
            if self.is_hosted() && self.sysroot.is_none() {
                folders.push(Path::new(SYSTEM_PREFIX).join("lib").join(&self.triple));
            }
        }
        // picolibc's linker script serves all variants.
        folders.extend(self.library_roots().iter().filter(|_| self.options.picolibc).map(|root| root.join("lib")));
        folders.iter().filter(|folder| folder.is_dir()).map(|folder| folder.components().collect()).collect()
    }

    pub fn program_folders(&self) -> Vec<PathBuf> {
        self.options.tool_prefixes.iter().cloned().chain([self.prefix.join("bin")]).collect()
    }

    /// The target's `as`, `ld` or the like.
    pub fn program(&self, name: &str) -> Result<PathBuf, Message> {
        let full_name = format!("{}-{name}", self.triple);
        let under_prefix = |prefix: &PathBuf| {
            [prefix.join(&full_name), prefix.join(name), format!("{}{name}", prefix.display()).into()]
        };
        let chosen = self.options.tool_prefixes.iter().flat_map(under_prefix).find(|path| path.is_file());
        chosen.or_else(|| find_on_path(&full_name)).ok_or_else(|| match &*self.toolchain.binutils_package {
            "" => msg!("cannot find '{0}'; put the target's GNU toolchain on PATH, or use -S", full_name),
            package => msg!("cannot find '{0}'; on Debian, install {1}", full_name, package),
        })
    }
}

pub fn find_file(folders: &[PathBuf], name: &str) -> Option<PathBuf> {
    folders.iter().map(|folder| folder.join(name)).find(|path| path.exists())
}

fn find_on_path(name: &str) -> Option<PathBuf> {
    find_file(&std::env::split_paths(&std::env::var_os("PATH")?).collect::<Vec<_>>(), name)
}

fn subfolders(parent: &Path) -> Vec<PathBuf> {
    parent.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).filter(|path| path.is_dir()).collect()
}
