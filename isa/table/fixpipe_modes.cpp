#include "isa/table/fixpipe_modes.h"

#include "isa/support/format.h"

namespace ptovm {

TypeSet fixpipeTargets(const Profile &profile, ElementType from, bool scaled) {
  using namespace types;
  const bool isA5 = profile.arch == Arch::A5;
  if (from == ElementType::I32)
    return scaled ? bytes | f16 | (isA5 ? bf16 : i16) : i32;
  if (from == ElementType::F16 && profile.isKirin())
    return scaled ? bytes | i16 : f16;
  if (from != ElementType::F32)
    return none;
  if (!scaled)
    return floats | bf16;
  return isA5 ? bytes | floats | bf16 | e4m3 | hif8 : bytes;
}

TypeSet accumulatorTypes(const Profile &profile) {
  return types::i32 | (profile.isKirin() ? types::floats : types::f32);
}

std::optional<MissingMode> findMissingMode(const Profile &profile, ElementType from, ElementType to,
                                           bool scaled) {
  const TypeSet targets = fixpipeTargets(profile, from, scaled);
  if (targets.contains(to))
    return std::nullopt;
  MissingMode missing{formatText("the fixpipe of {} does not convert {} to {} {} a scale",
                                 profile.name, nameOf(from), nameOf(to),
                                 scaled ? "with" : "without")};
  missing.message += adviseProfiles([&](const Profile &other) {
    return other.has(Feature::Fixpipe) && fixpipeTargets(other, from, scaled).contains(to);
  });
  if (fixpipeTargets(profile, from, !scaled).contains(to))
    missing.help = scaled ? "leave the scale out" : "use .quant with a word, or .vquant";
  else if (!targets.empty())
    missing.help = "it can give " + targets.str();
  return missing;
}

} // namespace ptovm
