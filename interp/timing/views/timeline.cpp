#include "interp/engine/describe_code.h"
#include "interp/timing/views/svg_canvas.h"
#include "interp/timing/views/trace.h"
#include "isa/support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace ptovm {
namespace {

// More than this would be unreadable, and slow to open.
constexpr int64_t mostDrawnSlices = 5000;
constexpr int64_t mostBarsInLane = 200;
constexpr size_t mostDrawnCores = 32;
constexpr size_t mostDrawnArrows = 2000;
constexpr size_t mostListedFindings = 12;

constexpr int64_t plotLeft = 170 * pixel;
constexpr int64_t plotTop = 78 * pixel;
constexpr int64_t plotWidth = 800 * pixel;
constexpr int64_t pictureWidth = plotLeft + plotWidth + 30 * pixel;
constexpr int64_t laneHeight = 28 * pixel;
constexpr int64_t barHeight = 16 * pixel;
constexpr int64_t blockGap = 8 * pixel;
constexpr int64_t textHeight = 18 * pixel;
constexpr int64_t letterWidth = 61;

std::vector<std::string> wrapWords(llvm::StringRef text, size_t width) {
  std::vector<std::string> lines(1);
  for (llvm::StringRef word : llvm::split(text, ' ')) {
    if (!lines.back().empty() && lines.back().size() + word.size() >= width)
      lines.emplace_back();
    lines.back() += word.str() + " ";
  }
  return lines;
}

/// From top to bottom as data flows through a core.
constexpr std::array<Pipe, pipeCount> pipesTopDown{Pipe::S,   Pipe::MTE2, Pipe::MTE1, Pipe::M,
                                                   Pipe::FIX, Pipe::V,    Pipe::MTE3, Pipe::Dma};

bool isBookkeeping(const Slice &slice) { return slice.kind <= TimedStep::Kind::Issue; }

class TimelinePainter {
public:
  TimelinePainter(const Trace &trace, const Machine &machine)
      : trace_(trace), machine_(machine), cores_(trace.cores) {
    // The last ones that matter to nobody go first.
    for (size_t index = cores_.size(); index-- > 0 && cores_.size() > mostDrawnCores;)
      if (!cores_[index].matters)
        cores_.erase(cores_.begin() + static_cast<ptrdiff_t>(index));
    cores_.resize(std::min(cores_.size(), mostDrawnCores));
  }

  std::string paint() {
    paintLanes();
    paintAxis();
    isSummary_ = needsSummary();
    if (isSummary_) {
      for (const auto &[lane, top] : tops_)
        paintStretches(lane);
    } else {
      for (const Slice &slice : trace_.slices)
        paintSlice(slice);
      paintArrows();
    }
    paintCriticalPath();
    paintMarks();
    paintNotes();
    paintHeading();
    return canvas_.finish(pictureWidth, bottom_ + 12 * pixel);
  }

private:
  bool needsSummary() const {
    std::map<TimedLane, int64_t> bars;
    int64_t drawn = 0;
    for (const Slice &slice : trace_.slices)
      if (tops_.contains(slice.lane) && !isBookkeeping(slice) &&
          (++drawn > mostDrawnSlices ||
           (slice.kind == TimedStep::Kind::Work && ++bars[slice.lane] > mostBarsInLane)))
        return true;
    return !trace_.hasSlices;
  }

  int64_t x(Cycles time) const {
    const TimeSpan window = trace_.window;
    return plotLeft +
           static_cast<int64_t>(
               static_cast<double>(std::clamp(time, window.from, window.to) - window.from) *
               plotWidth / static_cast<double>(window.length()));
  }
  int64_t middle(TimedLane lane) const { return tops_.at(lane) + laneHeight / 2; }

