//! C and C++.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use gridcheck_engine::{Deadline, Method, Start};
use rayon::prelude::*;

use super::{Build, Driver, DriverBuild, DriverPurpose, Syntax, Toolchain};
use crate::launch::{Launch, Server};
use crate::process::{End, Limits, run_tool};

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

/// C and C++ are built in the same way, by different compilers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum CFamily {
    C,
    Cpp,
}

/// The files to compile, and the flags that every build of them has.
struct Units {
    /// Our copy of the user's source.
    copy: PathBuf,
    /// The file that has the user's code: that copy, or a bridge that includes it.
    main: OsString,
    /// Our own files, which follow it.
    others: Vec<OsString>,
    flags: Vec<OsString>,
}

impl Units {
    /// The files to link, with `first` standing for the user's code.
    fn starting_with(&self, first: impl Into<OsString>) -> Vec<OsString> {
        [&[first.into()], &self.others[..]].concat()
    }
}

impl Toolchain for CFamily {
    fn endings(&self) -> &'static [&'static str] {
        match self {
            Self::C => &["c"],
            Self::Cpp => &["cpp", "cc", "cxx", "c++", "C"],
        }
    }

    fn default_compiler(&self) -> &'static str {
        match self {
            Self::C => "cc",
            Self::Cpp => "c++",
        }
    }

    fn can_call_method(&self) -> bool {
        *self == Self::Cpp
    }

    fn has_sanitizers(&self) -> bool {
        true
    }

    fn syntax(&self) -> Option<Syntax> {
        Some(match self {
            Self::C => Syntax::C,
            Self::Cpp => Syntax::Cpp,
        })
    }

    fn build(&self, build: &Build) -> Result<Launch> {
        let mut units = self.write_units(build)?;
        let binary = build.own("program");
        let mut launch = build.launch(words![&binary], &units.copy);
        units.flags.push("-O2".into());
        if build.options.sanitize {
            units.flags.extend(add_sanitizers(&mut launch));
        }
        let compile =
            |arguments: &[OsString]| build.compile(&[&units.flags, arguments].concat(), &[]);
        let link = |inputs: Vec<OsString>, output: &Path| {
            compile(&[inputs, words!["-o", output, "-lm"]].concat())
        };

        // The user's code is the slow part to compile, so the program and its server share one object.
        let object = build.own("source.o");
        let is_warm = !build.options.cold && !build.options.sanitize;
        let has_object = is_warm && compile(&words!["-c", &units.main, "-o", &object])?.is_ok();
        let link_program = || {
            link(
                units.starting_with(if has_object { object.as_os_str() } else { &units.main }),
                &binary,
            )
        };
        let link_server = || {
            let server = build.own("server");
            let mut inputs = units.starting_with(hide_names(build, &object));
            inputs.push(build.write_own(&self.file_name("warm"), SERVER)?.into());
            // With no libraries to map, a fork takes half the time.
            inputs.extend(cfg!(target_os = "linux").then(|| "-static".into()));
            anyhow::Ok(link(inputs, &server)?.ok().map(|_| server))
        };
        let (linked, server) =
            rayon::join(link_program, || if has_object { link_server() } else { Ok(None) });

        let arguments = [units.flags.clone(), units.starting_with(&units.main)].concat();
        build.require(
            linked?.map_err(|message| self.with_advice(build, message, &arguments)),
            &launch,
        )?;
        launch.servers.extend(server?.map(|server| Server::new(Start::Forked, words![server])));
        launch.why_cold = (is_warm && launch.servers.is_empty())
            .then(|| "it does not link statically with our server".into());
        Ok(launch)
    }

    fn build_with_driver(
        &self,
        build: &Build,
        driver: Driver,
        deadline: Deadline,
    ) -> Result<DriverBuild> {
        let mut units = self.write_units(build)?;
        let driver_file = build.write_own(&self.file_name("locate"), driver.code)?;
        let binary = build.own("program");
        let mut launch = Launch::new(words![&binary]);
        units.flags.extend(match driver.purpose {
            DriverPurpose::RunEdits => words!["-O0", "-w"],
            DriverPurpose::Profile => words!["-O2", "-g", "-no-pie", "-w"],
        });
        if build.options.sanitize && driver.purpose == DriverPurpose::RunEdits {
            units.flags.extend(add_sanitizers(&mut launch));
            // Naming the frames of a report takes longer than a run may.
            launch.environment.iter_mut().for_each(|(_, options)| options.push(":symbolize=0"));
        }
        let compile = |arguments: Vec<OsString>| {
            // We keep only the end of standard error, and every error is wanted here.
            let to_stdout = words!["sh", "-c", r#"exec "$@" 2>&1"#, "sh"];
            let compiler = build.compiler_words(&[units.flags.clone(), arguments].concat(), &[]);
            let limits = Limits { time: deadline.left(), ..Limits::GENEROUS };
            run_tool(build.session, build.tool(&[to_stdout, compiler].concat()), limits)
        };

        let object = build.own("source.o");
        let mut finished = compile(words!["-c", &units.main, "-o", &object])?;
        if finished.succeeded() {
            let inputs = units.starting_with(hide_names(build, &object));
            finished = compile([inputs, words![driver_file, "-o", binary, "-lm"]].concat())?;
        }
        ensure!(finished.end != End::OutOfTime, "the build took more time than there was");

        let source_name = format!("gridcheck-{}", self.file_name("source"));
        if finished.succeeded() {
            return Ok(DriverBuild::Built { launch, source_name });
        }
        let place = format!("{source_name}:");
        let mentions = finished.stdout.split(&place).skip(1);
        Ok(DriverBuild::Errors(
            mentions.filter_map(|rest| rest.split(':').next()?.parse().ok()).collect(),
        ))
    }
}

