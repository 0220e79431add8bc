#include "interp/check/memory/write_origins.h"

#include "interp/state/estimated_bytes.h"

#include <algorithm>

namespace ptovm {
namespace {

LineMask bytesOfAccess(const event::ScalarAccess &access) {
  return maskOf(access.address.line().offset(), bytesAt(access.address, access.value.type));
}

} // namespace

void WriteOrigins::deposit(Tags &tags, const Tag &tag) {
  Tag *same = std::ranges::find(tags, tag.bytes, &Tag::bytes);
  if (same == tags.end())
    return tags.push_back(tag);
  same->release.join(tag.release);
  same->store = tag.store;
  if (same->soleWriter != tag.soleWriter)
    same->soleWriter.reset();
}

void WriteOrigins::write(const event::ScalarAccess &access, Stamp issue, const Knowledge &release) {
  State &state = state_.edit();
  const CoreId core = access.origin.core;
  const GmAddress line = access.address.line();
  const bool isStore = access.kind == event::ScalarAccess::Kind::CachedStore ||
                       access.kind == event::ScalarAccess::Kind::BypassStore;
  const Tag tag{bytesOfAccess(access), core, isStore ? std::optional(issue) : std::nullopt,
                release};
  if (access.kind == event::ScalarAccess::Kind::CachedStore)
    deposit(state.dirty[{core, line}], tag);
  else if (access.kind == event::ScalarAccess::Kind::Atomic)
    deposit(state.memory[line], tag);
  else
    state.posted[{core, access.posted}] = {line, {tag}};
}

void WriteOrigins::fill(CoreId core, GmAddress line) {
  if (const auto tags = state_->memory.find(line); tags != state_->memory.end()) {
    Tags copy = tags->second;
    state_.edit().filled[{core, line}] = std::move(copy);
  }
}

void WriteOrigins::remove(const event::LineRemoved &removal) {
  State &state = state_.edit();
  const CoreId core = removal.origin.core;
  state.filled.erase({core, removal.line});
  auto dirty = state.dirty.extract({core, removal.line});
  if (dirty && removal.writeBack)
    state.posted[{core, *removal.writeBack}] = {removal.line, std::move(dirty.mapped())};
}

void WriteOrigins::land(CoreId core, IssueId write) {
  State &state = state_.edit();
  if (const auto posted = state.posted.extract({core, write}))
    for (const Tag &tag : posted.mapped().tags)
      deposit(state.memory[posted.mapped().line], tag);
}

Knowledge WriteOrigins::read(const event::ScalarAccess &access, const Clock *relier) const {
  const CoreId core = access.origin.core;
  llvm::ArrayRef<Tag> tags;
  if (access.kind == event::ScalarAccess::Kind::CachedLoad) {
    if (const auto copy = state_->filled.find({core, access.address.line()});
        copy != state_->filled.end())
      tags = copy->second;
  } else if (const auto line = state_->memory.find(access.address.line());
             line != state_->memory.end()) {
    tags = line->second;
  }
  const auto isReliedOn = [&](const Tag &tag) {
    return relier && (tag.soleWriter == core || (tag.store && relier->knows(*tag.store)));
  };
  Knowledge gain;
  for (const Tag &tag : tags)
    if ((tag.bytes & bytesOfAccess(access)) != 0 && !isReliedOn(tag))
      gain.join(tag.release);
  return gain;
}

Knowledge WriteOrigins::read(Buffer buffer, const Region &region) const {
  Knowledge gain;
  if (!buffer.isGm())
    return gain;
  const ByteRange bounds = region.bounds();
  for (auto line = state_->memory.lower_bound(buffer.address(bounds.begin).line());
       line != state_->memory.end() && line->first < buffer.address(bounds.end); ++line) {
    const LineMask bytes = maskOf(line->first.offset(), region);
    for (const Tag &tag : line->second)
      if ((tag.bytes & bytes) != 0)
        gain.join(tag.release);
  }
  return gain;
}

int64_t WriteOrigins::heldBytes() const {
  return estimated_bytes::taggedLine *
         (std::ssize(state_->memory) + std::ssize(state_->filled) + std::ssize(state_->dirty));
}

void WriteOrigins::describe(Canon &canon) const {
  const auto describeTags = [&](char place, size_t owner, GmAddress line, const Tags &tags) {
    for (const Tag &tag : tags) {
      canon.unordered([&] {
        canon.add(place, owner, line, tag.bytes, tag.soleWriter.value_or(CoreId{UINT32_MAX}));
        if (tag.store)
          canon.stamp(*tag.store);
        canon.knowledge(tag.release);
      });
    }
  };
  for (const auto &[line, tags] : state_->memory)
    describeTags('M', 0, line, tags);
  for (const auto &[key, tags] : state_->filled)
    describeTags('F', indexOf(key.first), key.second, tags);
  for (const auto &[key, tags] : state_->dirty)
    describeTags('D', indexOf(key.first), key.second, tags);
  size_t position = 0;
  for (const auto &[key, write] : state_->posted)
    describeTags('P', position++, write.line, write.tags);
}

} // namespace ptovm