  void paintHeading() {
    const Module &module = machine_.module();
    const llvm::StringRef path =
        module.sources.files.empty() ? "" : llvm::StringRef(module.sources.files.front().path);
    const TimeSpan window = trace_.window;
    canvas_.text("title", {12 * pixel, 24 * pixel},
                 formatText("{}: an estimated {} on a {}{}", llvm::sys::path::filename(path),
                            countOf(static_cast<uint64_t>(trace_.duration), "cycle"),
                            nameOf(trace_.card),
                            window.from > 0 || window.to < trace_.duration
                                ? formatText(", shown from {} to {}", window.from, window.to)
                                : ""));
    canvas_.text(
        "note", {12 * pixel, 44 * pixel},
        "Orange: the critical path. " +
            (isSummary_ ? formatText("A bar's height is how busy its pipe is in {}. "
                                     "--window FROM:TO shows single instructions.",
                                     countOf(static_cast<uint64_t>(trace_.stretchLength), "cycle"))
                        : "Dotted: waiting. Grey arrows: pipe flags. Blue arrows: signals "
                          "between cores."));
  }

  void paintLanes() {
    bottom_ = plotTop;
    std::string block;
    for (const ShownCore &shown : cores_) {
      if (const std::string own = describeBlockOf(machine_, shown.id); own != block) {
        block = own;
        bottom_ += bottom_ == plotTop ? 0 : blockGap;
        canvas_.text("block", {12 * pixel, bottom_ + 12 * pixel}, block);
        bottom_ += 16 * pixel;
      }
      const int64_t top = bottom_;
      for (Pipe pipe : pipesTopDown)
        if (pipe == Pipe::S || trace_.stretches.contains({shown.id, pipe}))
          tops_[{shown.id, pipe}] = std::exchange(bottom_, bottom_ + laneHeight);
      canvas_.box("band", {6 * pixel, top}, pictureWidth - 12 * pixel, bottom_ - top);
      canvas_.text("core", {12 * pixel, top + 13 * pixel}, machine_.core(shown.id).name());
      if (shown.alike > 0)
        canvas_.text("alike", {12 * pixel, top + 25 * pixel},
                     formatText("and {} like it", shown.alike));
      bottom_ += 3 * pixel;
    }
    for (const auto &[lane, top] : tops_)
      canvas_.text("pipe", {plotLeft - 8 * pixel, middle(lane) + 4 * pixel}, nameOf(lane.pipe));
  }

  void paintAxis() {
    const TimeSpan window = trace_.window;
    Cycles step = 1;
    for (size_t round = 0; window.length() / step > plotWidth / (80 * pixel); ++round)
      step = round % 3 == 1 ? step / 2 * 5 : step * 2;
    for (Cycles time = llvm::divideCeilSigned(window.from, step) * step; time <= window.to;
         time += step) {
      canvas_.line("grid", {x(time), plotTop - 4 * pixel}, {x(time), bottom_});
      canvas_.text("tick", {x(time), plotTop - 8 * pixel}, std::to_string(time));
    }
    for (const Cycles time : trace_.launches)
      if (x(time) > std::exchange(lastJoin_, x(time)))
        canvas_.line("join", {x(time), plotTop}, {x(time), bottom_}, "end of launch");
  }

  /// Neighbours of about one height are one bar.
  void paintStretches(TimedLane lane) {
    const auto found = trace_.stretches.find(lane);
    if (found == trace_.stretches.end())
      return;
    const std::vector<LaneStretch> &stretches = found->second;
    const auto heightOf = [&](size_t index) {
      return llvm::divideCeilSigned(stretches[index].busy * (barHeight / pixel),
                                    trace_.spanOfStretch(index).length()) *
             pixel;
    };
    for (size_t first = 0, end = 0; first < stretches.size(); first = end) {
      Cycles busy = 0;
      for (; end < stretches.size() && heightOf(end) == heightOf(first); ++end)
        busy += stretches[end].busy;
      const TimeSpan time{trace_.spanOfStretch(first).from, trace_.spanOfStretch(end - 1).to};
      if (busy > 0)
        canvas_.box(
            formatText("sum {}", nameOf(lane.pipe)),
            {x(time.from), middle(lane) + barHeight / 2 - heightOf(first)},
            x(time.to) - x(time.from), heightOf(first),
            formatText("{}% busy from {} to {}\n{}", 100 * busy / time.length(), time.from, time.to,
                       describeInstruction(machine_.module(), stretches[first].instruction)));
    }
  }

