#include "tools/trim/proof/left_out_code.h"

#include "isa/analysis/control_flow.h"
#include "tools/trim/proof/hidden_effects.h"
#include "tools/trim/proof/source_outline.h"

#include <deque>
#include <set>

namespace ptovm::trim {
namespace {

bool isLibraryFile(const SourceMap &sources, const SourceFile &file) {
  return sources.portablePathOf(file) != file.path;
}

} // namespace

class LeftOutCode::Finder {
public:
  explicit Finder(LeftOutCode &result) : result_(result), sources_(result.module_.sources) {
    for (const SourceFile &file : sources_.files)
      learn(file, outlines_.emplace_back(file));
    for (const Instruction &instruction : result.module_.code)
      for (const LocationId id : sources_.chainFrom(instruction.location))
        place(id);
    for (const auto &[file, outline] : llvm::enumerate(outlines_)) {
      for (const Leaf &leaf : outline.leaves)
        survey(leaf, outline, inFiles_[file]);
      if (isUsersCxx(sources_.files[static_cast<FileId>(file)]))
        findHiddenEffects(file);
    }
    addCallersOfConditionalWorkers();
    for (const auto &[frame, places] : frames_)
      search(frame, places);
  }

private:
  using Span = SourceOutline::Span;
  using Leaf = SourceOutline::Leaf;
  using Arm = SourceOutline::Arm;
  /// The locations that have instructions, by their offsets.
  using Places = std::multimap<size_t, LocationId>;
  /// One use of a function or a macro.
  struct Frame {
    std::optional<LocationId> use;
    size_t file = 0;
    const SourceOutline::Body *body = nullptr;

    auto operator<=>(const Frame &) const = default;
  };

  static auto within(const Places &places, Span span) {
    return llvm::make_second_range(llvm::make_range(
        places.lower_bound(span.begin), places.lower_bound(std::max(span.begin, span.end))));
  }

  bool isUsersCxx(const SourceFile &file) const {
    return file.language == Language::Cxx && !isLibraryFile(sources_, file);
  }

  void learn(const SourceFile &file, const SourceOutline &outline) {
    if (!isUsersCxx(file))
      return;
    effects_.addMacrosOf(file.text);
    for (const SourceOutline::Body &body : outline.bodies)
      if (!body.name.starts_with("]"))
        effects_.addFunction(body.name, body.span.in(file.text));
  }

  void findHiddenEffects(size_t file) {
    const llvm::StringRef text = sources_.files[static_cast<FileId>(file)].text;
    const auto look = [&](Span span, const SourceOutline::Body *body) {
      const bool chooses = body && effects_.choosesWork(span.in(text));
      if (chooses) {
        conditionalWorkers_.insert(body->name);
        choices_.emplace(body, span);
      }
      const auto ids = within(inFiles_[file], span);
      if (!ids.empty() && (chooses || effects_.changesVariables(span.in(text))))
        result_.withHiddenEffects_.insert(ids.begin(), ids.end());
    };
    // The statements of a lambda are leaves of their own.
    for (const Leaf &leaf : outlines_[file].leaves)
      look({leaf.span.begin, leaf.span.begin + leaf.span.in(text).split('{').first.size()},
           leaf.body);
    for (const Arm &arm : outlines_[file].arms)
      look(arm.head, arm.body);
  }

  bool callsConditionalWorker(const Leaf &leaf) const {
    return llvm::any_of(leaf.callees,
                        [&](llvm::StringRef name) { return conditionalWorkers_.contains(name); });
  }

  void addCallersOfConditionalWorkers() {
    for (size_t known = 0; known != conditionalWorkers_.size();) {
      known = conditionalWorkers_.size();
      for (const SourceOutline &outline : outlines_)
        for (const Leaf &leaf : outline.leaves)
          if (leaf.body && callsConditionalWorker(leaf))
            conditionalWorkers_.insert(leaf.body->name);
    }
  }

  void place(LocationId id) {
    const SourceLocation &location = sources_.locations[id];
    const size_t file = indexOf(location.file);
    const size_t offset = outlines_[file].offsetOf(location);
    // An end that the assembler adds has an empty place after the last statement.
    if (location.length == 0 || !placed_.insert(id).second || isInStandardLibrary(sources_, id))
      return;
    inFiles_[file].emplace(offset, id);
    if (const SourceOutline::Body *body = outlines_[file].bodyAt(offset))
      frames_[{location.parent, file, body}].emplace(offset, id);
  }

  void survey(const Leaf &leaf, const SourceOutline &outline, const Places &inFile) {
    if (!leaf.body)
      return;
    if (within(inFile, leaf.span).empty())
      result_.unseenCallees_.insert(leaf.callees.begin(), leaf.callees.end());
    if (leaf.mayWork && llvm::any_of(outline.arms, [&](const Arm &arm) {
          return arm.body == leaf.body && arm.span.holds(leaf.span.begin);
        }))
      conditionalWorkers_.insert(leaf.body->name);
  }

