//! What the standard libraries do with the values that they are handed. Calls are known by name.
//!
//! Each list is of names with spaces between. A dotted one matches the end of a call.

use super::language::Language;

/// How a call changes one of the objects that it is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    /// It puts its arguments into its receiver.
    Stores,
    /// It moves what its receiver holds to other positions, and may put its arguments there too.
    Reorders,
    /// It puts all else that it is given into the argument at this position.
    Fills(usize),
    /// The same, into each argument from this position on.
    FillsFrom(usize),
}

/// The calls of one standard library that do more than return something.
struct Library {
    /// Methods that put their arguments into their receiver.
    storing: &'static str,
    /// Methods that move or drop what their receiver holds.
    reordering: &'static str,
    /// Functions and methods that write to an argument.
    filling: &'static [(Change, &'static str)],
    /// Methods whose result is their receiver, or lies in it.
    sharing: &'static str,
    /// Methods that run their receiver, which is a function.
    calling: &'static str,
    /// Calls that pick the code to run, or the field to use, only when the program runs.
    reflecting: &'static str,
}

/// These names mean the same in most libraries, standard or not.
const STORING: &str = "add append extend push put set update write enqueue emplace offer";
const REORDERING: &str = "insert remove pop clear reverse sort shift unshift splice";
/// A method whose name starts with one of these words is taken for a setter.
const SETTER_VERBS: &str = "set add put push append insert write store register";
/// Calls that can read any variable around them.
const SCOPE_READING: &str = "eval exec locals globals";

const PYTHON: Library = Library {
    storing: "appendleft extendleft setdefault subtract put_nowait writelines writerow writerows \
        difference_update intersection_update symmetric_difference_update fromlist frombytes \
        fromunicode __setitem__ __setattr__ __iadd__ __ior__",
    reordering: "popleft popitem rotate move_to_end discard",
    filling: &[
        (
            Change::Fills(0),
            "heapq.heappush heapq.heappushpop heapq.heapreplace heapq.heapify bisect.insort \
        bisect.insort_left bisect.insort_right random.shuffle operator.setitem setattr \
        object.__setattr__ list.append list.extend list.insert set.add set.update dict.update \
        dict.setdefault dict.__setitem__ readinto recv_into",
        ),
        (
            Change::Fills(1),
            "json.dump pickle.dump shutil.copyfileobj struct.pack_into",
        ),
    ],
    sharing: "get setdefault values items __getitem__ __enter__",
    calling: "__call__",
    reflecting: "setattr getattr eval exec vars locals globals __import__ __setattr__ \
        __getattribute__ importlib.import_module operator.attrgetter operator.methodcaller",
};

const JAVASCRIPT: Library = Library {
    storing: "fill getOrInsert getOrInsertComputed",
    reordering: "copyWithin delete",
    filling: &[(
        Change::Fills(0),
        "Object.assign Object.defineProperty Object.defineProperties Object.setPrototypeOf \
        Reflect.set Reflect.defineProperty Atomics.store push.call push.apply unshift.call \
        unshift.apply splice.call splice.apply",
    )],
    sharing: "get at find findLast values entries deref getOrInsert getOrInsertComputed subarray",
    calling: "call apply bind",
    reflecting: "eval Function Proxy Object.defineProperty Object.defineProperties Reflect.apply \
        Reflect.construct Reflect.get Reflect.set Reflect.defineProperty vm.runInContext \
        vm.runInNewContext vm.runInThisContext",
};

const RUST: Library = Library {
    storing: "extend_from_slice extend_from_within copy_from_slice clone_from_slice clone_from \
        resize resize_with fill fill_with or_insert or_insert_with or_insert_with_key entry \
        get_or_insert get_or_insert_with get_or_init get_or_try_init replace replace_range \
        try_insert send try_send store fetch_add fetch_or compare_exchange",
    reordering: "swap swap_remove retain drain dedup truncate rotate_left rotate_right pop_front \
        sort_by sort_by_key sort_unstable sort_unstable_by sort_unstable_by_key",
    filling: &[
        (
            Change::Fills(0),
            "mem.replace ptr.write read read_exact read_line read_to_end read_to_string \
            clone_into Vec.push Vec.insert String.push_str HashMap.insert",
        ),
        (Change::Fills(1), "io.copy read_until"),
        (Change::FillsFrom(0), "mem.swap"),
    ],
    sharing: "entry or_insert or_insert_with or_insert_with_key or_default and_modify get get_mut \
        get_or_insert get_or_insert_with get_or_init first_mut last_mut front_mut back_mut \
        iter_mut values_mut as_mut as_ref as_mut_slice as_deref_mut deref_mut borrow_mut lock \
        try_lock write unwrap expect ok_or next enumerate",
    calling: "",
    reflecting: "transmute transmute_copy asm",
};

const GO: Library = Library {
    storing: "Store LoadOrStore Swap CompareAndSwap ReadFrom Encode Reset",
    reordering: "Remove Delete MoveToFront MoveToBack",
    filling: &[
        (
            Change::Fills(0),
            "copy maps.Copy maps.Insert heap.Push fmt.Fprint fmt.Fprintf fmt.Fprintln io.Copy \
            io.CopyN io.WriteString binary.Write atomic.StorePointer atomic.StoreInt32 \
            atomic.StoreInt64 sort.Slice sort.Strings slices.Sort slices.Reverse Read Decode",
        ),
        (Change::Fills(1), "Unmarshal io.ReadFull errors.As"),
        (Change::Fills(2), "binary.Read"),
        (Change::FillsFrom(0), "Scan"),
        (
            Change::FillsFrom(1),
            "fmt.Sscan fmt.Sscanf fmt.Fscan fmt.Fscanf",
        ),
    ],
    sharing: "Load LoadOrStore Front Back Header",
    calling: "",
    reflecting: "reflect.ValueOf reflect.Indirect reflect.MakeFunc MethodByName FieldByName \
        unsafe.Pointer",
};

