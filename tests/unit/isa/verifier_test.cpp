#include "isa/verify/verifier.h"
#include "tests/unit/support/programs.h"
#include "tests/unit/support/text.h"

#include <doctest/doctest.h>

namespace ptovm::test {
namespace {

constexpr llvm::StringLiteral soundProgram = R"(
.global x, f32[2,8] = iota(%rank, 1)
.tile %t, vec, f32[2,8]
.event %e, mte2, v
top:
    mov %i, 0
    tload %t, x[%i, 0], record=%e
    view %v, x
    call helper
    bne %i, 0, top
    cmp.lt.i32 %i, 1, 2
.func helper
    nop
.endfunc
.expect x[0, 0] == 0
)";

struct ModuleDamage {
  llvm::StringRef refusal;
  void (*apply)(Module &);
};

Instruction &codeAt(Module &module, uint32_t index) { return module.code[CodeIndex{index}]; }

template <typename Kind>
Kind &operandAt(Module &module, uint32_t index, size_t position) {
  return std::get<Kind>(codeAt(module, index).operands[position]);
}

// clang-format off
constexpr ModuleDamage moduleDamages[] = {
  {"profile",            [](Module &m) { m.arch = Arch{7}; }},
  {"card",               [](Module &m) { m.card = Card::Ascend950PR; m.arch = Arch::A2A3; }},
  {"64 ranks",           [](Module &m) { m.ranks = 0; }},
  {"blocks",             [](Module &m) { m.blocks = UINT32_MAX; }},
  {"list of registers",  [](Module &m) { m.registers.clear(); }},
  {"already defined",    [](Module &m) { m.registers.back() = "t"; }},
  {"element type",       [](Module &m) { m.globals.front().type = ElementType{99}; }},
  {"too large",          [](Module &m) { m.globals.front().shape = {INT64_MAX, 2}; }},
  {"initial value",      [](Module &m) { m.globals.front().initializer.arguments.pop_back(); }},
  {"expression",         [](Module &m) { m.globals.front().initializer.arguments[0].postfix = {{Operator::Add}}; }},
  {"buffer",             [](Module &m) { m.tiles.front().type.space = Space{50}; }},
  {"not an address",     [](Module &m) { m.tiles.front().address = INT64_MAX; }},
  {"does not fit",       [](Module &m) { m.tiles.front().type.pitch = {INT64_MAX, INT64_MAX}; }},
  {"fractal=",           [](Module &m) { m.tiles.front().type.fractalBytes = 0; }},
  {"this view differs",  [](Module &m) { m.views.front().dimensions = 1; }},
  {"pipe",               [](Module &m) { m.events.front().to = Pipe{9}; }},
  {"opcode 1791",        [](Module &m) { codeAt(m, 0).opcode = Opcode{0x6FF}; }},
  {"operand form",       [](Module &m) { codeAt(m, 0).form = 1; }},
  {"number of operands", [](Module &m) { codeAt(m, 0).operands.pop_back(); }},
  {"invalid operand",    [](Module &m) { codeAt(m, 0).operands[1] = Pipe::V; }},
  {"invalid operand",    [](Module &m) { operandAt<Value>(m, 0, 0).reg = RegisterId{0}; }},
  {"invalid register",   [](Module &m) { operandAt<TensorRef>(m, 1, 1).subscripts[0].start.reg = RegisterId{99}; }},
  {"invalid index",      [](Module &m) { operandAt<TensorRef>(m, 1, 1).subscripts[1].start.constant = Scalar::ofDouble(1); }},
  {"as many indices",    [](Module &m) { operandAt<TensorRef>(m, 1, 1).subscripts.pop_back(); }},
  {"invalid tensor",     [](Module &m) { operandAt<TensorRef>(m, 1, 1).base = GlobalId{1}; }},
  {"invalid tile",       [](Module &m) { operandAt<TileRef>(m, 1, 0).tile = TileId{1}; }},
  {"invalid event",      [](Module &m) { codeAt(m, 1).attributes[0].value = EventId{1}; }},
  {"invalid attribute",  [](Module &m) { codeAt(m, 5).attributes[1].value = Word{6}; }},
  {"order of attributes",[](Module &m) { std::swap(codeAt(m, 5).attributes[0], codeAt(m, 5).attributes[1]); }},
  {"needs a modifier",   [](Module &m) { codeAt(m, 5).attributes.clear(); }},
  {"outside this",       [](Module &m) { operandAt<CodeIndex>(m, 3, 0) = CodeIndex{8}; }},
  {"outside this",       [](Module &m) { operandAt<CodeIndex>(m, 4, 2) = CodeIndex{7}; }},
  {"branch target",      [](Module &m) { operandAt<CodeIndex>(m, 4, 2) = CodeIndex{9}; }},
  {"section or function",[](Module &m) { codeAt(m, 6).opcode = Opcode::Nop; }},
  {"layout of code",     [](Module &m) { m.functions.front().begin = CodeIndex{6}; }},
  {"cube core lacks",    [](Module &m) { m.kernels.front().sections[0].kind = CoreKind::Cube; }},
  {"launch",             [](Module &m) { m.launches.push_back(KernelId{1}); }},
  {"parameter",          [](Module &m) { m.kernels.front().parameters.push_back({"p", RegisterId{99}}); }},
  {"expectation",        [](Module &m) { m.expectations[0].operand.rank = Value::ofRegister({}); }},
  {"at least one value", [](Module &m) { m.expectations[0].values.clear(); }},
  {"finding code",       [](Module &m) { m.allowed.push_back(Code{99}); }},
  {"invalid location",   [](Module &m) { codeAt(m, 0).location = LocationId{999}; }},
  {"chain of locations", [](Module &m) { m.sources.locations.front().parent = LocationId{0}; }},
  {"source file",        [](Module &m) { m.sources.files.clear(); }},
};
// clang-format on

} // namespace

TEST_CASE("the verifier names each kind of damage") {
  const Module sound = assembleText(soundProgram);
  REQUIRE(verify(sound).empty());
  for (const ModuleDamage &damage : moduleDamages) {
    CAPTURE(&damage - moduleDamages);
    Module module = sound;
    damage.apply(module);
    const Diagnostics refusals = verify(module);
    CHECK(mentions(refusals.empty() ? "accepted" : refusals.front().message, damage.refusal));
  }
}

} // namespace ptovm::test
