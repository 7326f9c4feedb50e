"""Write seeded random functions to traced.py, run them, and print what they were seen to do.

Each value carries the line that made it, so a use shows which definition reached it.
"""

import dis
import json
import random
import sys

rng = random.Random(1)
steps = set()
pairs = set()


def call(name):
    return f"{name}({', '.join(rng.sample('abcd', rng.randint(0, 2)))})"


def condition():
    shape = rng.choice(["{}", "not {}", "{} and {}", "{} or {}", "{} and (c := make())"])
    return shape.format(call("ask"), call("ask"))


def block(depth, in_loop):
    lines = []
    for _ in range(rng.randint(1, 3)):
        lines += statement(depth, in_loop)
    if depth < 3 and rng.random() < 0.3:
        jumps = [f"return {call('make')}", "raise KeyError"]
        if in_loop:
            jumps += ["break", "continue"] * 2
        lines.append(rng.choice(jumps))
    return ["    " + line for line in lines]


def statement(depth, in_loop):
    x, y = rng.sample("abcd", 2)

    def part(head, loop=in_loop, chance=1.0):
        return [head, *block(depth - 1, loop)] if rng.random() < chance else []

    match rng.randint(0, 11 if depth else 4):
        case 0 | 1:
            return [f"{x} = {call('make')}"]
        case 2:
            return [f"{x}, {y} = {call('make')}, {call('make')}"]
        case 3:
            return [f"{x} = {call('make')} if {condition()} else {call('make')}"]
        case 4:
            return [f"{x} = make(*[make({x}, {y}) for {y} in {call('items')}])"]
        case 5 | 6:
            others = part(f"elif {condition()}:", chance=0.3) + part("else:", chance=0.5)
            return part(f"if {condition()}:") + others
        case 7:
            return part(f"while {condition()}:", loop=True) + part("else:", chance=0.3)
        case 8:
            return part(f"for {x} in {call('items')}:", loop=True) + part("else:", chance=0.3)
        case 9:
            return part(f"with {call('Manager')} as {x}:")
        case 10:
            arms = part(f"case 0 if {call('ask')}:") + part("case 1:") + part("case _:", chance=0.5)
            return [f"match {call('ask')} + 0:", *("    " + line for line in arms)]
        case _:
            handlers = part("except KeyError:", chance=0.7)
            handlers += part("except:", chance=0.3)
            rest = handlers + part("else:", chance=0.3 * bool(handlers))
            return part("try:") + rest + part("finally:", chance=0.4 if handlers else 1)


def use(values):
    line = sys._getframe(2).f_lineno
    pairs.update((value, line) for value in values if value != line)
    if rng.random() < 0.03:
        raise rng.choice([KeyError, ValueError])
    return line


def make(*values):
    return use(values)


def ask(*values):
    return use(values) and rng.random() < 0.5


def items(*values):
    return [use(values)] * rng.randint(0, 2)


class Manager:
    def __init__(self, *values):
        self.line = use(values)

    def __enter__(self):
        return self.line

    def __exit__(self, *_):
        return False


def trace(frame, *_):
    last = frame.f_code.co_firstlineno + 1

    def on_event(frame, event, _):
        nonlocal last
        # The code that passes on a failure from a handler borrows a line that doesn't run.
        code, argument = frame.f_code.co_code[frame.f_lasti :][:2]
        is_cleanup = dis.opname[code] == "RERAISE" or (dis.opname[code], argument) == ("COPY", 3)
        if event == "line" and frame.f_lineno != last and not is_cleanup:
            steps.add((last, frame.f_lineno))
            last = frame.f_lineno
        return on_event

    return on_event if frame.f_code.co_name == "traced" else None


text = []
for _ in range(int(sys.argv[1])):
    text += ["@functions.append", "def traced(a, b, c, d):", *block(3, in_loop=False)]
with open("traced.py", "w") as file:
    file.write("\n".join(text) + "\n")
functions = []
exec(compile("\n".join(text), "traced.py", "exec"))
sys.settrace(trace)
for function in functions:
    for _ in range(200):
        try:
            function(*[function.__code__.co_firstlineno + 1] * 4)
        except (KeyError, ValueError):
            pass
print(json.dumps({"steps": sorted(steps), "pairs": sorted(pairs)}))
