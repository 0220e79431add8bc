"""Makes scalar C++ programs that have one defined result, and print each value on the way."""
import random

SIGNED = ["int8_t", "int16_t", "int32_t", "int64_t"]
UNSIGNED = ["u" + name for name in SIGNED]
INTEGERS = SIGNED + UNSIGNED
REALS = ["half", "bfloat16_t", "float", "double"]
COMPARISONS = ["==", "!=", "<", "<=", ">", ">="]
FAMILIES = ["integers", "floats", "control", "arrays", "structs", "pointers"]
LENGTH = 8


def bits_of(integer):
    return int(integer.strip("uint_"))


class Case:
    """One function. `places` holds the type of each thing that it can read and assign, and a
    function that spells it."""

    def __init__(self, family, name, rng):
        self.family, self.name, self.rng = family, name, rng
        self.pick = rng.choice
        self.before, self.lines, self.places = [], [], []
        self.specials = []
        self.loops = 0
        for number in range(6):
            self.declare(self.pick(INTEGERS + ["bool"]), f"v{number}")
        getattr(self, "set_up_" + family, lambda: None)()
        for _ in range(24):
            self.statement(2 if family == "control" else 0, False)
        for kind, spell in self.places:
            self.show(kind, spell())

    def text(self):
        head = f"void {self.name}(uint64_t seed, uint8_t *gm, uint8_t *ub) {{"
        return "\n".join(self.before + [head] + self.lines + ["}"])

    def unknown(self, kind):
        drawn = f"drawn(seed, {self.rng.randrange(1000)})"
        return f"{kind}(float({drawn} % 5000) / 37)" if kind in REALS else f"{kind}({drawn})"

    def declare(self, kind, name):
        self.lines.append(f"{kind} {name} = {self.unknown(kind)};")
        self.places.append((kind, lambda: name))

    def index(self, length=LENGTH):
        if self.rng.random() < 0.3:
            return str(self.rng.randrange(length))
        return f"uint8_t(v{self.rng.randrange(6)}) % {length}"

    def set_up_floats(self):
        for number, kind in enumerate(REALS * 2):
            self.declare(kind, f"r{number}")

    def set_up_control(self):
        self.specials.append(lambda: "{ auto old = v0; v0 = v1; v1 = v2; v2 = old; }")

    def add_array(self, name):
        kind = self.pick(INTEGERS + REALS)
        values = ", ".join(self.literal(kind) for _ in range(self.rng.randrange(LENGTH + 1)))
        self.places.append((kind, lambda: f"{name}[{self.index()}]"))

        def count():
            return f"({self.index(5)}) * sizeof({kind})"

        def start():
            return f"{name} + {self.index(4)}"

        self.specials += [lambda: f"std::memmove({start()}, {start()}, {count()});",
                          lambda: f"std::memset({start()}, v{self.rng.randrange(6)}, {count()});"]
        return f"{kind} {name}[{LENGTH}] = {{{values}}};"

    def set_up_arrays(self):
        self.lines += [self.add_array("local"), "static " + self.add_array("lasting")]
        self.before.append(self.add_array(self.name + "Global"))
        kind = self.pick(INTEGERS)
        values = ", ".join(self.literal(kind) for _ in range(15))
        self.lines += [f"static constexpr {kind} table[3][5] = {{{values}}};",
                       f"{kind} grid[3][5];", "std::memcpy(grid, table, sizeof grid);"]

        def cell():
            return f"[{self.index(3)}][{self.index(5)}]"

        self.places.append((kind, lambda: "grid" + cell()))
        self.specials.append(lambda: f"grid{cell()} ^= table{cell()};")

    def define_struct(self, name, inner):
        """Returns the type and the path of each number in it."""
        members, fields = [], []
        is_packed = self.rng.random() < 0.25
        for number in range(self.rng.randint(1, 4)):
            kind, member, form = self.pick(INTEGERS + REALS), f"m{number}", self.rng.random()
            if form < 0.3 and kind in INTEGERS:
                member += f" : {self.rng.randint(1, bits_of(kind))}"
            elif form < 0.45:
                member += "[2]"
            members.append(f"{kind} {member};")
            ends = ["[0]", "[1]"] if member.endswith("]") else [""]
            fields += [(kind, f".m{number}{end}") for end in ends]
        if inner:
            members.append(f"{inner[0]} in; union {{ uint32_t word; int8_t bytes[4]; }};")
            fields += [(kind, ".in" + path) for kind, path in inner[1]]
            fields += [("uint32_t", ".word"), ("int8_t", ".bytes[2]")]
        attribute = "__attribute__((packed)) " if is_packed and not inner else ""
        self.before.append(f"struct {attribute}{name} {{ {' '.join(members)} }};")
        kind, path = self.pick(fields)
        self.before.append(f"{name} changed({name} s, int by) {{ "
                           f"s{path} = {kind}({'float(by)' if kind in REALS else 'by'}); "
                           "return s; }")
        return fields

    def set_up_structs(self):
        inner, outer = self.name + "Inner", self.name + "Outer"
        fields = self.define_struct(outer, (inner, self.define_struct(inner, None)))
        self.lines += [f"{outer} one{{}}, many[3]{{}}, *far = ({outer} *)gm;",
                       "far[0] = far[1] = one;"]

        def whole():
            return self.pick(["one", f"many[{self.index(3)}]", f"far[{self.index(2)}]"])

        self.places += [(kind, lambda path=path: whole() + path) for kind, path in fields]
        self.specials += [lambda: f"{whole()} = {whole()};",
                          lambda: f"{whole()} = changed({whole()}, v0);",
                          lambda: f"{whole()}.in = changed({whole()}.in, v1);"]

    def set_up_pointers(self):
        kind = self.pick(INTEGERS + REALS)
        self.lines += [f"{kind} a[8], b[8], *starts[] = {{a, b, ({kind} *)gm, ({kind} *)ub}};",
                       f"for ({kind} *start : starts) for (int i = 0; i < 8; ++i) "
                       f"start[i] = {kind}(float(i * 7 + v0 % 9 + 9));",
                       f"{kind} *p = a, *q = starts[2], **either = &p;"]
        for spell in ["p[%s]", "*(q + %s)", "(*either)[%s]"]:
            self.places.append((kind, lambda spell=spell: spell % self.index(4)))
        self.places.append(("uint8_t", lambda: f"((uint8_t *)p)[{self.index(4)}]"))
        bodies = ", ".join(f"[](int64_t x, int y) -> int64_t {{ return x {operator} y; }}"
                           for operator in "+*^")
        self.lines.append(f"int64_t (*const steps[])(int64_t, int) = {{{bodies}}};")
        self.specials += [
            lambda: f"{self.pick(['p', 'q', '*either'])} = "
                    f"starts[{self.index(4)}] + {self.index(4)};",
            lambda: f"either = {self.integer(1)} ? &p : &q;",
            lambda: f"std::memmove(p, q, ({self.index(4)}) * sizeof *p);",
            lambda: f"v2 = steps[{self.index(3)}](v3, v4);",
            lambda: "show(__LINE__, (p == q) + (p + 3 - p));"]

    def literal(self, kind):
        if kind == "double":
            return self.pick(["0.1", "-0.0", "1e300", "5e-324", "-2.5", "__builtin_inf()"])
        if kind in REALS:
            return f"{kind}({self.pick(['0.1f', '-0.0f', '1.5f', '6e4f', '-3e-6f', '1e-40f'])})"
        bits = 1 if kind == "bool" else bits_of(kind)
        edges = [0, 1, 2, 7, 2**bits - 1, 2**(bits - 1), 2**(bits - 1) - 1]
        return f"{kind}({self.pick(edges + [self.rng.getrandbits(bits)] * 2)}ULL)"

    def read(self, kinds):
        places = [spell for kind, spell in self.places if kind in kinds]
        if places and self.rng.random() < 0.8:
            return self.pick(places)()
        return self.literal(self.pick(kinds))

    def has_reals(self):
        return any(kind in REALS for kind, _ in self.places)

    def builtin(self, a, b):
        kind, unsigned = self.pick(INTEGERS), self.pick(UNSIGNED[1:])
        wide, bits = self.pick(SIGNED[2:] + UNSIGNED[2:]), bits_of(unsigned)
        return self.pick([
            f"{self.pick(['add', 'sub', 'mul'])}Checked<{kind}>({a}, {b})",
            f"__builtin_elementwise_{self.pick(['add_sat', 'sub_sat', 'min', 'max'])}"
            f"({wide}({a}), {wide}({b}))",
            f"__builtin_rotate{self.pick(['left', 'right'])}{bits}({a}, {b})",
            f"__builtin_{self.pick(['bswap', 'bitreverse'])}{bits}({a})",
            f"leadingZeros<{self.pick(UNSIGNED)}>({a})"])

    def integer(self, depth):
        if depth == 0:
            return self.read(INTEGERS + ["bool"])
        a, b = self.integer(depth - 1), self.integer(self.rng.randrange(depth))
        if self.has_reals() and self.rng.random() < 0.3:
            kind = self.pick(REALS)
            x, y = self.real(kind, depth - 1), self.real(kind, depth - 1)
            test = self.pick(["isnan", "isinf", "isfinite", "isnormal", "issubnormal"])
            return self.pick([f"({x} {self.pick(COMPARISONS)} {y})", f"!({x} < {y})",
                              f"whole<{self.pick(INTEGERS)}>({x})", f"__builtin_{test}(float({x}))",
                              f"__builtin_islessgreater(double({x}), double({y}))"])
        if self.family == "integers" and self.rng.random() < 0.2:
            return self.builtin(a, b)
        return self.pick([f"({a} {self.pick('+-*&|^')} {b})"] * 4 + [
            f"({a} {self.pick(COMPARISONS + ['&&', '||'])} {b})",
            f"({a} {self.pick(['<<', '>>'])} ({b} & 31))",
            f"({self.pick(['int64_t', 'uint64_t'])}({a}) {self.pick(['<<', '>>'])} ({b} & 63))",
            f"{self.pick(['quotient', 'rest'])}({a}, {b})",
            f"({self.pick('-~!')}{a})",
            f"{self.pick(INTEGERS)}({a})",
            f"({self.integer(0)} & 1 ? {a} : {b})"])

    def real(self, kind, depth):
        if depth == 0:
            return self.read([kind])
        a, b = self.real(kind, depth - 1), self.real(kind, self.rng.randrange(depth))
        other = self.real(self.pick(REALS), depth - 1)

        def cast(value):
            # Clang converts to the two short types only by way of float.
            return f"{kind}(float({value}))" if kind in REALS[:2] else f"{kind}({value})"

        function = self.pick(["fabs", "sqrt", "floor", "ceil", "trunc", "round", "rint"])
        return self.pick([f"({a} {self.pick('+-*/')} {b})"] * 4 + [
            f"(- {a})", cast(other), cast(self.integer(depth - 1)),
            cast(self.pick([f"__builtin_{function}({a})", f"__builtin_{function}f({a})",
                            f"__builtin_fmod({a}, {b})", f"__builtin_fmaf({a}, {b}, {other})"])),
            f"({self.integer(0)} & 1 ? {a} : {b})"])

    def show(self, kind, value):
        self.lines.append(f"{'showReal' if kind in REALS else 'show'}(__LINE__, {value});")

    def assignment(self):
        kind, spell = self.pick(self.places)
        place, depth = spell(), self.rng.randint(1, 3)
        if kind in REALS:
            # Hosts differ in the bits of a NaN.
            self.lines.append(f"{{ const {kind} x = {self.real(kind, depth)}; "
                              f"showReal(__LINE__, x); {place} = x == x ? x : {kind}(1.0f); }}")
            return
        operator = self.pick(["=", "=", "+=", "-=", "^=", "*="])
        self.lines.append(f"{place} {operator} {self.integer(depth)};")
        self.show(kind, place)

    def block(self, head, depth, in_loop, tail="}"):
        self.lines.append(head)
        for _ in range(self.rng.randint(1, 2)):
            self.statement(depth - 1, in_loop)
        self.lines.append(tail)

    def statement(self, depth, in_loop):
        form = self.rng.random()
        if in_loop and form < 0.2:
            self.lines.append(f"if ({self.integer(1)} & 1) {self.pick(['break', 'continue'])};")
        elif depth > 0 and form < 0.6:
            self.compound(depth, in_loop)
        elif self.specials and form > 0.7:
            self.lines.append(self.pick(self.specials)())
        else:
            self.assignment()

    def compound(self, depth, in_loop):
        form = self.pick(["if", "for", "do", "switch", "goto"])
        self.loops += 1
        name = f"i{self.loops}"
        if form == "if":
            self.block(f"if ({self.integer(2)} {self.pick(COMPARISONS)} v0) {{", depth, in_loop)
            self.block("else {", depth, in_loop)
        elif form == "for":
            self.block(f"for (int {name} = {self.index(4)}; {name} < 4; ++{name}) {{", depth, True)
        elif form == "do":
            self.block(f"{{ uint8_t {name} = {self.index(3)}; do {{", depth, True,
                       f"}} while ({name}-- > 0); }}")
        elif form == "goto":
            self.block(f"if ({self.integer(1)} & 1) goto {name}; {{", depth, in_loop,
                       f"}} {name}:;")
        else:
            step = self.pick([1, 1, 16, -3])
            self.lines.append(f"switch (int({self.index(6)}) * {step}) {{")
            for label in self.rng.sample(range(6), 4):
                self.block(f"case {label * step}: {{", 1, in_loop, self.pick(["}", "} break;"]))
            self.block("default: {", 1, in_loop, "} }")


def program_of(family, seed, count):
    rng = random.Random(f"{family} {seed}")
    cases = [Case(family, f"case{number}", rng) for number in range(count)]
    calls = " ".join(f"{case.name}(seed, gm, ub);" for case in cases)
    return "\n".join(['#include "generated.h"'] + [case.text() for case in cases] +
                     [f"void runCases(uint64_t seed, uint8_t *gm, uint8_t *ub) {{ {calls} }}\n"])
