#include "assembler/builder/forms.h"

#include <algorithm>

namespace ptovm {
namespace {

bool matchOperands(const OperandForm &form, size_t position, size_t count, OperandTest fits,
                   FormMatch &match) {
  const size_t next = match.positions.size();
  const auto rest = llvm::ArrayRef(form.operands).drop_front(position);
  const auto required = static_cast<size_t>(std::ranges::count_if(
      rest, [](const OperandSpec &spec) { return !spec.optional && !spec.repeated; }));
  const bool repeats = !rest.empty() && rest.back().repeated;
  if (count - next < required || (count - next > rest.size() && !repeats))
    return false;
  if (next == count)
    return true;
  if (rest[0].repeated) {
    while (match.positions.size() < count && fits(match.positions.size(), rest[0]))
      match.positions.push_back(position++);
    if (match.positions.size() == count)
      return true;
  } else if (fits(next, rest[0])) {
    match.positions.push_back(position);
    if (matchOperands(form, position + 1, count, fits, match))
      return true;
  }
  match.positions.truncate(next);
  return rest[0].optional && matchOperands(form, position + 1, count, fits, match);
}

} // namespace

std::optional<FormMatch> matchForm(const Signature &signature, size_t count, OperandTest fits) {
  FormMatch match;
  for (const OperandForm &form : signature.forms) {
    if (matchOperands(form, 0, count, fits, match))
      return match;
    ++match.form;
  }
  return std::nullopt;
}

} // namespace ptovm
