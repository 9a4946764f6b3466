#include "Runtime/Record/Patches.h"

#include <cstdio>

namespace gpuport::rt {

Patches::Patches(const std::string &Path) {
  FILE *File = fopen(Path.c_str(), "re");
  if (!File)
    return;
  for (record::Patch Next = {}; fread(&Next, sizeof Next, 1, File) == 1;) {
    std::string Bytes(Next.Size, '\0');
    Bytes.resize(fread(Bytes.data(), 1, Bytes.size(), File));
    Parts[{Next.Buffer, Next.IsCopied, Next.Moment}].emplace_back(
        Next.Offset, std::move(Bytes));
  }
  fclose(File);
}

void Patches::apply(Key Which, char *Target, uint64_t Offset,
                    uint64_t Size) const {
  auto Found = Parts.find(Which);
  if (Found == Parts.end())
    return;
  for (const auto &[From, Bytes] : Found->second) {
    // Earlier patches may have led the program to copy something else.
    if (From >= Offset && From + Bytes.size() <= Offset + Size)
      Bytes.copy(Target + (From - Offset), Bytes.size());
  }
}

void Patches::applyToCopy(const record::Result &Copy) const {
  apply({Copy.Data.Buffer, true, Copy.Moment},
        reinterpret_cast<char *>(Copy.Destination), Copy.Data.Offset,
        Copy.Data.Size);
}

void Patches::applyInPlace(const Allocation &Memory, uint64_t Moment) const {
  apply({Memory.Number, false, Moment}, Memory.Start, 0, Memory.Size);
}

} // namespace gpuport::rt
