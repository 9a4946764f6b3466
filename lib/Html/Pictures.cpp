#include "Html/Pictures.h"

#include "Html/Drawing.h"
#include "Html/TimePictures.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;

namespace gpuport {
namespace {

constexpr double Left = Drawing::Left, Width = Drawing::Width;
constexpr double Row = 22;
constexpr int64_t SectorBytes = 32, Banks = 32, BankBytes = 4;

/// One of \p Count equal cells across the picture.
struct Cell {
  Cell(int64_t Index, int64_t Count)
      : Step(Width / Count), X(Left + Index * Step) {}

  double middle() const { return X + inner() / 2; }
  double inner() const { return Step - std::min(2.0, Step / 6); }

  double Step, X;
};

void drawLanes(Drawing &Picture, double Y, unsigned Lanes,
               function_ref<const char *(int64_t)> ClassOf) {
  for (unsigned Lane = 0; Lane < Lanes; ++Lane)
    Picture.box(Cell(Lane, Lanes).X, Y, Cell(Lane, Lanes).inner(), Row,
                ClassOf(Lane), "lane " + Twine(Lane));
}

/// The first row of every picture of one warp.
void drawWarp(Drawing &Picture, const LaneSample &Sample, unsigned Lanes,
              StringRef Label) {
  for (unsigned Lane = 0; Lane < Lanes; Lane += Lanes / 8)
    Picture.text(Cell(Lane, Lanes).middle(), 8, Twine(Lane), "small");
  Picture.label(18 + Row / 2, Label);
  drawLanes(Picture, 18, Lanes, [&](int64_t Lane) {
    return Sample.Values.contains(Lane) ? "lane" : "idle";
  });
}

std::string drawBranch(Drawing &Picture, const LaneSample &Sample,
                       unsigned Lanes) {
  constexpr size_t MostWays = 8;
  drawWarp(Picture, Sample, Lanes, "before");
  std::map<int64_t, unsigned, std::greater<>> Ways;
  for (int64_t Way : make_second_range(Sample.Values))
    ++Ways[Way];
  double Y = 18;
  std::vector<std::string> Counts;
  for (const auto &[Way, Count] : Ways) {
    if (Counts.size() == MostWays)
      break;
    Counts.push_back(std::to_string(Count));
    Y += Row + 8;
    Picture.label(Y + Row / 2, "way " + Twine(Counts.size()));
    drawLanes(Picture, Y, Lanes, [&](int64_t Lane) {
      auto Found = Sample.Values.find(Lane);
      return Found == Sample.Values.end() || Found->second != Way ? "idle"
             : Counts.size() % 2                                  ? "good"
                                                                  : "other";
    });
  }
  Y += Row + 8;
  Picture.label(Y + Row / 2, "after");
  drawLanes(Picture, Y, Lanes, [&](int64_t Lane) {
    return Sample.Values.contains(Lane) ? "lane" : "idle";
  });
  return formatv("One warp splits {0} ways, with {1} lanes. It runs them in "
                 "turn, and the grey lanes wait.",
                 Ways.size(), join(Counts, " and "));
}

std::string drawSectors(Drawing &Picture, const LaneSample &Sample,
                        unsigned Lanes) {
  constexpr double Top = 110;
  drawWarp(Picture, Sample, Lanes, "lanes");
  std::map<int64_t, std::set<int64_t>> Sectors;
  for (int64_t Offset : make_second_range(Sample.Values))
    for (int64_t Byte = Offset; Byte < Offset + Sample.Bytes; ++Byte)
      Sectors[Byte / SectorBytes].insert(Byte % SectorBytes);
  // Few sectors are drawn no wider than an eighth, so that their number shows.
  int64_t Slots = std::max<int64_t>(Sectors.size(), 8),
          Slot = (Slots - Sectors.size()) / 2, Used = 0;
  std::map<int64_t, double> Starts;
  double ByteWidth = Cell(0, Slots).inner() / SectorBytes;
  for (const auto &[Sector, Bytes] : Sectors) {
    double X = Starts[Sector] = Cell(Slot++, Slots).X;
    Picture.box(X, Top, ByteWidth * SectorBytes, Row, "wasted",
                "bytes " + Twine(Sector * SectorBytes) + " on");
    for (int64_t Byte : Bytes)
      if (!Bytes.contains(Byte - 1)) {
        int64_t End = Byte;
        while (Bytes.contains(End))
          ++End;
        Picture.box(X + Byte * ByteWidth, Top, (End - Byte) * ByteWidth, Row,
                    "good");
      }
    Used += Bytes.size();
  }
  for (auto [Lane, Offset] : Sample.Values)
    Picture.line(Cell(Lane, Lanes).middle(), 18 + Row,
                 Starts[Offset / SectorBytes] +
                     (Offset % SectorBytes + Sample.Bytes / 2.0) * ByteWidth,
                 Top, "wire");
  Picture.label(Top + Row / 2, "sectors");
  int64_t Moved = Sectors.size() * SectorBytes;
  return formatv("{0} touch {1}: {2} of the {3} bytes moved are wanted ({4}%).",
                 countOf(Sample.Values.size(), "lane"),
                 countOf(Sectors.size(), "sector"), Used, Moved,
                 100 * Used / std::max<int64_t>(Moved, 1));
}

std::string drawBanks(Drawing &Picture, const LaneSample &Sample,
                      unsigned Lanes) {
  constexpr double Top = 110, TallestStack = 64;
  drawWarp(Picture, Sample, Lanes, "lanes");
  std::array<std::set<int64_t>, Banks> Words;
  for (auto [Lane, Offset] : Sample.Values) {
    for (int64_t Word = Offset / BankBytes;
         Word * BankBytes < Offset + Sample.Bytes; ++Word)
      Words[Word % Banks].insert(Word);
    Picture.line(Cell(Lane, Lanes).middle(), 18 + Row,
                 Cell(Offset / BankBytes % Banks, Banks).middle(), Top, "wire");
  }
  size_t Deepest = max_element(Words, [](auto &A, auto &B) {
                     return A.size() < B.size();
                   })->size();
  double Step = std::min(8.0, TallestStack / std::max<size_t>(Deepest, 1));
  for (auto [Bank, Wanted] : enumerate(Words)) {
    Cell Place(Bank, Banks);
    const char *Class = Wanted.empty()                         ? "idle"
                        : Sample.Cost > 0 && Wanted.size() > 1 ? "bad"
                                                               : "good";
    Picture.box(Place.X, Top, Place.inner(), Row, Class,
                "bank " + Twine(Bank) + ": " + countOf(Wanted.size(), "word"));
    Picture.text(Place.middle(), Top + Row / 2, Twine(Bank),
                 Wanted.empty() ? "small" : "small on");
    for (size_t Depth = 0; Depth < Wanted.size(); ++Depth)
      Picture.box(Place.X, Top + Row + 4 + Depth * Step, Place.inner(),
                  Step * 0.7, Class);
  }
  Picture.label(Top + Row / 2, "banks");
  Picture.label(Top + Row + 10, "words");
  if (Sample.Cost == 0)
    return "No conflict: lanes that are served together use different banks, "
           "or the same word.";
  return formatv("One bank is asked for {0} different words, and gives one at "
                 "a time: {1}.",
                 Deepest, countOf(Sample.Cost, "conflict"));
}

using DrawSample = std::string (*)(Drawing &, const LaneSample &, unsigned);

/// The costliest line of each kernel, with the two sides of a kernel together.
json::Array sampleFigures(ArrayRef<Column> Columns, StringRef Kind,
                          DrawSample Draw) {
  constexpr size_t MostKernels = 4;
  MapVector<StringRef, std::map<const Column *, const LineProfile *>> Kernels;
  auto CostOf = [&](const LineProfile *Line) {
    return std::pair(Line->Samples.find(Kind)->second.Cost, Line->cost());
  };
  for (const Column &Side : Columns)
    for (const LineProfile &Line : Side.Lines)
      if (Line.Samples.contains(Kind))
        if (const LineProfile *&Worst = Kernels[Line.Kernel][&Side];
            !Worst || CostOf(&Line) > CostOf(Worst))
          Worst = &Line;
  auto Ranked = Kernels.takeVector();
  auto RankOf = [&](const auto &Kernel) {
    return std::pair(-CostOf(Kernel.second.begin()->second).first,
                     Kernel.first);
  };
  sort(Ranked,
       [&](const auto &A, const auto &B) { return RankOf(A) < RankOf(B); });
  json::Array Figures;
  for (const auto &[Kernel, Sides] : ArrayRef(Ranked).take_front(MostKernels))
    for (auto [Side, Line] : Sides) {
      Drawing Picture;
      std::string Caption = Draw(Picture, Line->Samples.find(Kind)->second,
                                 Side->Side->Gpu->WarpSize);
      Figures.push_back(Picture.finish(
          formatv("{0}, line {1} · {2}", Kernel, Line->Line, Side->title()),
          Side->sourceLine(Line->File, Line->Line), Caption));
    }
  return Figures;
}

json::Value drawWidths(StringRef Kernel, int64_t Threads) {
  Drawing Picture;
  int64_t Slots = alignTo(Threads, 64);
  double Scale = Width / Slots, Y = 18;
  Picture.text(Left, 8, "thread 0", "small start");
  Picture.text(Left + Threads * Scale, 8, Twine(Threads - 1), "small label");
  std::vector<std::string> Sentences;
  for (int64_t Lanes : {32, 64}) {
    int64_t Warps = divideCeil(Threads, Lanes);
    Picture.label(Y + 16, Twine(Lanes) + " lanes");
    for (int64_t Warp = 0; Warp < Warps; ++Warp) {
      double X = Left + Warp * Lanes * Scale, Whole = Lanes * Scale - 3;
      Picture.box(X, Y, Whole, 32, "idle");
      Picture.box(X, Y, std::min(Whole, (Threads - Warp * Lanes) * Scale), 32,
                  Lanes == 32 ? "lane" : "other");
      if ((Warp + 1) * Lanes <= Threads)
        Picture.text(X + Whole / 2, Y + 16,
                     (Whole > 60 ? "warp " : "") + Twine(Warp), "small on");
    }
    Sentences.push_back(formatv("{0} of {1} with {2} idle",
                                countOf(Warps, "warp"), Lanes,
                                countOf(Warps * Lanes - Threads, "lane")));
    Y += 42;
  }
  return Picture.finish(Kernel + ", in blocks of " + countOf(Threads, "thread"),
                        "", "A block is " + join(Sentences, ", or ") + ".");
}

json::Array widthFigures(const Column &Side) {
  constexpr size_t MostFigures = 2;
  std::map<int64_t, StringRef> Sizes;
  for (const LaunchCounts &Launch : Side.Measures.Launches)
    Sizes.emplace(Launch.Block.volume(), Launch.Name);
  json::Array Figures;
  for (auto [Threads, Kernel] : Sizes)
    if (Figures.size() < MostFigures)
      Figures.push_back(drawWidths(Kernel, Threads));
  return Figures;
}

} // namespace

json::Array describePictures(ArrayRef<Column> Columns) {
  json::Array Topics;
  auto Add = [&](StringRef Heading, StringRef Idea, json::Array Figures) {
    if (!Figures.empty())
      Topics.push_back(json::Object{{"heading", Heading},
                                    {"idea", Idea},
                                    {"figures", std::move(Figures)}});
  };
  const Column &Profiled = Columns.front().Side->Run.Records.empty()
                               ? Columns.back()
                               : Columns.front();
  Add("Where the time goes",
      "Each bar is the predicted time of a kernel with one launch shape, or of "
      "one kind of copy. Point at a kernel's bar for what limits it.",
      barFigures(Columns));
  Add("Roofline",
      "Memory limits a kernel under the slope, and arithmetic one under the "
      "flat roof. One far below both is held back by something else. Data in "
      "the cache can lift a kernel above the slope.",
      rooflineFigures(Columns));
  Add("A warp's lanes through a branch",
      "The lanes of a warp run together, so a branch on which they disagree is "
      "run once for each way.",
      sampleFigures(Columns, "branch", drawBranch));
  Add("Lanes to sectors",
      "Global memory moves in sectors of 32 bytes. This is each kernel's "
      "costliest request.",
      sampleFigures(Columns, "global", drawSectors));
  Add("Lanes to banks",
      "Shared memory has 32 banks, each 4 bytes wide. This is each kernel's "
      "costliest request.",
      sampleFigures(Columns, "shared", drawBanks));
  Add("32 against 64 lanes",
      "NVIDIA's GPUs and recent Radeons cut a block into warps of 32 threads; "
      "AMD's data-centre GPUs into wavefronts of 64.",
      widthFigures(Profiled));
  Add("Streams",
      "Work in one stream runs in order; different streams may overlap. The "
      "predicted times are drawn to scale, without the host's own work.",
      timelineFigures(Profiled));
  return Topics;
}

} // namespace gpuport
