#include "isa/analysis/control_flow.h"
#include "tests/unit/support/programs.h"

#include <doctest/doctest.h>

namespace ptovm::test {

TEST_CASE("each kind of instruction has its own edges") {
  const Module module =
      assembleText("top:\nnop\nbeq 0, 1, top\ncall f\njmp top\nhalt\n.func f\n.endfunc");
  const auto text = [&](uint32_t index) {
    const Edges edges = edgesOf(module, CodeIndex{index});
    std::string all;
    for (const std::optional<CodeIndex> edge : {edges.next, edges.branch, edges.callee})
      all += edge ? std::to_string(indexOf(*edge)) : "-";
    return edges.returns ? all + " returns" : all;
  };
  CHECK(text(0) == "1--");
  CHECK(text(1) == "20-");
  CHECK(text(2) == "3-5");
  CHECK(text(3) == "-0-");
  CHECK(text(4) == "---");
  CHECK(text(5) == "--- returns");
}

TEST_CASE("the call graph gives each function that is called once, even from dead code") {
  const Module module = assembleText(R"(
    halt
    call first
.func first
    call second
    call first
.endfunc
.func unused
.endfunc
.func second
    call first
.endfunc)");
  const Section &section = module.kernels.front().sections.front();
  const CallGraph calls(module);
  CallGraph::Visited visited;
  std::vector<CodeIndex> starts;
  for (const IdRange<CodeIndex> body : calls.bodiesFrom({section.begin, section.end}, visited))
    starts.push_back(*body.begin());
  CHECK(starts == std::vector{section.begin, module.functions[0].begin, module.functions[2].begin});
  CHECK(calls.bodiesFrom({section.begin, section.end}, visited).size() == 1);
}

} // namespace ptovm::test
