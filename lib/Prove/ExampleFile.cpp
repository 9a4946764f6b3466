#include "Prove/ExampleFile.h"

#include "Report/Json.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {

using abi::ValueKind;

constexpr int64_t Version = 1;

constexpr std::pair<StringLiteral, ValueKind> Types[] = {
    {"int8", ValueKind::Int8},   {"int16", ValueKind::Int16},
    {"int32", ValueKind::Int32}, {"int64", ValueKind::Int64},
    {"half", ValueKind::Half},   {"bfloat16", ValueKind::BFloat},
    {"float", ValueKind::Float}, {"double", ValueKind::Double}};

static void writeRun(json::OStream &Out, const Inputs &Given,
                     ArrayRef<Change> Run) {
  const Change &First = Run.front();
  const Inputs::Array &Whole = Given.Arrays[First.Array];
  Out.attribute("upload", First.Array + 1);
  Out.attribute("name", jsonText(Whole.Name));
  Out.attribute("bytes", Whole.Bytes.size());
  Out.attribute("offset", First.Offset);
  Out.attribute("type", find_if(Types, [&](const auto &Type) {
                          return Type.second == First.New.Kind;
                        })->first);
  Out.attributeArray("values", [&] {
    for (const Change &Each : Run)
      isFloat(Each.New.Kind) ? Out.value(Each.New.number())
                             : Out.value(Each.New.integer());
  });
}

Error writeExample(StringRef Path, const Inputs &Given, ArrayRef<Change> Some) {
  std::string Text;
  raw_string_ostream OS(Text);
  json::OStream Out(OS, /*IndentSize=*/1);
  Out.object([&] {
    Out.attribute("version", Version);
    Out.attributeArray("changes", [&] {
      while (!Some.empty()) {
        const Change &First = Some.front();
        size_t Count = 1;
        while (Count < Some.size() && Some[Count].Array == First.Array &&
               Some[Count].New.Kind == First.New.Kind &&
               Some[Count].Offset ==
                   First.Offset + Count * widthOf(First.New.Kind))
          ++Count;
        Out.object([&] { writeRun(Out, Given, Some.take_front(Count)); });
        Some = Some.drop_front(Count);
      }
    });
  });
  return writeFile(Path, Text + '\n');
}

/// Returns what is wrong with \p Entry, or "".
static std::string readRun(const json::Value &Entry, const Inputs &Given,
                           Changes &Into) {
  uint64_t Upload = 0, Bytes = 0, Offset = 0;
  std::string TypeName;
  json::Path::Root Problem;
  json::ObjectMapper Fields(Entry, Problem);
  if (!(Fields && Fields.map("upload", Upload) && Fields.map("bytes", Bytes) &&
        Fields.map("offset", Offset) && Fields.map("type", TypeName)))
    return toString(Problem.getError());
  const json::Array *Numbers = Entry.getAsObject()->getArray("values");
  const auto *Type =
      find_if(Types, [&](const auto &Each) { return Each.first == TypeName; });
  if (!Numbers || Type == std::end(Types))
    return "a change has no values, or an unknown type";
  ValueKind Kind = Type->second;
  if (Upload - 1 >= Given.Arrays.size() ||
      !Given.Arrays[Upload - 1].isShared() ||
      Given.Arrays[Upload - 1].Bytes.size() != Bytes)
    return formatv("upload {0} of these programs is no array of {1} bytes",
                   Upload, Bytes);
  if (Offset > Bytes || Numbers->size() * widthOf(Kind) > Bytes - Offset)
    return formatv("a change goes past the end of upload {0}", Upload);
  for (const json::Value &Number : *Numbers) {
    std::optional<int64_t> Whole = Number.getAsInteger();
    std::optional<double> Real = Number.getAsNumber();
    if (isFloat(Kind) && Real)
      Into.push_back({Upload - 1, Offset, DeviceValue::nearest(*Real, Kind)});
    else if (Whole)
      Into.push_back(
          {Upload - 1, Offset,
           DeviceValue::at(reinterpret_cast<const char *>(&*Whole), Kind)});
    else
      return "a value is no " + TypeName;
    Offset += widthOf(Kind);
  }
  return "";
}

Expected<Changes> readExample(StringRef Path, const Inputs &Given) {
  auto Unfit = [&](const Twine &Why) {
    return usageError("cannot replay '" + Path + "': " + Why,
                      "give the file that 'verify --prove' saved for these "
                      "programs, with the same arguments");
  };
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  StringRef Source = *Text;
  Source.consume_front("\xef\xbb\xbf");
  Expected<json::Value> Parsed = json::parse(Source);
  if (!Parsed)
    return Unfit(toString(Parsed.takeError()));
  const json::Object *Whole = Parsed->getAsObject();
  const json::Array *Entries = Whole ? Whole->getArray("changes") : nullptr;
  if (!Entries || Whole->getInteger("version") != Version)
    return Unfit("it is no counterexample of version " + Twine(Version));
  Changes All;
  for (const json::Value &Entry : *Entries)
    if (std::string Problem = readRun(Entry, Given, All); !Problem.empty())
      return Unfit(Problem);
  return All;
}

} // namespace gpuport
