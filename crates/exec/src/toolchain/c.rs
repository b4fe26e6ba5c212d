//! C and C++.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use gridcheck_fuzz::builtin::Method;
use gridcheck_fuzz::run::Start;
use rayon::prelude::*;

use super::Builder;
use crate::program::{Launch, Limits, Server, run_tool};

pub(super) const SERVER: &str = include_str!("servers/warm.c");

/// The headers that old compilers brought in with any other.
const HEADERS: &str = "-include cstring -include cstdio -include cstdlib -include climits -include cstdint -include algorithm";

/// Words of the errors that an older standard or those headers can cure.
const CURABLE: [&str; 10] = [
    "ambiguous",
    "not declared",
    "undeclared",
    "redeclared",
    "not a member",
    "not name a type",
    "no member named",
    "C++",
    "c++2",
    "-fpermissive",
];

/// The flags that every build has, and the files to compile. The `copy` of the source is named
/// `gridcheck-source`, and any driver is written beside it.
pub fn c_arguments(
    copy: &Path,
    home: &Path,
    compiler: &[OsString],
    method: Option<Method>,
) -> Result<(Vec<OsString>, Vec<OsString>)> {
    // A neighbour is found in either kind of `#include`, but never in place of a system header.
    let mut flags = words!["-DONLINE_JUDGE", "-iquote", home, "-idirafter", home];
    // Apple's compiler defaults to an old standard.
    if cfg!(target_os = "macos")
        && copy.extension().is_some_and(|it| it == "cpp")
        && !compiler.iter().any(|it| it.as_encoded_bytes().starts_with(b"-std"))
    {
        flags.push("-std=gnu++17".into());
    }
    let Some(Method { class, name }) = method else { return Ok((flags, words![copy])) };
    flags
        .extend(words![format!("-DGRIDCHECK_CLASS={class}"), format!("-DGRIDCHECK_METHOD={name}")]);
    // Static initializers run in the order of linking, so the driver's comes after all others.
    let [bridge, driver] =
        ["gridcheck-bridge.cpp", "gridcheck-driver.cpp"].map(|it| copy.with_file_name(it));
    std::fs::write(&bridge, include_str!("drivers/bridge.cpp"))?;
    std::fs::write(&driver, include_str!("drivers/driver.cpp"))?;
    Ok((flags, words![bridge, driver]))
}

/// A copy of the object in which the program's own names are local. Then its `read` or `getenv`
/// cannot stand in for the library's, in our server or in the library itself. With no binutils it
/// is the object as it is, and a program that does that is sent cold.
pub fn hide_names(object: &Path) -> PathBuf {
    let (hidden, mut command) =
        (object.with_file_name("gridcheck-hidden.o"), Command::new("objcopy"));
    let patterns =
        ["!main", "!_Z*", "!__*", "!DW.ref.*", "*"].map(|it| format!("--localize-symbol={it}"));
    command.arg("--wildcard").args(patterns).arg(object).arg(&hidden);
    if run_tool(command, Limits::GENEROUS).is_ok_and(|it| it.succeeded()) {
        hidden
    } else {
        object.into()
    }
}

/// The flags that add sanitizers to a program which starts so.
pub fn with_sanitizers(launch: &mut Launch) -> Vec<OsString> {
    // Contest code never frees anything, so a leak is no fault.
    launch
        .environment
        .push(("ASAN_OPTIONS", "detect_leaks=0:print_legend=0:handle_abort=1".into()));
    launch.environment.push(("UBSAN_OPTIONS", "print_stacktrace=1".into()));
    launch.overhead = 512 << 20;
    words!["-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
}

impl Builder<'_> {
    pub(super) fn c(&self, extension: &str) -> Result<Launch> {
        let (source, binary) =
            (self.write_own(&format!("source.{extension}"), &self.bytes)?, self.own("program"));
        let mut launch = self.launch(words![&binary], &source);
        let (mut arguments, sources) =
            c_arguments(&source, &self.home, &self.compiler, self.options.method)?;
        arguments.push("-O2".into());
        if self.options.sanitize {
            arguments.extend(with_sanitizers(&mut launch));
        }
        let link = |inputs: &[OsString], output: &Path| {
            self.compile(&[&arguments[..], inputs, &words!["-o", output, "-lm"]].concat(), &[])
        };
        // The first source is the slow one to compile, so both programs are linked from one object.
        let (object, is_warm) =
            (self.own("source.o"), !self.options.cold && !self.options.sanitize);
        let has_object = is_warm
            && self
                .compile(
                    &[&arguments[..], &words!["-c", &sources[0], "-o", &object]].concat(),
                    &[],
                )?
                .is_ok();
        let inputs = |first: &Path| {
            if has_object { [&words![first], &sources[1..]].concat() } else { sources.clone() }
        };
        let (plain, server) = rayon::join(
            || link(&inputs(&object), &binary),
            || {
                let Some(hidden) = has_object.then(|| hide_names(&object)) else {
                    return anyhow::Ok(None);
                };
                let (mut inputs, server) = (inputs(&hidden), self.own("server"));
                inputs.push(self.write_own(&format!("warm.{extension}"), SERVER)?.into());
                // With no libraries to map, a fork takes half the time.
                inputs.extend(cfg!(target_os = "linux").then(|| "-static".into()));
                Ok(link(&inputs, &server)?.ok().map(|_| server))
            },
        );
        let advise = |message| {
            self.with_advice(message, &[arguments.clone(), sources.clone()].concat(), extension)
        };
        self.demand(plain?.map_err(advise), &launch)?;
        launch.servers.extend(server?.map(|server| Server::new(Start::Forked, words![server])));
        launch.why_cold = (is_warm && launch.servers.is_empty())
            .then(|| "it does not link statically with our server".into());
        Ok(launch)
    }

    /// Tries the flags that old and very new sources need, and names the first that work.
    fn with_advice(&self, message: String, arguments: &[OsString], extension: &str) -> String {
        if message.contains("bits/stdc++.h")
            && (message.contains("not found") || message.contains("No such file"))
        {
            return message
                + "\nbits/stdc++.h comes only with GCC. Install that and name it, as in --compiler g++-14, or include the standard headers";
        }
        let old_headers = format!("-std=gnu++98 {}", HEADERS.replace(" -include cstdint", ""));
        // A newer standard's syntax gives errors of any wording, so that is always tried.
        let cures: &[&str] = match CURABLE.iter().any(|sign| message.contains(sign)) {
            _ if extension != "cpp" => &[],
            true => &[
                HEADERS,
                "-std=gnu++20",
                "-std=gnu++2b",
                "-std=gnu++98",
                &old_headers,
                "-std=gnu++14",
                "-fpermissive",
            ],
            false => &["-std=gnu++20", "-std=gnu++2b"],
        };
        let works = |cure: &&&str| {
            let flags =
                Vec::from_iter(cure.split(' ').chain(["-fsyntax-only"]).map(OsString::from));
            self.compile(arguments, &flags).is_ok_and(|compiled| compiled.is_ok())
        };
        match cures.par_iter().find_first(works) {
            Some(cure) => {
                let flags = shell_words::join(self.flags.iter().map(String::as_str)) + " " + cure;
                let option =
                    self.options.prefix.map_or(String::new(), |prefix| format!("{prefix}flags "));
                format!("{message}\nIt compiles with {option}{}", shell_words::quote(flags.trim()))
            }
            None => message,
        }
    }
}
