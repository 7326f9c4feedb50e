//! What each language runs without a call in the text.

/// The habits of one language.
pub(super) struct Dialect {
    pub name: &'static str,
    /// Whether a file's top-level statements run when it is imported, and any value may be a module.
    pub is_script: bool,
    /// Whether the initialisers of its top-level variables run before anything else does.
    pub initialises_eagerly: bool,
    /// Whether a bare name may mean a member of the receiver.
    pub has_implicit_receiver: bool,
    /// Whether a method that implements an outside interface says so itself.
    pub names_overrides: bool,
    /// The methods that the language or its standard library calls. A `*` stands for any rest.
    pub implicit_methods: &'static [&'static str],
}

const PLAIN: Dialect = Dialect {
    name: "",
    is_script: false,
    initialises_eagerly: false,
    has_implicit_receiver: false,
    names_overrides: false,
    implicit_methods: &[],
};

const SCRIPT: Dialect = Dialect {
    is_script: true,
    initialises_eagerly: true,
    ..PLAIN
};

const JAVASCRIPT: Dialect = Dialect {
    name: "javascript",
    implicit_methods: &[
        "[*",
        "toString",
        "toJSON",
        "valueOf",
        "then",
        "next",
        "return",
        "throw",
        "handleEvent",
        "inspect",
    ],
    ..SCRIPT
};

const JVM_METHODS: &[&str] = &[
    "toString",
    "equals",
    "hashCode",
    "compareTo",
    "clone",
    "close",
    "finalize",
    "iterator",
    "hasNext",
    "next",
    "readObject",
    "writeObject",
    "readResolve",
    "writeReplace",
    "invoke",
    "getValue",
    "setValue",
    "component*",
];

/// What Scala's syntax and library call, and the operators whose unresolved uses are not listed.
const SCALA_METHODS: &[&str] = &[
    "toString",
    "equals",
    "hashCode",
    "compare*",
    "close",
    "iterator",
    "hasNext",
    "next",
    "apply",
    "update",
    "unapply*",
    "unary_*",
    "map",
    "flatMap",
    "foreach",
    "withFilter",
    "+*",
    "-*",
    "**",
    "/",
    "%",
    "==",
    "!=",
    "<*",
    ">*",
    "&*",
    "|*",
    "^",
];

/// The methods of the interfaces in Go's standard library and common encoders, by their number of
/// parameters. A type implements those without saying so.
const GO_METHODS: [(u8, &[&str]); 3] = [
    (
        0,
        &[
            "String",
            "GoString",
            "Error",
            "Unwrap",
            "Close",
            "Flush",
            "Len",
            "Pop",
            "Value",
            "Lock",
            "Unlock",
            "Header",
            "Accept",
            "Addr",
            "Timeout",
            "Temporary",
            "Deadline",
            "Done",
            "Err",
            "Stat",
            "LogValue",
            "ReadByte",
            "ReadRune",
            "MarshalJSON",
            "MarshalText",
            "MarshalBinary",
            "MarshalYAML",
            "GobEncode",
        ],
    ),
    (
        1,
        &[
            "Is",
            "As",
            "Read",
            "Write",
            "ReadFrom",
            "WriteTo",
            "WriteString",
            "WriteHeader",
            "Push",
            "Scan",
            "Set",
            "Open",
            "Value",
            "RoundTrip",
            "UnmarshalJSON",
            "UnmarshalText",
            "UnmarshalBinary",
            "UnmarshalYAML",
            "GobDecode",
        ],
    ),
    (
        2,
        &[
            "Format",
            "Seek",
            "ReadAt",
            "WriteAt",
            "Less",
            "Swap",
            "ServeHTTP",
            "Scan",
            "Handle",
            "MarshalXML",
            "UnmarshalXML",
        ],
    ),
];

