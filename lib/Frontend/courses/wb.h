// The parts of libwb that course templates use: arguments, data files, timers,
// logging and the check of a solution. A program takes
//
//     -i input0.raw,input1.raw [-e expected.raw] [-o output.raw] [-t
//     vector|matrix|image]
//
// A .raw file is text: the length, or the rows and columns, and then the
// values. Logs and timers go to standard error. wbSolution prints the result,
// and with -e whether it is right.

#ifndef GPUPORT_WB_H
#define GPUPORT_WB_H

#include <algorithm>
#include <cassert>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): the names are libwb's.

struct wbArg_t {
  std::vector<std::string> Inputs;
  std::string Expected, Output, Type;
};

struct wbImage_t {
  int Width, Height, Channels;
  float *Data;
};

namespace wb {

[[noreturn]] inline void fail(const std::string &Message) {
  std::cerr << "wb: " << Message << '\n';
  std::exit(1);
}

template <class... Parts> std::string join(const Parts &...All) {
  std::ostringstream Text;
  int InOrder[] = {0, ((Text << All), 0)...};
  (void)InOrder;
  return Text.str();
}

inline void log(const char *Level, const std::string &Message) {
  std::cerr << Level << ": " << Message << '\n';
}

inline void time(const std::string &Label, bool IsStart) {
  using Clock = std::chrono::steady_clock;
  static std::map<std::string, Clock::time_point> Started;
  if (IsStart) {
    Started[Label] = Clock::now();
  } else if (Started.count(Label)) {
    std::chrono::duration<double, std::milli> Taken =
        Clock::now() - Started[Label];
    log("time", join(Label, ": ", Taken.count(), " ms"));
  }
}

/// The memory is the caller's to free.
template <class T> T *read(const char *Path, int &Rows, int &Columns) {
  std::ifstream File(Path);
  std::string Line;
  std::getline(File, Line);
  std::istringstream Sizes(Line);
  if (!(Sizes >> Rows) || Rows < 0)
    fail(join("cannot read the size in '", Path, "'"));
  if (!(Sizes >> Columns))
    Columns = 1;
  size_t Count = size_t(Rows) * Columns;
  T *Values = static_cast<T *>(std::calloc(Count + 1, sizeof(T)));
  for (size_t I = 0; I < Count; ++I)
    if (!(File >> Values[I]))
      fail(join("'", Path, "' holds ", I, " of its ", Count, " values"));
  return Values;
}

inline void *import(const char *Path, int &Rows, int &Columns,
                    std::string Type) {
  if (Type == "Integer")
    return read<int>(Path, Rows, Columns);
  return read<float>(Path, Rows, Columns);
}

template <class T>
void print(std::ostream &To, const T *Values, int Rows, int Columns) {
  To << Rows << (Columns > 1 ? join(' ', Columns) : "") << '\n';
  for (size_t I = 0; I < size_t(Rows) * Columns; ++I)
    To << +Values[I] << ((I + 1) % Columns ? ' ' : '\n');
}

template <class T>
bool agree(const T *Values, const float *Expected, size_t Count, double Slack) {
  for (size_t I = 0; I < Count; ++I)
    if (!(std::abs(double(Values[I]) - Expected[I]) <=
          Slack + 1e-3 * std::abs(Expected[I]))) {
      std::cout << "The solution is wrong: value " << I << " is " << +Values[I]
                << ", and should be " << Expected[I] << ".\n";
      return false;
    }
  std::cout << "The solution is correct.\n";
  return true;
}

inline bool wrongSize() {
  std::cout << "The solution is wrong: it has another size.\n";
  return false;
}

} // namespace wb

#define wbLog(Level, ...) wb::log(#Level, wb::join(__VA_ARGS__))
#define wbTime_start(Kind, ...) wb::time(wb::join(#Kind " ", __VA_ARGS__), true)
#define wbTime_stop(Kind, ...) wb::time(wb::join(#Kind " ", __VA_ARGS__), false)

