// Typed indices, so that one kind of id cannot be used in place of another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace ptovm {

enum class FileId : uint32_t {};
enum class LocationId : uint32_t {};
enum class CodeIndex : uint32_t {};
enum class RegisterId : uint32_t {};
enum class GlobalId : uint32_t {};
enum class ViewId : uint32_t {};
enum class TileId : uint32_t {};
enum class EventId : uint32_t {};
enum class FifoId : uint32_t {};
enum class PrivateId : uint32_t {};
enum class KernelId : uint32_t {};
enum class RankId : uint32_t {};

template <typename Id>
  requires std::is_enum_v<Id>
constexpr size_t indexOf(Id id) {
  return static_cast<size_t>(id);
}

constexpr CodeIndex following(CodeIndex index) {
  return CodeIndex{static_cast<uint32_t>(index) + 1};
}
constexpr CodeIndex preceding(CodeIndex index) {
  return CodeIndex{static_cast<uint32_t>(index) - 1};
}

/// A vector that only `Id` can index.
template <typename Id, typename T>
class IdVector : public std::vector<T> {
  using Base = std::vector<T>;

public:
  using Base::Base;

  T &operator[](Id id) { return Base::operator[](indexOf(id)); }
  const T &operator[](Id id) const { return Base::operator[](indexOf(id)); }
  bool contains(Id id) const { return indexOf(id) < this->size(); }
  Id nextId() const { return static_cast<Id>(this->size()); }

  Id add(T value) {
    Id id = nextId();
    this->push_back(std::move(value));
    return id;
  }
};

/// Every id below a count: `for (TileId id : IdRange(module.tiles.nextId()))`.
template <typename Id>
class IdRange {
public:
  struct Iterator {
    size_t index;
    Id operator*() const { return static_cast<Id>(index); }
    void operator++() { ++index; }
    bool operator==(const Iterator &) const = default;
  };

  explicit IdRange(Id end) : IdRange(Id{}, end) {}
  IdRange(Id begin, Id end) : begin_(begin), end_(end) {}
  Iterator begin() const { return {indexOf(begin_)}; }
  Iterator end() const { return {indexOf(end_)}; }

private:
  Id begin_;
  Id end_;
};

} // namespace ptovm
