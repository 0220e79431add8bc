// Which operands an element of a result comes from, as far as a NaN or an infinity is concerned.
#pragma once

#include "interp/engine/machine.h"

namespace ptovm {

/// From harmless to worst.
enum class Finiteness : uint8_t { Finite, Infinite, NotANumber };

Finiteness finitenessOf(Scalar value);

/// `makes inf from 3e+38 and 3e+38`, or nothing if `result` is no worse than one of its sources.
std::string describeMakingOf(Scalar result, llvm::ArrayRef<Scalar> sources);

/// Of one piece of work that has completed, and whose footprint has kept its values.
class Derivation {
public:
  struct Element {
    const WindowValues *values = nullptr;
    int64_t row = 0;
    int64_t col = 0;

    Scalar value() const { return values->at(row, col); }
    int64_t byteOffset() const { return values->window.byteOffset(row, col); }
  };
  /// An element, or the position of a scalar among the operands.
  using Source = std::variant<Element, size_t>;

  Derivation(const Work &work, const Footprint &footprint) : work_(work), footprint_(footprint) {}

  /// The element that the work has computed into a byte, if it has.
  std::optional<Element> resultAt(Buffer buffer, int64_t offset) const;
  /// A source of `result` that is at least that bad.
  std::optional<Source> findSource(Element result, Finiteness least);
  /// The same among the scalar operands alone.
  std::optional<size_t> findScalar(Finiteness least) const;
  /// Whether the work does arithmetic, so that a result without such a source is of its making.
  bool computes() const;
  /// The first element that the work has made so from better ones.
  std::optional<Element> findMade(Finiteness finiteness);

  /// `%t[0, 3] = nan`.
  std::string describe(const Machine &machine, Element element) const;
  /// `makes %t[0, 3] = inf from %a[0, 3] = 6e4 and the scalar 2.0`.
  std::string describeMaking(const Machine &machine, Element result) const;

private:
  struct Search {
    Rect part;
    Finiteness least{};
    std::optional<Element> found;
  };

  /// It may be empty.
  Rect partBehind(Element result, const WindowValues &values) const;
  std::optional<Element> findIn(const WindowValues &source, Rect part, Finiteness least);
  std::string nameOfPart(const Machine &machine, const Window &window, Rect part) const;

  const Work &work_;
  const Footprint &footprint_;
  /// The latest in each source, since a whole row of results often comes from one part of it.
  std::map<const WindowValues *, Search> searches_;
};

} // namespace ptovm