impl CFamily {
    /// A file name that the compiler takes for a source of this language.
    fn file_name(self, stem: &str) -> String {
        format!("{stem}.{}", self.endings()[0])
    }

    /// Copies the source to the build's folder, with a `main` beside it if it is a judge's class.
    fn write_units(self, build: &Build) -> Result<Units> {
        let copy = build.write_own(&self.file_name("source"), &build.source.bytes)?;
        // A neighbour is found in either kind of `#include`, but never in place of a system header.
        let mut flags = words!["-DONLINE_JUDGE", "-iquote", &build.home, "-idirafter", &build.home];
        // Apple's compiler defaults to an old standard.
        let names_standard =
            build.compiler.iter().any(|word| word.as_encoded_bytes().starts_with(b"-std"));
        if cfg!(target_os = "macos") && self == Self::Cpp && !names_standard {
            flags.push("-std=gnu++17".into());
        }
        let Some(Method { class, name }) = build.method else {
            return Ok(Units { main: copy.clone().into(), copy, others: Vec::new(), flags });
        };
        flags.extend(words![
            format!("-DGRIDCHECK_CLASS={class}"),
            format!("-DGRIDCHECK_METHOD={name}")
        ]);
        // Static initializers run in the order of linking, so the driver's comes after all others.
        let bridge = build.write_own("bridge.cpp", include_str!("drivers/bridge.cpp"))?;
        let driver = build.write_own("driver.cpp", include_str!("drivers/driver.cpp"))?;
        Ok(Units { copy, main: bridge.into(), others: words![driver], flags })
    }

    /// Tries the flags that old and very new sources need, and names the first that work.
    fn with_advice(self, build: &Build, message: String, arguments: &[OsString]) -> String {
        if message.contains("bits/stdc++.h")
            && (message.contains("not found") || message.contains("No such file"))
        {
            return message
                + "\nbits/stdc++.h comes only with GCC. Install that and name it, as in --compiler g++-14, or include the standard headers";
        }
        let old_headers = format!("-std=gnu++98 {}", HEADERS.replace(" -include cstdint", ""));
        // A newer standard's syntax gives errors of any wording, so that is always tried.
        let cures: &[&str] = match CURABLE.iter().any(|sign| message.contains(sign)) {
            _ if self == Self::C => &[],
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
            build.compile(arguments, &flags).is_ok_and(|compiled| compiled.is_ok())
        };
        match cures.par_iter().find_first(works) {
            Some(cure) => {
                let flags = shell_words::join(build.flags.iter().map(String::as_str)) + " " + cure;
                let option = build
                    .options
                    .option_prefix
                    .map_or(String::new(), |prefix| format!("{prefix}flags "));
                format!("{message}\nIt compiles with {option}{}", shell_words::quote(flags.trim()))
            }
            None => message,
        }
    }
}

/// A copy of the object in which the program's own names are local. Then its `read` or `getenv`
/// cannot stand in for the library's, in our server or in the library itself. With no binutils it
/// is the object as it is, and a program that does that is sent cold.
fn hide_names(build: &Build, object: &Path) -> PathBuf {
    let hidden = build.own("hidden.o");
    let mut command = words!["objcopy", "--wildcard"];
    let patterns = ["!main", "!_Z*", "!__*", "!DW.ref.*", "*"];
    command.extend(patterns.map(|pattern| format!("--localize-symbol={pattern}").into()));
    command.extend(words![object, &hidden]);
    if build.try_tool(&command) { hidden } else { object.into() }
}

/// Sets a launch up for a sanitized program, and gives the compiler's flags for one.
fn add_sanitizers(launch: &mut Launch) -> Vec<OsString> {
    // Contest code never frees anything, so a leak is no fault.
    launch
        .environment
        .push(("ASAN_OPTIONS", "detect_leaks=0:print_legend=0:handle_abort=1".into()));
    launch.environment.push(("UBSAN_OPTIONS", "print_stacktrace=1".into()));
    launch.overhead = 512 << 20;
    words!["-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
}