inline wbArg_t wbArg_read(int Count, char **Words) {
  wbArg_t Args;
  for (int I = 1; I < Count; ++I) {
    std::string Word = Words[I];
    bool HasValue = Word.size() == 2 && Word[0] == '-' && I + 1 < Count;
    std::string Value = HasValue ? Words[++I] : Word;
    if (Word == "-e") {
      Args.Expected = Value;
    } else if (Word == "-o") {
      Args.Output = Value;
    } else if (Word == "-t") {
      Args.Type = Value;
    } else {
      std::istringstream List(Value);
      for (std::string Path; std::getline(List, Path, ',');)
        Args.Inputs.push_back(Path);
    }
  }
  return Args;
}

inline char *wbArg_getInputFile(const wbArg_t &Args, int Index) {
  if (size_t(Index) >= Args.Inputs.size())
    wb::fail(
        wb::join("input ", Index, " is missing: name the files with -i a,b"));
  return const_cast<char *>(Args.Inputs[Index].c_str());
}

inline void *wbImport(const char *Path, int *Rows, int *Columns,
                      const char *Type = "Real") {
  return wb::import(Path, *Rows, *Columns, Type);
}

inline void *wbImport(const char *Path, int *Length,
                      const char *Type = "Real") {
  int Columns = 1;
  void *Values = wb::import(Path, *Length, Columns, Type);
  *Length *= Columns;
  return Values;
}

inline wbImage_t wbImage_new(int Width, int Height, int Channels = 3) {
  size_t Count = size_t(Width) * Height * Channels;
  return {Width, Height, Channels,
          static_cast<float *>(std::calloc(Count + 1, sizeof(float)))};
}

inline void wbImage_delete(wbImage_t Image) { std::free(Image.Data); }
inline int wbImage_getWidth(wbImage_t Image) { return Image.Width; }
inline int wbImage_getHeight(wbImage_t Image) { return Image.Height; }
inline int wbImage_getChannels(wbImage_t Image) { return Image.Channels; }
inline float *wbImage_getData(wbImage_t Image) { return Image.Data; }

/// A binary PPM or PGM of one byte a channel, as values from 0 to 1.
inline wbImage_t wbImport(const char *Path) {
  std::ifstream File(Path, std::ios::binary);
  std::string Magic, Comment;
  int Width = 0, Height = 0, Largest = 0;
  File >> Magic;
  for (int *Field : {&Width, &Height, &Largest}) {
    while ((File >> std::ws).peek() == '#')
      std::getline(File, Comment);
    File >> *Field;
  }
  if ((Magic != "P5" && Magic != "P6") || Width < 1 || Height < 1 ||
      Largest < 1 || Largest > 255)
    wb::fail(wb::join("'", Path, "' is not a binary PPM or PGM image"));
  File.get();
  wbImage_t Image = wbImage_new(Width, Height, Magic == "P6" ? 3 : 1);
  std::generate_n(Image.Data, size_t(Width) * Height * Image.Channels,
                  [&] { return float(File.get()) / float(Largest); });
  if (!File)
    wb::fail(wb::join("'", Path, "' ends before its last pixel"));
  return Image;
}

template <class T>
bool wbSolution(const wbArg_t &Args, const T *Values, int Rows,
                int Columns = 1) {
  if (!Args.Output.empty()) {
    std::ofstream File(Args.Output);
    wb::print(File, Values, Rows, Columns);
  }
  if (Args.Expected.empty()) {
    wb::print(std::cout, Values, Rows, Columns);
    return true;
  }
  int Count = 0;
  auto *Expected =
      static_cast<float *>(wbImport(Args.Expected.c_str(), &Count));
  bool IsRight = Count == Rows * Columns
                     ? wb::agree(Values, Expected, Count, 1e-3)
                     : wb::wrongSize();
  std::free(Expected);
  return IsRight;
}

inline bool wbSolution(const wbArg_t &Args, wbImage_t Image) {
  int RowLength = Image.Width * Image.Channels;
  if (Args.Expected.empty())
    return wbSolution(Args, Image.Data, Image.Height, RowLength);
  wbImage_t Expected = wbImport(Args.Expected.c_str());
  bool IsRight = Expected.Height == Image.Height &&
                         Expected.Width * Expected.Channels == RowLength
                     ? wb::agree(Image.Data, Expected.Data,
                                 size_t(RowLength) * Image.Height, 1.0 / 255)
                     : wb::wrongSize();
  wbImage_delete(Expected);
  return IsRight;
}

// NOLINTEND(readability-identifier-naming)

#endif