  void paintSlice(const Slice &slice) {
    if (!tops_.contains(slice.lane))
      return;
    const int64_t left = x(slice.start);
    const int64_t length = std::max(x(slice.end) - left, pixel);
    const int64_t centre = middle(slice.lane);
    if (left - x(slice.ready) > 2 * pixel &&
        (slice.kind != TimedStep::Kind::Work || slice.lane.pipe == Pipe::S))
      canvas_.line("wait", {x(slice.ready), centre}, {left, centre});
    if (slice.finished && trace_.window.overlapWith({slice.start, slice.end}) == 0)
      return;
    if (isBookkeeping(slice))
      return paintIssue(slice.lane, left, left + length);

    const std::string hint = formatText(
        "{}{}, {}\n{}", slice.name, slice.bytes ? ", " + describeSize(slice.bytes) : "",
        slice.finished ? formatText("cycles {} to {}", slice.start, slice.end) : "never finished",
        describeInstruction(machine_.module(), slice.instruction));
    if (slice.kind == TimedStep::Kind::Sync)
      return canvas_.box("sync", {left, centre - barHeight / 4}, length, barHeight / 2, hint);

    canvas_.box(formatText("bar {}{}", nameOf(slice.lane.pipe), isPong(slice) ? " pong" : ""),
                {left, centre - barHeight / 2}, length, barHeight, hint);
    for (llvm::StringRef name :
         {llvm::StringRef(slice.name), llvm::StringRef(slice.name).split(' ').first})
      if (static_cast<int64_t>(name.size()) * letterWidth < length)
        return canvas_.text("name", {left + length / 2, centre + 35}, name);
  }

  /// These are many and short, so only what sticks out of the last is drawn.
  void paintIssue(TimedLane lane, int64_t left, int64_t right) {
    int64_t &covered = issuedUpTo_[lane];
    if (right <= covered)
      return;
    left = std::max(left, covered);
    covered = std::max(right, left + 2 * pixel);
    canvas_.box("issue", {left, middle(lane) - 2 * pixel}, covered - left, 4 * pixel);
  }

  /// Every second tile address that an instruction meets is drawn paler.
  bool isPong(const Slice &slice) {
    if (!slice.tileAddress)
      return false;
    std::vector<int64_t> &addresses = tileAddresses_[{slice.lane, slice.instruction}];
    if (!llvm::is_contained(addresses, *slice.tileAddress))
      addresses.push_back(*slice.tileAddress);
    return (llvm::find(addresses, *slice.tileAddress) - addresses.begin()) % 2 == 1;
  }

  void paintArrows() {
    for (const Arrow &arrow : trace_.arrows) {
      const Slice &from = trace_.slices[arrow.from];
      const Slice &to = trace_.slices[arrow.to];
      if (!tops_.contains(from.lane) || !tops_.contains(to.lane) || from.lane == to.lane ||
          to.start > trace_.window.to || ++arrowCount_ > mostDrawnArrows)
        continue;
      const int64_t edge = middle(from.lane) < middle(to.lane) ? barHeight / 4 : -barHeight / 4;
      const SvgCanvas::Point tail{x(std::min(from.end, to.began)), middle(from.lane) + edge};
      const SvgCanvas::Point head{x(to.began), middle(to.lane) - edge};
      if (from.lane.core == to.lane.core) {
        canvas_.line("flag", tail, head, arrow.name);
        continue;
      }
      // Signals are often simultaneous; a bow that grows with the distance keeps them apart.
      const int64_t bow = std::min(std::abs(head.y - tail.y) / 4, 100 * pixel);
      const int64_t between = (tail.x + head.x) / 2;
      canvas_.curve(
          "signal", tail,
          {between - bow < plotLeft ? between + bow : between - bow, (tail.y + head.y) / 2}, head,
          arrow.name);
    }
  }