static DIALECTS: [Dialect; 17] = [
    Dialect {
        name: "python",
        implicit_methods: &["__*"],
        ..SCRIPT
    },
    JAVASCRIPT,
    Dialect {
        name: "typescript",
        ..JAVASCRIPT
    },
    Dialect {
        name: "ruby",
        has_implicit_receiver: true,
        implicit_methods: &[
            "to_*",
            "inspect",
            "each",
            "call",
            "hash",
            "eql?",
            "coerce",
            "method_missing",
            "respond_to_missing?",
            "included",
            "extended",
            "inherited",
            "prepended",
            "as_json",
            "initialize_*",
            "=*",
            "<*",
            ">*",
            "+*",
            "-*",
            "[*",
            "/",
            "%",
            "&",
            "|",
            "^",
            "!*",
        ],
        ..SCRIPT
    },
    Dialect {
        name: "php",
        implicit_methods: &["__*"],
        ..SCRIPT
    },
    Dialect {
        name: "bash",
        ..SCRIPT
    },
    Dialect {
        name: "go",
        initialises_eagerly: true,
        names_overrides: true,
        ..PLAIN
    },
    Dialect {
        name: "rust",
        names_overrides: true,
        ..PLAIN
    },
    Dialect {
        name: "java",
        has_implicit_receiver: true,
        implicit_methods: JVM_METHODS,
        ..PLAIN
    },
    Dialect {
        name: "kotlin",
        has_implicit_receiver: true,
        initialises_eagerly: true,
        implicit_methods: JVM_METHODS,
        ..PLAIN
    },
    Dialect {
        name: "scala",
        has_implicit_receiver: true,
        initialises_eagerly: true,
        implicit_methods: SCALA_METHODS,
        ..PLAIN
    },
    Dialect {
        name: "lua",
        implicit_methods: &["__*"],
        ..SCRIPT
    },
    Dialect {
        name: "csharp",
        has_implicit_receiver: true,
        implicit_methods: &[
            "ToString",
            "Equals",
            "GetHashCode",
            "CompareTo",
            "Dispose*",
            "GetEnumerator",
            "GetAsyncEnumerator",
            "MoveNext*",
            "Current",
            "GetAwaiter",
            "Deconstruct",
            "this*",
            "[*",
            "+*",
            "-*",
            "**",
            "/",
            "%",
            "=*",
            "!*",
            "<*",
            ">*",
            "&",
            "|",
            "^",
        ],
        ..PLAIN
    },
    Dialect {
        name: "swift",
        has_implicit_receiver: true,
        implicit_methods: &[
            "deinit",
            "subscript",
            "callAsFunction",
            "wrappedValue",
            "projectedValue",
            "build*",
            "appendInterpolation",
            "=*",
            "!*",
            "<*",
            ">*",
            "+*",
            "-*",
            "**",
            "/*",
            "%*",
            "&*",
            "|*",
            "^*",
            "?*",
        ],
        ..PLAIN
    },
    Dialect {
        name: "dart",
        has_implicit_receiver: true,
        implicit_methods: &[
            "toString",
            "hashCode",
            "noSuchMethod",
            "toJson",
            "call",
            "==",
            "[*",
            "<*",
            ">*",
            "+",
            "-*",
            "**",
            "/",
            "%",
            "&",
            "|",
            "^",
        ],
        ..PLAIN
    },
    Dialect { name: "c", ..PLAIN },
    Dialect {
        name: "cpp",
        has_implicit_receiver: true,
        initialises_eagerly: true,
        implicit_methods: &["operator*", "~*", "-*", "begin", "end", "swap", "what"],
        ..PLAIN
    },
];

/// The language of the code in a file of `language`. Only components and templates have another.
pub fn script_language(language: &str) -> &str {
    match language {
        "angular" | "astro" | "svelte" | "vue" => "typescript",
        _ => language,
    }
}

pub(super) fn of(language: &str) -> &'static Dialect {
    let language = script_language(language);
    let known = DIALECTS.iter().find(|dialect| dialect.name == language);
    known.unwrap_or(&PLAIN)
}

impl Dialect {
    /// Whether such a method is one of them. `arity` is the least and the most arguments it takes.
    pub fn calls_implicitly(&self, method: &str, arity: Option<(u8, u8)>) -> bool {
        let matches = |pattern: &&str| match pattern.strip_suffix('*') {
            Some(start) => method.starts_with(start),
            None => method == *pattern,
        };
        if self.name == "go" {
            let fits = |count: u8| arity.is_none_or(|range| range == (count, count));
            return GO_METHODS
                .iter()
                .any(|(count, names)| fits(*count) && names.contains(&method));
        }
        self.implicit_methods.iter().any(matches)
    }

    /// Whether code is found by name wherever it lies, with no import.
    pub fn has_global_names(&self) -> bool {
        !matches!(self.name, "python" | "javascript" | "typescript")
    }
}

/// Whether importing a file in `language` runs its top-level statements.
pub fn runs_on_load(language: &str) -> bool {
    of(language).is_script
}

/// Whether a bare name in `language` may mean a member of the receiver.
pub fn has_implicit_receiver(language: &str) -> bool {
    of(language).has_implicit_receiver
}

/// Whether a method of this name runs when its class is called, in `language`.
pub fn is_constructor_name(language: &str, name: &str) -> bool {
    match script_language(language) {
        "python" => matches!(name, "__init__" | "__new__" | "__post_init__"),
        "javascript" | "typescript" => name == "constructor",
        "swift" => name == "init",
        "ruby" => name == "initialize",
        "lua" => matches!(name, "init" | "_init" | "initialize"),
        "php" => name == "__construct",
        _ => false,
    }
}
