#include "Html/TimePictures.h"

#include "Execute/Bottleneck.h"
#include "Execute/ProfileReport.h"
#include "Html/Drawing.h"
#include "Target/Performance.h"

#include <cmath>

using namespace llvm;

namespace gpuport {
namespace {

constexpr double Left = Drawing::Left, Width = Drawing::Width;
constexpr double Row = 22;
constexpr size_t MostShown = 12;

ArrayRef<Activity> shownTimes(const Column &Side) {
  return ArrayRef(Side.Measures.Times).take_front(MostShown);
}

json::Value drawBars(const Column &Side, double Longest) {
  const Target &Gpu = *Side.Side->Gpu;
  Drawing Picture;
  double Y = 8;
  std::string Caption = "Times are " + describePrediction(Gpu) + ".";
  for (auto [Number, Each] : enumerate(shownTimes(Side))) {
    std::string Tip;
    if (Each.Kernel) {
      Bottleneck Limit = bottleneckOf(*Each.Kernel, Gpu);
      Tip = Limit.Cause + " " + Limit.Advice;
    }
    Picture.text(Left, Y,
                 formatv("{0}. {1}, {2}", Number + 1, titleOf(Each),
                         countOf(Each.Calls, "call")),
                 "small start");
    Picture.label(Y + 17, describeTime(Each.Total));
    Picture.box(Left, Y + 9, Width, 16, "track");
    Picture.box(Left, Y + 9, std::max(Width * Each.Total / Longest, 0.5), 16,
                Each.Kernel ? "good" : "lane", Tip);
    Y += 38;
  }
  if (auto Kernel =
          find_if(Side.Measures.Times, std::mem_fn(&Activity::Kernel));
      Kernel != Side.Measures.Times.end())
    Caption += " The longest kernel is " + Kernel->Name + ". " +
               bottleneckOf(*Kernel->Kernel, Gpu).Cause;
  return Picture.finish(Side.title(), "", Caption);
}

/// Both axes are logarithmic. Values beyond them are drawn at their ends.
struct Axes {
  static constexpr int LeastIntensity = -2, MostIntensity = 4, LeastRate = 0,
                       MostRate = 6;
  static constexpr double Top = 12, Height = 260;

