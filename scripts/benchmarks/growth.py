"""How cost grows with inputs that invite quadratic work: each is made at two sizes."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from .bench import Answer, Run, run_measured

FACTOR = 10
MOST_GROWTH = 12
ROUNDS = 3
Files = dict[str, str]


class Case(NamedTuple):
    label: str
    size: int
    files: Callable[[int], Files]
    question: list[str]
    # How many results a whole answer has at least, given the size.
    expected: Callable[[int], int]
    # What is written after the commit, for a question about the difference.
    edits: Callable[[int], Files] = lambda _: {}


def go_namesakes(size: int) -> Files:
    files = {"go.mod": "module example.com/m\n"}
    for n in range(size):
        files[f"p{n}/p.go"] = (
            f"package p{n}\n\ntype Item struct{{}}\n\n"
            "type Getter interface{ Get() *Item }\n\n"
            "type store struct{}\n\nfunc (s *store) Get() *Item { return nil }\n\n"
            "func Use(g Getter) { g.Get() }\n"
        )
    return files


def go_stringers(size: int) -> Files:
    files = {
        "go.mod": "module example.com/m\n",
        "show.go": "package m\n\ntype Named interface{ String() string }\n\n"
        "func Show(n Named) string { return n.String() }\n",
    }
    for n in range(size):
        files[f"p{n}/t.go"] = (
            f'package p{n}\n\ntype T struct{{}}\n\nfunc (t T) String() string {{ return "" }}\n'
        )
    return files


def go_wrappers(size: int) -> Files:
    text = "package m\ntype Runner interface{ Run0() }\ntype T0 struct{}\nfunc (T0) Run0() {}\n"
    for n in range(1, size):
        text += f"type T{n} struct{{ T{n - 1} }}\nfunc (T{n}) Run{n}() {{}}\n"
    return {"m.go": text}


def overriders(size: int) -> Files:
    text = "class B:\n    def run(self): pass\n"
    for n in range(size):
        text += f"class S{n}(B):\n    def run(self): pass\ndef f{n}(b: B): b.run()\n"
    return {"m.py": text}


def barrel(size: int) -> Files:
    files = {"index.ts": "".join(f"export * from './m{n}';\n" for n in range(size))}
    for n in range(size):
        files[f"m{n}.ts"] = f"export function made{n}() {{ shared(); }}\nfunction shared() {{}}\n"
        files[f"use{n}.ts"] = (
            f"import {{ made{n} }} from './index';\nexport function use() {{ made{n}(); }}\n"
        )
    return files


def bundle(size: int) -> Files:
    """One line, on which many small functions share one object and call each other."""
    functions = "".join(
        f"function f{n}(e,t){{s.p{n % 50}=e;return t?f{n // 2}(s.p{(n + 7) % 50},t):e}}"
        for n in range(size)
    )
    entry = f"w.run=function(){{sink(f{size - 1}(source(),1))}}"
    return {"bundle.js": f"(function(w){{var s={{}};{functions}{entry}}})(this);\n"}


def chain(size: int) -> Files:
    links = "".join(f"def f{n}(x):\n    return f{n - 1}(x)\n" for n in range(1, size))
    start = f"def start():\n    f{size - 1}(source())\n"
    return {"m.py": f"def f0(x):\n    return sink(x)\n{links}{start}"}


def plan(size: int) -> Files:
    files = {"plans/big/index.md": "# Big\n"}
    for n in range(size):
        files[f"m{n}.py"] = f"def work{n}(): pass\n"
        needs = f"depends_on: ['{n:04}']\n" if n else ""
        files[f"plans/big/section-{n + 1:04}-work.md"] = (
            f"---\nsection: '{n + 1:04}'\nstatus: not-started\n{needs}---\n"
            f"# Work {n}\n\n- [ ] Change `work{n}` in `m{n}.py`.\n"
        )
    return files


def modules(result: int) -> Callable[[int], Files]:
    return lambda size: {
        f"p{n % 50}/m{n}.py": f"def f{n}():\n    return {result}\ndef g{n}():\n    f{n}()\n"
        for n in range(size)
    }


DEEP = ["--depth", "10000"]
FLOW = ["flows", "--from", "source", "--to", "sink"]
CASES = [
    Case(
        "Go interfaces with the same method names",
        200,
        go_namesakes,
        ["callers", "p0/p.go#store.Get"],
        lambda _: 1,
    ),
    Case(
        "Go types with `String()`", 600, go_stringers, ["callers", "p0/t.go#T.String"], lambda _: 1
    ),
    Case(
        "Go structs that embed one another",
        400,
        go_wrappers,
        ["implementations", "Runner"],
        lambda size: size,
    ),
    Case("Overrides and their callers", 500, overriders, ["impact", "B.run"], lambda size: size),
    Case("`export *` lines and their users", 200, barrel, ["callees", "use"], lambda size: size),
    Case("`flows` in minified functions", 200, bundle, FLOW, lambda _: 1),
    Case("`impact` along a call chain", 400, chain, ["impact", "f0", *DEEP], lambda size: size),
    Case("`path` along a call chain", 400, chain, ["path", "start", "f0"], lambda _: 1),
    Case("`flows` along a call chain", 400, chain, FLOW, lambda _: 1),
    Case("`package` of a plan's sections", 400, plan, ["package", "big"], lambda size: size),
    Case(
        "`impact --diff` over files",
        360,
        modules(1),
        ["impact", "--diff"],
        lambda size: size,
        modules(2),
    ),
]


def write(root: Path, files: Files) -> None:
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)


def from_nothing(binary: Path, root: Path, question: list[str]) -> Run:
    shutil.rmtree(root / ".intel", ignore_errors=True)
    if question != FLOW:
        return run_measured(binary, root, question)
    build = run_measured(binary, root, ["refresh", "--class", "cpg"])
    asked = run_measured(binary, root, question)
    return Run(build.seconds + asked.seconds, max(build.megabytes, asked.megabytes), asked.answer)


def result_count(answer: Answer) -> int:
    data = answer["data"]
    return int(data["total"]) if "total" in data else len(data["sections"])


def measure(binary: Path, case: Case, size: int) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        write(root, case.files(size))
        identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
        for arguments in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Start"]):
            subprocess.run(["git", "-c", "gc.auto=0", *arguments], cwd=root, check=True)
        write(root, case.edits(size))
        runs = [from_nothing(binary, root, case.question) for _ in range(ROUNDS)]
    best = min(runs, key=lambda one: one.seconds)
    if "data" not in best.answer or result_count(best.answer) < case.expected(size):
        sys.exit(f"{case.label}: not a whole answer at {size}: {str(best.answer)[:2000]}")
    return best


def measure_growth(binary: Path) -> None:
    """Times the first build with the question, and fails if either cost outgrows the input."""
    print(f"\n| Input | Size | Time | Memory | At {FACTOR} times the size |")
    print("| --- | --- | --- | --- | --- |")
    outgrown = []
    for case in CASES:
        small = measure(binary, case, case.size)
        large = measure(binary, case, case.size * FACTOR)
        time_ratio = large.seconds / small.seconds
        memory_ratio = large.megabytes / small.megabytes
        print(
            f"| {case.label} | {case.size} | {small.seconds * 1000:.0f} ms "
            f"| {small.megabytes:.0f} MB | {time_ratio:.1f}; {memory_ratio:.1f} |",
            flush=True,
        )
        if max(time_ratio, memory_ratio) > MOST_GROWTH:
            outgrown.append(case.label)
    if outgrown:
        sys.exit(f"grew more than {MOST_GROWTH} times: {'; '.join(outgrown)}")