  /// Under each lane, at each pixel that the path spends a fair part of there.
  void paintCriticalPath() {
    constexpr int64_t columns = plotWidth / pixel;
    const double cyclesPerColumn = static_cast<double>(trace_.window.length()) / columns;
    std::map<TimedLane, std::array<double, columns + 1>> shares;
    for (const auto &[lane, time] : trace_.criticalPath) {
      if (!tops_.contains(lane))
        continue;
      const double from = static_cast<double>(time.from - trace_.window.from) / cyclesPerColumn;
      const double to = static_cast<double>(time.to - trace_.window.from) / cyclesPerColumn;
      for (auto column = static_cast<size_t>(std::max(from, 0.0));
           column < columns && static_cast<double>(column) < to; ++column)
        shares[lane][column] += std::min(to, static_cast<double>(column + 1)) -
                                std::max(from, static_cast<double>(column));
    }
    const auto isMarked = [](double share) { return share >= 0.25; };
    for (const auto &[lane, row] : shares)
      for (const auto *first = llvm::find_if(row, isMarked); first != row.end();) {
        const auto *end = std::find_if_not(first, row.end(), isMarked);
        canvas_.box(
            "critical",
            {plotLeft + (first - row.begin()) * pixel, middle(lane) + barHeight / 2 + pixel},
            (end - first) * pixel, 3 * pixel, "critical path");
        first = std::find_if(end, row.end(), isMarked);
      }
  }

  void paintMark(const FindingMark &mark, size_t number) {
    std::vector<SvgCanvas::Point> centres;
    for (const auto &[lane, time] : mark.spots) {
      if (!tops_.contains(lane))
        continue;
      const SvgCanvas::Point corner{x(time.from), middle(lane) - barHeight / 2};
      canvas_.box("marked", corner, std::max(x(time.to) - corner.x, 2 * pixel), barHeight);
      // Several findings on one slice stand side by side.
      centres.push_back({corner.x + badgesAt_[{lane, corner.x}]++ * 15 * pixel, corner.y});
    }
    if (centres.size() > 1)
      canvas_.line("link", centres[0], centres[1]);
    for (const SvgCanvas::Point centre : centres)
      canvas_.badge(number, centre);
  }

  void paintMarks() {
    for (const auto &[index, mark] :
         llvm::enumerate(llvm::ArrayRef(trace_.marks).take_front(mostListedFindings))) {
      const Diagnostic &finding = mark.finding;
      paintMark(mark, index + 1);
      canvas_.badge(index + 1, {19 * pixel, bottom_ + textHeight - 4 * pixel});
      std::vector<std::string> places;
      places.reserve(finding.sites.size());
      for (const Site &site : finding.sites)
        places.push_back(describePlace(machine_.module(), site.location));
      const std::string heading =
          places.empty() ? "" : " at " + llvm::join(llvm::ArrayRef(places).take_front(2), " and ");
      for (const std::string &words : wrapWords(
               formatText("{}{}: {}", infoOf(finding.code).name, heading, finding.message), 140))
        canvas_.text("finding", {32 * pixel, bottom_ += textHeight}, words);
    }
  }

  void paintNotes() {
    const auto noteLeftOut = [&](size_t all, size_t drawn, llvm::StringRef noun,
                                 llvm::StringRef remedy = {}) {
      if (all > drawn)
        canvas_.text(
            "note", {12 * pixel, bottom_ += textHeight},
            formatText("Not shown: {}.{}", countOf(all - drawn, "more " + noun.str()), remedy));
    };
    if (trace_.window.from > 0 && trace_.window.from >= trace_.duration)
      canvas_.text("note", {12 * pixel, bottom_ += textHeight}, "The run ends before this window.");
    noteLeftOut(trace_.marks.size(), mostListedFindings, "finding");
    noteLeftOut(trace_.cores.size(), mostDrawnCores, "core", " --cores LIST chooses others.");
    noteLeftOut(arrowCount_, mostDrawnArrows, "arrow");
  }

  const Trace &trace_;
  const Machine &machine_;
  std::vector<ShownCore> cores_; ///< Those that are drawn.
  bool isSummary_ = false;
  SvgCanvas canvas_;
  std::map<TimedLane, int64_t> tops_;
  int64_t bottom_ = 0;
  int64_t lastJoin_ = 0;
  size_t arrowCount_ = 0;
  std::map<TimedLane, int64_t> issuedUpTo_;
  std::map<std::pair<TimedLane, CodeIndex>, std::vector<int64_t>> tileAddresses_;
  std::map<std::pair<TimedLane, int64_t>, int64_t> badgesAt_;
};

} // namespace

std::string toTimelineSvg(const Trace &trace, const Machine &machine) {
  return TimelinePainter(trace, machine).paint();
}

} // namespace ptovm