  static double along(double Value, int Least, int Most) {
    return std::clamp((std::log10(Value) - Least) / (Most - Least), 0.0, 1.0);
  }
  static double x(double Intensity) {
    return Left + Width * along(Intensity, LeastIntensity, MostIntensity);
  }
  static double y(double Rate) {
    return Top + Height * (1 - along(Rate, LeastRate, MostRate));
  }
};

void drawRoofs(Drawing &Picture, const Performance &Speed) {
  double Bottom = Axes::Top + Axes::Height;
  for (int Power = Axes::LeastIntensity; Power <= Axes::MostIntensity;
       ++Power) {
    double X = Axes::x(std::pow(10, Power));
    Picture.line(X, Axes::Top, X, Bottom, "grid");
    Picture.text(X, Bottom + 12,
                 formatv(Power < 0 ? "{0:f2}" : "{0:f0}", std::pow(10, Power)),
                 Power == Axes::MostIntensity ? "small label" : "small");
  }
  for (int Power = Axes::LeastRate; Power <= Axes::MostRate; ++Power) {
    double Y = Axes::y(std::pow(10, Power));
    Picture.line(Left, Y, Left + Width, Y, "grid");
    Picture.text(Left - 8, Y, formatv("{0:f0}", std::pow(10, Power)),
                 "small label");
  }
  Picture.text(Left + Width / 2, Bottom + 30,
               "operations for each byte of data", "small");
  Picture.text(Left + 6, Axes::Top + 10, "GFLOP/s", "small start");
  double Ridge = Speed.Peak.Float / Speed.PeakDramRate;
  Picture.line(Left,
               Axes::y(Speed.PeakDramRate * std::pow(10, Axes::LeastIntensity)),
               Axes::x(Ridge), Axes::y(Speed.Peak.Float), "roof");
  for (auto [Name, Peak, Shift] : {std::tuple("float", Speed.Peak.Float, -9),
                                   {"double", Speed.Peak.Double, 10}}) {
    Picture.line(Axes::x(Peak / Speed.PeakDramRate), Axes::y(Peak),
                 Left + Width, Axes::y(Peak), "roof");
    Picture.text(Left + Width - 4, Axes::y(Peak) + Shift, Name, "small label");
  }
}

} // namespace

json::Array barFigures(ArrayRef<Column> Columns) {
  int64_t Longest = 1;
  for (const Column &Side : Columns)
    for (const Activity &Each : shownTimes(Side))
      Longest = std::max(Longest, Each.Total);
  json::Array Figures;
  for (const Column &Side : Columns)
    if (!Side.Measures.Times.empty())
      Figures.push_back(drawBars(Side, Longest));
  return Figures;
}

json::Array rooflineFigures(ArrayRef<Column> Columns) {
  json::Array Figures;
  for (const Column &Side : Columns) {
    Drawing Picture;
    drawRoofs(Picture, performanceOf(*Side.Side->Gpu));
    std::string Caption;
    for (auto [Number, Each] : enumerate(shownTimes(Side))) {
      if (!Each.Kernel || Each.Flops == 0)
        continue;
      double Rate = utilizationOf(Each, *Side.Side->Gpu).FlopRate;
      double Intensity = double(Each.Flops) / Each.Calls /
                         std::max<int64_t>(Each.Kernel->TouchedBytes, 1);
      double X = Axes::x(Intensity), Y = Axes::y(Rate);
      Picture.box(X - 9, Y - 9, 18, 18, "good",
                  formatv("{0}: {1:f1} GFLOP/s at {2:f2} operations a byte",
                          titleOf(Each), Rate, Intensity));
      Picture.text(X, Y, Twine(Number + 1), "small on");
      Caption += formatv("{0}. {1} ", Number + 1, Each.Name);
    }
    if (!Caption.empty())
      Figures.push_back(Picture.finish(Side.title(), "", Caption));
  }
  return Figures;
}

json::Array timelineFigures(const Column &Side) {
  ArrayRef<TimedOperation> Operations = Side.Measures.Timeline;
  if (Operations.empty())
    return {};
  int64_t First = INT64_MAX, Last = 0;
  std::map<int64_t, double> Rows;
  for (const TimedOperation &Op : Operations) {
    First = std::min(First, Op.Start);
    Last = std::max(Last, Op.End);
    Rows[Op.Stream];
  }
  Drawing Picture;
  double Y = 4, Scale = Width / std::max<int64_t>(Last - First, 1);
  for (auto &[Stream, Top] : Rows) {
    Top = std::exchange(Y, Y + Row + 6);
    Picture.label(Top + Row / 2,
                  Stream ? "stream " + std::to_string(Stream) : "default");
    Picture.box(Left, Top, Width, Row, "track");
  }
  for (const TimedOperation &Op : Operations) {
    double X = Left + (Op.Start - First) * Scale, Top = Rows[Op.Stream],
           Long = std::max((Op.End - Op.Start) * Scale - 0.5, 0.5);
    Picture.box(X, Top, Long, Row, Op.IsKernel ? "good" : "lane",
                formatv("{0} at line {1}: {2}", Op.Name, Op.Where.Line,
                        describeTime(Op.End - Op.Start)));
    if (Long > 7.0 * Op.Name.size())
      Picture.text(X + Long / 2, Top + Row / 2, Op.Name, "small on");
  }
  Picture.text(Left, Y + 6, "0", "small start");
  Picture.text(Left + Width, Y + 6, describeTime(Last - First), "small label");
  return json::Array{Picture.finish(
      Side.title(), "",
      formatv("{0}{1}: kernels in green, copies and the rest in blue.",
              Side.Measures.IsTimelineCut ? "The first " : "",
              countOf(Operations.size(), "operation")))};
}

} // namespace gpuport