const JAVA: Library = Library {
    storing: "offerFirst offerLast compute computeIfAbsent computeIfPresent merge replace \
        replaceAll transfer tryTransfer getAndSet compareAndSet lazySet updateAndGet getAndUpdate \
        accumulateAndGet complete print println printf load",
    reordering: "poll pollFirst removeIf removeAll retainAll",
    filling: &[
        (
            Change::Fills(0),
            "Collections.addAll Collections.fill Collections.copy Collections.replaceAll \
            Arrays.fill Arrays.setAll Array.set drainTo toArray read transferTo",
        ),
        (Change::Fills(2), "System.arraycopy"),
    ],
    sharing: "get getOrDefault getFirst getLast peek element computeIfAbsent values entrySet \
        getValue subList iterator listIterator next orElseThrow",
    calling: "accept apply applyAsInt applyAsLong applyAsDouble test call",
    reflecting: "invoke invokeExact invokeWithArguments newInstance newProxyInstance Class.forName \
        getMethod getDeclaredMethod getField getDeclaredField",
};

const C: Library = Library {
    storing: "",
    reordering: "",
    filling: &[
        (
            Change::Fills(0),
            "memset memccpy stpcpy stpncpy wcscpy wcsncpy wcscat wmemcpy vsprintf vsnprintf \
            asprintf vasprintf strftime getdelim va_copy qsort",
        ),
        (Change::Fills(1), "bcopy tsearch realpath readlink"),
        (Change::FillsFrom(2), "sscanf fscanf"),
    ],
    sharing: "",
    calling: "",
    reflecting: "dlsym GetProcAddress",
};

fn library_of(language: Language) -> &'static Library {
    match language {
        Language::Python => &PYTHON,
        Language::JavaScript => &JAVASCRIPT,
        Language::Rust => &RUST,
        Language::Go => &GO,
        Language::Java => &JAVA,
        Language::C | Language::Other => &C,
    }
}

/// Whether the dotted name `called` ends in one of the names in `list`.
fn is_among(list: &str, called: &str) -> bool {
    list.split_whitespace().any(|name| {
        let start = called.strip_suffix(name);
        start.is_some_and(|start| start.is_empty() || start.ends_with('.'))
    })
}

/// Whether `method` is named like `setName`, `push_back` or `WriteString`.
fn is_named_like_a_setter(method: &str) -> bool {
    SETTER_VERBS.split(' ').any(|verb| {
        let Some((start, rest)) = method.split_at_checked(verb.len()) else {
            return false;
        };
        let ends_the_word = rest.chars().next().is_none_or(|c| !c.is_lowercase());
        start.eq_ignore_ascii_case(verb) && ends_the_word
    })
}

/// What stands before the last dot of a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Qualifier {
    /// There is no dot, or the call goes through a path.
    None,
    /// It is a name that no variable of the repository has, such as a module's.
    Outside,
    /// It is a value of the program's.
    Value,
}

/// A call, as far as its name tells.
pub(super) struct Called {
    pub language: Language,
    /// Its names with dots between, and imports spelled out.
    pub name: String,
    pub qualifier: Qualifier,
}

impl Called {
    fn method(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// How it changes what it is given, if it does.
    pub fn change(&self) -> Option<Change> {
        let library = library_of(self.language);
        if self.language == Language::Rust && matches!(&*self.name, "write" | "writeln") {
            return Some(Change::Fills(0));
        }
        for (change, list) in library.filling {
            // A variable that is named `list` or `heap` is not that type or package.
            let name = match self.qualifier {
                Qualifier::Value if !self.is_indirect() => self.method(),
                _ => &self.name,
            };
            if is_among(list, name) {
                return Some(*change);
            }
        }
        if self.qualifier == Qualifier::None {
            return None;
        }
        let method = self.method();
        if is_among(REORDERING, method) || is_among(library.reordering, method) {
            return Some(Change::Reorders);
        }
        let is_setter = self.qualifier == Qualifier::Value && is_named_like_a_setter(method);
        if is_setter || is_among(STORING, method) || is_among(library.storing, method) {
            return Some(Change::Stores);
        }
        None
    }

    /// Whether its result may be its receiver, or lie in it. Builders return their receiver.
    pub fn shares_receiver(&self) -> bool {
        is_among(library_of(self.language).sharing, self.method())
            || self.change() == Some(Change::Stores)
    }

    /// Whether it runs the function before its last dot, as `f.call(…)` does in JavaScript.
    pub fn is_indirect(&self) -> bool {
        self.qualifier != Qualifier::None
            && is_among(library_of(self.language).calling, self.method())
    }

    /// Whether it picks the code to run, or the field to use, only when the program runs.
    pub fn is_reflection(&self) -> bool {
        // `pattern.exec(…)` and `model.eval()` only share a name with the built-in functions.
        let is_a_namesake =
            self.qualifier == Qualifier::Value && is_among(SCOPE_READING, &self.name);
        !is_a_namesake && is_among(library_of(self.language).reflecting, &self.name)
    }
}

/// Whether a call that is `written` so may read variables which it is not handed.
pub(super) fn may_read_scope(written: &str) -> bool {
    SCOPE_READING.split(' ').any(|name| name == written)
}
