#include "Compare/Spread.h"

#include <cmath>
#include <cstring>

using namespace llvm;

namespace gpuport {

std::vector<RunVariant> otherRoundings() {
  return {{.Rounding = RunVariant::Up}, {.Rounding = RunVariant::Down}};
}

std::vector<RunVariant> otherOrders() {
  return {{.Order = 1}, {.Order = 2}, {.Order = 3}};
}

bool dependsOnOrder(const Observation &Seen) {
  return Seen.Record &&
         any_of(Seen.Record->Launches, [](const Recording::Launch &Each) {
           return Each.Flags & abi::OrderSensitive;
         });
}

Spread::Spread(OpenComparison &Case, ArrayRef<RunVariant> Variants)
    : Case(&Case) {
  repeat(Variants);
  if (!Runs.empty())
    return;
  Side = ThePort;
  repeat(Variants);
}

Spread::Spread(OpenComparison &Case, ArrayRef<RunVariant> Variants, Which Side)
    : Side(Side), Case(&Case) {
  repeat(Variants);
}

void Spread::repeat(ArrayRef<RunVariant> Variants) {
  for (const RunVariant &Variant : Variants)
    if (auto Run = Case->Sides[Side]->rerun(Variant))
      Runs.push_back(std::move(Run));
}

double Spread::of(const Recording::Span &Place, abi::ValueKind Kind) const {
  DeviceValue Own = DeviceValue::at(Place.Bytes, Kind);
  double Farthest = 0;
  for (const auto &Run : Runs) {
    const char *Bytes = Run->Record->counterpartOf(Place);
    if (!Bytes || memcmp(Bytes, Place.Bytes, Place.Size) == 0)
      continue;
    double Moved =
        std::abs(DeviceValue::at(Bytes, Kind).number() - Own.number());
    if (!isFloat(Kind))
      Moved = std::max(Moved, 1.0);
    Farthest = std::isnan(Moved) ? HUGE_VAL : std::max(Farthest, Moved);
  }
  return Farthest;
}

bool Spread::moves(const ResultPair &Pair) const {
  if (!Pair.Of[Side])
    return false;
  Spans Own = Pair.Of[Side]->used();
  return any_of(Runs, [&](const auto &Run) {
    // A run that was cut short shows nothing.
    return Run->Record->Complete &&
           any_of(Own, [&](const Recording::Span &Part) {
             const char *Bytes = Run->Record->counterpartOf(Part);
             return Part.Bytes && !Part.holds(abi::ValueKind::Pointer) &&
                    (!Bytes || memcmp(Bytes, Part.Bytes, Part.Size) != 0);
           });
  });
}

double Spread::of(const OutputPair &Output, const Gap &Open) {
  if (Changes.empty())
    for (const auto &Run : Runs)
      if (Run->Record->Complete)
        Changes.push_back(
            std::make_shared<GapFinder>(Case->changesIn(Side, *Run)));
  double Farthest = 0;
  for (const auto &Finder : Changes)
    if (const Gap *Moved = Finder->find(Output, Open, Side)) {
      double Far = Moved->IsNumber ? Moved->distance() : NAN;
      Farthest = std::isnan(Far) ? HUGE_VAL : std::max(Farthest, Far);
    }
  return Farthest;
}

} // namespace gpuport
