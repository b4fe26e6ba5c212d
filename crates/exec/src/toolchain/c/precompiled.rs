//! Precompiles `bits/stdc++.h`, the header that includes the whole C++ library. Parsing it takes most of the time of a
//! typical solution's build.
//!
//! GCC finds the precompiled header on the include path, and ignores it if anything before the `#include` could change
//! the header's meaning. Clang has no such check and loads the precompiled header before the source, so with Clang we
//! use one only if no code comes before the `#include`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use regex_lite::Regex;

use super::CFamily;
use super::compiler::Compiler;
use crate::cache::{BuildCache, Key};

const HEADER: &str = "bits/stdc++.h";
const PRECOMPILED: &str = "bits/stdc++.h.gch";

/// The header is precompiled only if this much time is left before the build's deadline. Precompiling takes as long as
/// about three ordinary builds.
const MIN_TIME_TO_PRECOMPILE: Duration = Duration::from_secs(10);

/// A precompiled `bits/stdc++.h` in the build cache.
pub(super) struct PrecompiledHeader {
    folder: PathBuf,
    is_for_clang: bool,
}

impl PrecompiledHeader {
    /// Finds or makes the header for this compiler and its flags. Returns `None` if the source
    /// cannot use one.
    pub fn for_source(compiler: &Compiler) -> Result<Option<Self>> {
        let Some(cache) = compiler.build.cache().filter(|_| can_use_header(compiler)) else {
            return Ok(None);
        };
        let Some(names) = names_of_included_files(compiler, cache)? else { return Ok(None) };

        // The key covers every search folder, since a new file in an earlier folder would replace
        // an included one.
        let mut key = compiler.key().with(&names);
        for folder in search_folders(compiler) {
            key = names.lines().fold(key, |key, name| key.with_stamp(&folder.join(name)));
        }
        let found = cache.find(&key).filter(|folder| folder.join(PRECOMPILED).is_file());
        let folder = found.or_else(|| precompile(compiler, cache, &key));
        Ok(folder.map(|folder| Self { folder, is_for_clang: compiler.is_clang() }))
    }

    /// The flags that make the compiler use the header.
    pub fn compiler_flags(&self) -> Vec<OsString> {
        match self.is_for_clang {
            true => words!["-include-pch", self.folder.join(PRECOMPILED)],
            false => words!["-I", &self.folder],
        }
    }

    /// The flags that make GCC's preprocessor print a reference to the precompiled header in place of the header's
    /// text. Preprocessing is then four times as quick.
    pub fn preprocessor_flags(&self) -> Vec<OsString> {
        if self.is_for_clang { Vec::new() } else { words!["-fpch-preprocess", "-I", &self.folder] }
    }

    /// Whether a compiler's errors may come from the header, and not from the source.
    pub fn may_have_caused(&self, message: &str) -> bool {
        let markers =
            ["PCH", "precompiled", ".gch", "AST file", "internal compiler error", "PLEASE submit"];
        markers.iter().any(|marker| message.contains(marker)) || !self.folder.join(HEADER).is_file()
    }

    /// Deletes the header, so that the next build makes it again.
    pub fn discard(self) {
        let _ = std::fs::remove_dir_all(self.folder);
    }
}

/// Whether the source includes the library's `bits/stdc++.h`, with nothing before it that rules out
/// a precompiled one.
fn can_use_header(compiler: &Compiler) -> bool {
    let build = compiler.build;
    let code = build.source.without_comments();
    let include =
        Regex::new(r#"#\s*include\s*([<"])bits/stdc\+\+\.h[>"]"#).expect("a valid pattern");
    let Some(found) = include.captures(&code) else { return false };
    let prefix = &code[..found.get(0).map_or(0, |whole| whole.start())];
    // `#include "bits/stdc++.h"`, with quotes, finds the user's own copy if there is one beside the source.
    let is_beside_source = &found[1] == "\"" && build.source_folder.join(HEADER).exists();
    // These flags put another file before the source's first line.
    let has_forced_include = ["-include", "-imacros"]
        .iter()
        .any(|flag| compiler.verbose_output.split_whitespace().any(|word| word == *flag));
    let is_prefix_harmless = match compiler.is_clang() {
        true => prefix.trim().is_empty(),
        false => !prefix.contains("pragma GCC"),
    };
    compiler.family == CFamily::Cpp
        && is_prefix_harmless
        && !is_beside_source
        && !has_forced_include
}

/// The folders in which `#include <…>` looks, which the compiler prints under `-v` on lines that start with a space.
fn search_folders<'a>(compiler: &'a Compiler) -> impl Iterator<Item = &'a Path> {
    let lines = compiler.verbose_output.lines().filter_map(|line| line.strip_prefix(' '));
    lines.map(Path::new).filter(|path| path.is_dir())
}

/// Lists the files that the header includes, one to a line, each relative to its search folder.
fn names_of_included_files(compiler: &Compiler, cache: &BuildCache) -> Result<Option<String>> {
    let Some(header) = library_header(compiler) else { return Ok(None) };
    let key = compiler.key().with("the names of the included files").with_stamp(&header);
    if let Some(names) = cache.read(&key) {
        return Ok(String::from_utf8(names).ok());
    }
    let file = compiler.build.write_own("header.cpp", format!("#include <{HEADER}>\n"))?;
    let Some(preprocessed) = compiler.preprocess(&file, &[])? else { return Ok(None) };
    let files = preprocessed.files();
    let names = search_folders(compiler)
        .flat_map(|folder| files.iter().filter_map(move |file| file.strip_prefix(folder).ok()));
    let names =
        String::from_iter(BTreeSet::from_iter(names.map(|name| format!("{}\n", name.display()))));
    cache.write(&key, names.as_bytes());
    Ok(Some(names))
}

/// The path of `bits/stdc++.h`, if it belongs to the compiler's library. A header that the user has written can change
/// in any way between builds, so it is not precompiled. The library's folder is recognized by `bits/c++config.h`.
fn library_header(compiler: &Compiler) -> Option<PathBuf> {
    let folder = search_folders(compiler).find(|folder| folder.join(HEADER).is_file())?;
    folder.join("bits/c++config.h").is_file().then(|| folder.join(HEADER))
}

/// Precompiles the header into a new cache entry, and returns that entry's folder.
fn precompile(compiler: &Compiler, cache: &BuildCache, key: &Key) -> Option<PathBuf> {
    let header = library_header(compiler)
        .filter(|_| compiler.build.deadline.left() >= MIN_TIME_TO_PRECOMPILE)?;
    cache.make_folder(key, |folder| {
        compiler
            .build
            .session
            .notify("precompiling bits/stdc++.h, which makes later builds quicker");
        let arguments = words!["-w", "-x", "c++-header", header, "-o", folder.join(PRECOMPILED)];
        // GCC looks for the header's text beside the precompiled form, if a source includes the header twice. So a stub
        // there forwards to the library's header.
        std::fs::create_dir(folder.join("bits")).is_ok()
            && std::fs::write(
                folder.join(HEADER),
                format!("#pragma GCC system_header\n#include_next <{HEADER}>\n"),
            )
            .is_ok()
            && compiler.run(&arguments).is_ok_and(|compiled| compiled.is_ok())
    })
}