  void mark(const Frame &frame, const Places &places, Span span, Gap gap = Gap::Work) {
    const auto widen = [gap](Gap &known) { known = std::max(known, gap); };
    const auto next = places.lower_bound(span.begin);
    if (next != places.begin())
      widen(result_.after_[std::prev(next)->second]);
    if (next != places.end())
      widen(result_.before_[next->second]);
    for (const Arm &loop : outlines_[frame.file].loops)
      if (loop.span.holds(span.begin) && (next == places.end() || !loop.span.holds(next->first)))
        for (const LocationId head : within(places, loop.head))
          widen(result_.before_[head]);
  }

  void guard(const Places &places, Span span) {
    const GuardId guard{guardCount_++};
    for (const LocationId id : within(places, span))
      result_.guards_[id].push_back(guard);
  }

  void search(const Frame &frame, const Places &places, const Arm &arm) {
    const auto hasLeaf = [&](Span span, auto fits) {
      return llvm::any_of(outlines_[frame.file].leaves, [&](const Leaf &leaf) {
        return leaf.body == frame.body && span.holds(leaf.span.begin) && fits(leaf);
      });
    };
    const auto isLostWork = [&](const Leaf &leaf) {
      return leaf.mayWork && within(places, leaf.span).empty();
    };
    if (within(places, arm.span).empty() && hasLeaf(arm.span, isLostWork))
      mark(frame, places, arm.span,
           hasLeaf(arm.span, [](const Leaf &leaf) { return leaf.mayWork && !leaf.isFlag(); })
               ? Gap::Work
               : Gap::Flags);
    if (!within(places, arm.head).empty())
      return;
    // A jump or a case that is always taken leaves out what it skips.
    if ((arm.isSwitch || hasLeaf(arm.span, std::mem_fn(&Leaf::jumps))) &&
        hasLeaf({arm.span.begin, frame.body->span.end}, isLostWork))
      mark(frame, places, {arm.span.end, arm.span.end});
    guard(places, arm.span);
  }

  void search(const Frame &frame, const Places &places) {
    bool isPlain = true;
    for (const Arm &arm : outlines_[frame.file].arms)
      if (arm.body == frame.body) {
        isPlain = false;
        search(frame, places, arm);
      }
    for (const Leaf &leaf : outlines_[frame.file].leaves) {
      if (leaf.body != frame.body)
        continue;
      const bool isSeen = !within(places, leaf.span).empty();
      isPlain &= isSeen && leaf.isLoneCall;
      if (!isSeen && callsConditionalWorker(leaf))
        mark(frame, places, leaf.span);
    }
    for (const auto &[body, span] : llvm::make_range(choices_.equal_range(frame.body))) {
      mark(frame, places, span);
      mark(frame, places, {span.end, span.end});
      guard(places, span);
    }
    if (!isPlain && frame.use)
      result_.impureUses_.insert(*frame.use);
  }

  LeftOutCode &result_;
  const SourceMap &sources_;
  std::deque<SourceOutline> outlines_;
  llvm::DenseSet<LocationId> placed_;
  std::map<size_t, Places> inFiles_;
  std::map<Frame, Places> frames_;
  /// Functions and macros that may leave no instruction, and yet work in another configuration.
  llvm::StringSet<> conditionalWorkers_;
  HiddenEffects effects_;
  std::multimap<const SourceOutline::Body *, Span> choices_;
  uint32_t guardCount_ = 0;
};

bool isInStandardLibrary(const SourceMap &sources, LocationId location) {
  return isLibraryFile(sources, sources.files[sources.locations[location].file]);
}

LeftOutCode::LeftOutCode(const Module &module, bool speculates) : module_(module) {
  const Finder finder(*this);
  if (speculates)
    return;
  before_.clear();
  after_.clear();
  guards_.clear();
  unseenCallees_.clear();
}

// A statement may be many instructions, and only its first or its last has the mark.
Gap LeftOutCode::gapAt(CodeIndex index, CodeIndex neighbour, const Marks &marks) const {
  const SourceMap &sources = module_.sources;
  Gap gap = Gap::None;
  if (marks.empty())
    return gap;
  for (const LocationId id : sources.chainFrom(module_.code[index].location))
    if (marks.contains(id) &&
        (!module_.code.contains(neighbour) || leavesBody(module_.code[neighbour]) ||
         !llvm::is_contained(sources.chainFrom(module_.code[neighbour].location), id)))
      gap = std::max(gap, marks.lookup(id));
  return gap;
}

Gap LeftOutCode::before(CodeIndex index) const { return gapAt(index, preceding(index), before_); }

Gap LeftOutCode::after(CodeIndex index) const { return gapAt(index, following(index), after_); }

Guards LeftOutCode::guardsOf(CodeIndex index) const {
  Guards guards;
  for (const LocationId id : module_.sources.chainFrom(module_.code[index].location))
    if (const auto found = guards_.find(id); found != guards_.end())
      llvm::append_range(guards, found->second);
  return guards;
}

bool LeftOutCode::isShared(LocationId statement) const {
  return llvm::any_of(module_.sources.chainFrom(statement), [&](LocationId id) {
    const std::string &name = module_.sources.locations[id].macro;
    return !name.empty() && unseenCallees_.contains(name);
  });
}

} // namespace ptovm::trim
