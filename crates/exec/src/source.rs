//! The languages that we build, and what can be read from a source without building it.

use std::path::Path;

use regex_lite::Regex;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cpp,
    Rust,
    Go,
    Java,
    Python,
    JavaScript,
}

impl Language {
    /// By the file's ending.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        Some(match extension.to_lowercase().as_str() {
            "c" if extension == "c" => Self::C,
            "c" | "cc" | "cpp" | "cxx" | "c++" => Self::Cpp,
            "rs" => Self::Rust,
            "go" => Self::Go,
            "java" => Self::Java,
            "py" => Self::Python,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            _ => return None,
        })
    }

    /// Whether it is C or C++.
    pub fn is_c(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    pub fn compiler(self) -> &'static str {
        match self {
            Self::C => "cc",
            Self::Cpp => "c++",
            Self::Rust => "rustc",
            Self::Go => "go",
            Self::Java => "javac",
            Self::Python => "python3",
            Self::JavaScript => "node",
        }
    }

    /// The source without its comments.
    pub fn uncommented(self, text: &str) -> String {
        self.replace_noise(text, " $text")
    }

    /// The source without its comments and strings, which may mention anything.
    pub fn code(self, text: &str) -> String {
        self.replace_noise(text, " ")
    }

    fn replace_noise(self, text: &str, with: &str) -> String {
        let (comment, single) = match self {
            Self::Python => (r#"#[^\n]*|""".*?"""|'''.*?'''"#, "*"),
            Self::JavaScript => (r"//[^\n]*|/\*.*?\*/", "*"),
            _ => (r"//[^\n]*|/\*.*?\*/", ""),
        };
        let noise =
            format!(r#"(?s){comment}|(?<text>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n]){single}')"#);
        Regex::new(&noise).expect("a valid pattern").replace_all(text, with).into()
    }
}
